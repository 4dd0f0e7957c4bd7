//! `[[body]]`, `[[tether]]` and `--bodies`.

use lockstride::math::{Fx, Pose, Quat, Vec3};

use crate::{FLOOR, Folder, real, repository_file};

const BALL: &str = "[[body]]\nshape = 'sphere'\nradius = 0.5\nposition = [0, 2, 0]\n";

/// By tick and then by body. Rolling back must change nothing.
pub(crate) fn poses(scene: &str) -> Vec<Vec<Pose>> {
    let folder = Folder::with_scene(scene);
    let [plain, rolled] = [&[][..], &["--rollback", "3"]].map(|flags| {
        let played = folder.play("scene.toml", &[&["--bodies", "bodies.csv"], flags].concat());
        (played.hash, folder.read("bodies.csv"))
    });
    assert!(plain == rolled);
    let mut lines = plain.1.lines();
    assert_eq!(lines.next(), Some("tick,body,x,y,z,qx,qy,qz,qw"));
    let mut ticks: Vec<Vec<Pose>> = Vec::new();
    for line in lines {
        let cells: Vec<Fx> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let &[tick, body, x, y, z, qx, qy, qz, qw] = &cells[..] else { panic!("{line}") };
        ticks.resize(tick.to_int() as usize + 1, Vec::new());
        let row = ticks.last_mut().unwrap();
        assert_eq!(body.to_int() as usize, row.len());
        row.push(Pose::new(Vec3::new(x, y, z), Quat::new(qx, qy, qz, qw)));
    }
    ticks
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, wanted: [f64; 3], margin: f64) {
    let errors = found.to_array().into_iter().zip(wanted).map(|(a, b)| (real(a) - b).abs());
    assert!(errors.fold(0.0, f64::max) <= margin, "{found} is not {wanted:?}");
}

#[test]
fn each_key_of_a_body_has_its_effect() {
    for (keys, wanted) in [
        ("", [0.0, 0.5, 0.0]),
        ("velocity = [3, 0, 0]\nfriction = 0", [3.0, 0.5, 0.0]),
        ("velocity = [3, 0, 1]\nlocks = ['move_y', 'move_z']", [3.0, 2.0, 0.0]),
        ("gravity_scale = -0.2", [0.0, 3.0, 0.0]),
        ("gravity_scale = 0\nvelocity = [20, 0, 0]\ndrag = 20", [1.0, 2.0, 0.0]),
        ("mask = [1]", [0.0, -3.02, 0.0]),
        ("restitution = 1", [0.0, 1.94, 0.0]),
    ] {
        assert_near(
            poses(&format!("ticks = 60\n{FLOOR}{BALL}{keys}"))[60][0].position,
            wanted,
            0.1,
        );
    }
    let ticks =
        poses(&format!("ticks = 60\ngravity = 0\n{BALL}rotation = [0, 10, 0]\nspin = [0, 80, 0]"));
    assert_eq!([0, 60].map(|tick| ticks[tick][0].rotation.yaw_degrees().round_to_int()), [10, 90]);
}

#[test]
fn a_tether_hangs_a_body_from_a_character() {
    let holder = "[[character]]\nposition = [0, 5, 0]\ngravity_scale = 0\nmass = 1000000\n";
    let rod = "[[tether]]\nfrom = { character = 0 }\nto = { body = 0, point = [0, 0.5, 0] }\n";
    let ticks = poses(&format!("ticks = 120\n{holder}{BALL}{rod}length = 4\nmin_length = 4"));
    assert_near(ticks[120][0].position, [0.0, 0.5, 0.0], 0.01);
}

#[test]
fn the_example_scene() {
    let ticks = poses(&repository_file("scenes/bodies.toml"));
    let top = Vec3::new(Fx::ZERO, Fx::from_ratio(13, 2), Fx::ZERO);
    assert!(ticks.iter().all(|row| real(row[0].position.distance(top)) < 5.02));
    assert!(ticks[600][1..5].iter().all(|pose| pose.position.y < Fx::ONE));
    assert_near(ticks[600][5].position, [2.6, 0.5, 8.0], 0.5);
}

#[test]
fn a_bad_body_or_tether_is_refused_with_its_line() {
    let tether = "[[tether]]\nlength = 1\nfrom = {}\n";
    for (rest, wanted) in [
        ("mass = 0".into(), "line 6, `mass`: must be from 0.01 to 1000000 kg"),
        ("size = [1, 1, 1]".into(), "line 6, `size`: unknown key"),
        ("locks = ['spin']".into(), "line 6, `locks`: expected one of \"move_x\""),
        ("velocity = [501, 0, 0]".into(), "line 6, `velocity`"),
        (
            format!("{tether}to = {{ body = 1 }}"),
            "line 9, `body`: expected a whole number from 0 to 0",
        ),
        (format!("{tether}to = {{ character = 0 }}"), "line 9, `character`: the scene has none"),
        (format!("{tether}to = {{ body = 0, point = [2, 0, 0] }}"), "line 9, `point`: is further"),
        (format!("{tether}to = {{}}\nmin_length = 2"), "line 10, `min_length`"),
    ] {
        let folder = Folder::with_scene(format!("ticks = 1\n{BALL}{rest}"));
        let message = folder.refusal(&["run", "scene.toml"]);
        assert!(message.contains(wanted), "{message}");
    }
    let both = ["run", "scene.toml", "--trace", "a.csv", "--bodies", "./a.csv"];
    assert!(Folder::with_scene("ticks = 1").refusal(&both).contains("a file each"));
}
