//! `cargo xtask test window`: `play` and `view` in a real window, with scripted keys.

mod desktop;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::desktop::{Desktop, SIZE};
use crate::{cargo, root, tools};

const PACKAGES: [&str; 8] = [
    "bsdutils",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libxi6",
    "libxkbcommon0",
    "xdotool",
    "xvfb",
];

/// So wide that nobody runs off it.
const FLOOR: &str = "v -900 0 -900\nv -900 0 900\nv 900 0 900\nv 900 0 -900\nf 1 2 3 4\n";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Use this build of the command, instead of building it
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    tools::debian(&PACKAGES)?;
    let program = arguments.program.clone().map_or_else(build, Ok)?;
    let desktop = Desktop::start(std::path::absolute(program)?)?;
    fs::write(desktop.folder().join("floor.obj"), FLOOR)?;
    let check = |name: &str, check: fn(&Desktop) -> Result<()>| {
        check(&desktop).context(name.to_owned()).map(|()| println!("ok: {name}"))
    };
    check("a screenshot shows the player, lit ground and the panels", screenshot)?;
    check("keys and the mouse move the player and set the link", play)?;
    check("keys step through a replay", view)?;
    check("long commands show progress on a terminal", progress)
}

fn build() -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--locked", "--message-format=json-render-diagnostics"]);
    let output = build.current_dir(root()).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the command did not build");
    let mut messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let program = messages.find_map(|message| message.ok()?["executable"].as_str().map(Into::into));
    program.context("cargo built no program")
}

/// Fails unless `report` has all of `wanted`'s keys and values.
fn expect(report: &Value, wanted: &Value) -> Result<()> {
    let mut pairs = wanted.as_object().into_iter().flatten();
    ensure!(pairs.all(|(key, value)| report[key] == *value), "wanted {wanted}, and got {report}");
    Ok(())
}

fn screenshot(desktop: &Desktop) -> Result<()> {
    desktop
        .lockstride(&format!(
            "play --level floor.obj --size {SIZE} --frames 3 --screenshot shot.png"
        ))?
        .report()?;
    let mut reader =
        png::Decoder::new(File::open(desktop.folder().join("shot.png"))?).read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size()];
    let image = reader.next_frame(&mut bytes)?;
    ensure!(format!("{}x{}", image.width, image.height) == SIZE, "it is of another size");

    // The share of the pixels in a box, by its corners, that pass a test.
    let share = |[left, top, right, bottom]: [usize; 4], test: fn(i32, i32, i32) -> bool| {
        let rows = bytes.chunks(image.line_size).take(bottom).skip(top);
        let pixels = rows.flat_map(|row| row[left * 3..right * 3].chunks(3));
        let passed = pixels.filter(|it| test(it[0].into(), it[1].into(), it[2].into())).count();
        passed as f64 / ((right - left) * (bottom - top)) as f64
    };
    for (what, least, found) in [
        ("the blue player", 0.3, share([268, 170, 292, 230], |red, _, blue| blue > red + 90)),
        (
            "sunlit ground",
            0.2,
            share([0, 200, 560, 290], |red, _, blue| red > 180 && blue < red + 12),
        ),
        ("a panel", 0.6, share([8, 8, 128, 150], |red, _, blue| red + blue < 150)),
        ("text on it", 0.01, share([8, 8, 128, 150], |red, _, _| red > 150)),
    ] {
        ensure!(found >= least, "{what} covers {found:.2} of its place, and not {least}");
    }
    Ok(())
}

fn play(desktop: &Desktop) -> Result<()> {
    const PLAY: &str = "play --level floor.obj --bots 0";
    let idle = desktop.lockstride(&format!("{PLAY} --plain --size {SIZE} --frames 5"))?.report()?;

    let window = desktop.open(PLAY)?;
    desktop.xdotool("keydown w")?;
    desktop.wait_for_frames(50)?;
    desktop.xdotool("keyup w key space key 3 key m")?;
    desktop.wait_for_frames(5)?;
    // The slider of the round trip, dragged past its end.
    desktop.xdotool("mousemove 40 37 mousedown 1 mousemove 200 60 mouseup 1")?;
    desktop.wait_for_frames(5)?;
    desktop.xdotool("mousemove 280 160 click 1")?;
    desktop.wait_for_frames(8)?;
    desktop.xdotool("mousemove_relative 50 0")?;
    desktop.wait_for_frames(5)?;
    desktop.xdotool("key Escape key Escape")?;
    let played = window.report()?;

    let wanted =
        json!({"rtt": 800, "loss": 10, "smoothing": false, "presses_made": 1, "desyncs": 0});
    expect(&played, &wanted)?;
    let change = |key: &str| -> Result<f64> {
        let [from, to] = [&idle, &played].map(|report| report.pointer(key).and_then(Value::as_f64));
        Ok(to.context("a key is missing")? - from.context("a key is missing")?)
    };
    let (x, z) = (change("/position/0")?, change("/position/2")?);
    let (sine, cosine) = idle["yaw"].as_f64().context("no yaw")?.to_radians().sin_cos();
    let (ahead, aside) = (x * sine + z * cosine, x * cosine - z * sine);
    ensure!(ahead > 2.0 && aside.abs() < 0.05, "W moved it {ahead} m ahead and {aside} m aside");
    let turn = change("/yaw")?.rem_euclid(360.0);
    ensure!((1.0..90.0).contains(&turn), "a mouse that went right turned it by {turn} degrees");
    Ok(())
}

fn view(desktop: &Desktop) -> Result<()> {
    let demo = desktop.lockstride("demo --players 2 --seconds 2 --record match")?.report()?;
    for (keys, wanted) in [
        ("Right Right Right Left", json!({"tick": 62, "selected": "player"})),
        ("End", json!({"tick": demo["ticks"], "hash": demo["hash"]})),
    ] {
        let window = desktop.open("view match --tick 60")?;
        desktop.xdotool(&format!("key {keys} Escape"))?;
        expect(&window.report()?, &wanted)?;
    }
    Ok(())
}

fn progress(desktop: &Desktop) -> Result<()> {
    fs::write(desktop.folder().join("scene.toml"), "ticks = 500")?;
    for (words, sign) in [
        ("run scene.toml", "of 500, "),
        ("bake floor.obj -o floor.level", "Baking"),
        ("demo --players 2 --seconds 2 --record match", "of 120, "),
        ("replay verify match", "Verifying"),
    ] {
        let printed = desktop.on_terminal(words)?;
        ensure!(printed.contains(sign), "`{words}` printed {printed:?}");
    }
    Ok(())
}
