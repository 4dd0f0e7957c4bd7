//! The overlay of `view`: the transport, the controls, and what it says of the selected object.

use macroquad::math::{Rect, Vec2, vec2};

use super::inspector;
use super::timeline::Timeline;
use super::viewer::Viewer;
use crate::output::hex;
use crate::window::contacts;
use crate::window::input::Input;
use crate::window::overlay::{Hint, LINE, MARGIN, Mark, Overlay, Style};
use crate::window::palette::{AMBER, BLUE, RED};

const TRANSPORT_HEIGHT: f32 = 66.0;
const HINTS: [Hint; 11] = [
    ("Space", "play"),
    ("← →", "step"),
    ("↑ ↓", "speed"),
    ("Tab", "select"),
    ("Drag", "orbit"),
    ("Wheel", "zoom"),
    ("W A S D Q E", "fly"),
    ("N", "normals"),
    ("V", "lines"),
    ("H", "hide"),
    ("Esc", "quit"),
];

pub(super) fn show(viewer: &mut Viewer, input: &Input, overlay: &mut Overlay) {
    let Viewer { playback, timeline, inspector, earlier, selected, .. } = viewer;
    let earlier = earlier.as_ref().filter(|earlier| earlier.tick() + 1 == playback.world().tick());
    let sections = playback.sections(*selected, earlier);
    let (size, world) = (input.size, playback.world());
    let hints = vec2(size.x / 2.0, size.y - MARGIN - 15.0);
    overlay.marks.push(Mark::Hints { centre: hints, hints: HINTS.into() });

    let top = hints.y - 15.0 - 8.0 - TRANSPORT_HEIGHT;
    let mut column = overlay.panel(Rect::new(MARGIN, top, size.x - 2.0 * MARGIN, TRANSPORT_HEIGHT));
    if let Some(share) = overlay.slider(column.row(LINE + 4.0), timeline.share()) {
        timeline.scrub(share);
    }
    let row = column.row(24.0);
    transport(timeline, row, overlay);
    let about = format!("{}     hash {}", playback.name(), hex(playback.hash()));
    overlay.text(Rect { x: row.x + 620.0, w: row.w - 620.0, ..row }, about, Style::FAINT.right());

    let room =
        Rect::new(size.x - MARGIN - inspector::WIDTH, MARGIN, inspector::WIDTH, top - 8.0 - MARGIN);
    let mut badges = Vec::new();
    if playback.is_short_of(timeline.tick()) {
        badges.push((AMBER, format!("Simulating: tick {} of {}", world.tick(), timeline.tick())));
    }
    badges.extend(playback.warning.clone().map(|warning| (RED, warning)));
    // Between keyframes a character has a pose, and nobody knows its ground.
    let is_whole = playback.stored_state().is_none_or(|state| state.tick() == world.tick());
    let keyframe = playback.stored_state().filter(|_| timeline.first < timeline.last);
    if let Some(tick) = keyframe.map(|keyframe| keyframe.tick()) {
        let what = if timeline.stops.is_keyframes_only { "Showing" } else { "Fields are from" };
        badges.push((BLUE, format!("{what} the keyframe of tick {tick}")));
    }
    if let Some(id) = *selected {
        badges.extend(contacts::describe(world, id).into_iter().filter(|_| is_whole));
        let prefab = world.prefab(id).and_then(|prefab| world.game().prefab_name(prefab));
        let title = [prefab.unwrap_or("Not in this tick").into(), id.to_string()];
        inspector.show(title, &sections, room, input.wheel, overlay);
    } else if !sections.is_empty() {
        inspector.show(["The world".into(), String::new()], &sections, room, input.wheel, overlay);
    }
    for ((colour, text), place) in badges.into_iter().zip(0u8..) {
        let centre = Vec2::new(size.x / 2.0, MARGIN + 15.0 + f32::from(place) * 36.0);
        overlay.badge(centre, colour, text);
    }
}

fn transport(timeline: &mut Timeline, row: Rect, overlay: &mut Overlay) {
    let mut x = row.x;
    let mut cell = |width: f32| {
        x += width + 4.0;
        Rect { x: x - width - 4.0, w: width, ..row }
    };
    let is_playing = timeline.is_playing();
    if overlay.button(cell(64.0), if is_playing { "Pause" } else { "Play" }, !is_playing) {
        timeline.toggle();
    }
    for (label, ticks) in [("◀", -1), ("▶", 1)] {
        if overlay.button(cell(30.0), label, false) {
            timeline.step(ticks);
        }
    }
    cell(8.0);
    let [slower, speed, faster] = [26.0, 44.0, 26.0].map(&mut cell);
    for (area, label, notches) in [(slower, "−", -1), (faster, "+", 1)] {
        if overlay.button(area, label, false) {
            timeline.change_speed(notches);
        }
    }
    overlay.text(speed, format!("{}×", timeline.speed()), Style::PLAIN.centred());
    cell(8.0);
    let seconds = timeline.tick() as f64 / f64::from(timeline.tick_rate);
    let place = format!("Tick {} of {}  ·  {seconds:.2} s", timeline.tick(), timeline.last);
    overlay.text(cell(340.0), place, Style::PLAIN);
}
