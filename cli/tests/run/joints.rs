//! `[[joint]]`.

use lockstride::math::{Fx, Vec3};

use crate::bodies::{assert_near, poses};
use crate::{Folder, real, repository_file};

/// Turned, so that a direction that was left in the world's coordinates would show.
const BALL: &str =
    "[[body]]\nshape = 'sphere'\nradius = 0.5\nposition = [0, 2, 0]\nrotation = [20, 40, 60]\n";

#[test]
fn each_key_of_a_joint_has_its_effect() {
    let (hinge, slider) = ("kind = 'hinge'\nanchor = [-1, 2, 0]\n", "kind = 'slider'\n");
    for (keys, wanted) in [
        ("kind = 'fixed'".into(), [0.0, 2.0, 0.0]),
        ("kind = 'fixed'\nbreak_force = 5".into(), [0.0, -42.5, 0.0]),
        ("kind = 'fixed'\nanchor = [2, 2, 0]\nbreak_torque = 15".into(), [0.0, -42.5, 0.0]),
        (format!("{slider}axis = [3, -3, 0]\nlimits = [0, 1.414]"), [1.0, 1.0, 0.0]),
        (format!("{slider}motor_speed = 2\nmotor_force = 1000"), [0.0, 8.0, 0.0]),
        (format!("{slider}motor_force = 11"), [0.0, 2.0, 0.0]),
        (format!("{hinge}motor_speed = 30\nmotor_force = 100"), [-1.0, 2.0, -1.0]),
        (format!("{hinge}axis = [0, 0, 1]\nlimits = [-30, 0]"), [-0.134, 1.5, 0.0]),
        (format!("{hinge}spring_hertz = 2\nspring_target = -90"), [-1.0, 2.0, 1.0]),
        (
            "kind = 'ball'\nanchor = [-1, 2, 0]\naxis = [1, 0, 0]\nswing_limit = 30".into(),
            [-0.134, 1.5, 0.0],
        ),
        (
            "kind = 'distance'\nconnected_anchor = [0, 3, 0]\nlimits = [0, 4]".into(),
            [0.0, -1.0, 0.0],
        ),
        (
            "kind = 'wheel'\nsuspension_axis = [0, 1, 1]\nlimits = [-1.414, 0]".into(),
            [0.0, 1.0, -1.0],
        ),
    ] {
        let ticks = poses(&format!("ticks = 180\n{BALL}[[joint]]\nbodies = [0]\n{keys}"));
        assert_near(ticks[180][0].position, wanted, if wanted[1] < -9.0 { 0.1 } else { 0.02 });
    }
}

#[test]
fn the_example_scene_ends_as_its_first_line_says() {
    let ticks = poses(&repository_file("scenes/joints.toml"));
    let (first, last) = (&ticks[0], &ticks[420]);
    assert!(last[0].position.z > Fx::from_int(4) && (last[0].rotation * Vec3::UP).y > Fx::HALF);
    for swung in [5, 6] {
        let turned =
            ticks.iter().map(|row| row[swung].rotation.angle_to_degrees(first[swung].rotation));
        assert!(real(turned.max().unwrap()) > 20.0);
    }
    assert_near(last[6].position, [-0.8, 0.6, 0.0], 0.3);
    assert!(real(ticks[180][7].position.y) > 1.99 && real(last[7].position.y) < 1.0);
    assert_near(last[8].position, [6.0, 1.5, 0.0], 0.01);
}

#[test]
fn a_bad_joint_is_refused_with_its_line() {
    for (rest, wanted) in [
        ("bodies = [0, 0]", "line 9, `bodies`: expected one body, or two different ones"),
        ("bodies = [1]", "line 9, `bodies`: expected a whole number from 0 to 0"),
        ("bodies = [0]\nswing_limit = 10", "line 10, `swing_limit`: must be left out"),
        ("bodies = [0]\nlimits = [10, -10]", "line 10, `limits`: must be"),
        ("bodies = [0]\naxis = [0, 0, 0]", "line 10, `axis`: must be"),
        ("bodies = [0]\nmotor_speed = 1", "`motor_force` is missing"),
        ("bodies = [0]\nmotor_speed = 1\nmotor_force = -1", "line 11, `motor_force`: must be"),
        ("bodies = [0]\nspring_target = 1", "line 10, `spring_target`: needs `spring_hertz`"),
    ] {
        let folder =
            Folder::with_scene(format!("ticks = 1\n{BALL}[[joint]]\nkind = 'hinge'\n{rest}"));
        let message = folder.refusal(&["run", "scene.toml"]);
        assert!(message.contains(wanted), "{message}");
    }
}
