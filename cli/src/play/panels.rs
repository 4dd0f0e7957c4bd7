//! The overlay of `play`: sliders and switches, graphs, scores, the ground state and the controls.

use std::cmp::Reverse;

use lockstride::net::Phase;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::connection::{Connection, Faults};
use super::effects::name_of;
use super::metrics::{Metrics, SAMPLES, Series, ceiling};
use super::player_input::HINTS;
use super::playground::Playground;
use crate::setup::score_of;
use crate::window::contacts;
use crate::window::overlay::{Column, Hint, LINE, MARGIN, Mark, Overlay, Style};
use crate::window::palette::{self, AMBER, BLUE, GREEN, RED, TEAL, VIOLET, WELL};

const WIDTH: f32 = 248.0;
const PLOT_HEIGHT: f32 = 34.0;
const MOST_SCORES: usize = 6;

pub(super) fn show(playground: &mut Playground, size: Vec2, overlay: &mut Overlay) {
    let Playground { connection, switches, metrics, costs, has_mouse, .. } = playground;
    let has_host_row = connection.can_kill_host() || connection.client.epoch() > 0;
    let height = 392.0 + 4.0 * LINE + if has_host_row { 32.0 } else { 0.0 };
    let mut column = overlay.panel(Rect::new(MARGIN, MARGIN, WIDTH, height));
    network(connection, &mut column, overlay);
    column.row(8.0);
    overlay.switch(column.row(24.0), ("G", "Ghost at verified pose"), &mut switches.ghosts);
    overlay.switch(column.row(24.0), ("M", "Smooth corrections"), &mut switches.smoothing);
    overlay.switch(column.row(24.0), ("N", "Contact normals"), &mut switches.contacts);
    overlay.switch(column.row(24.0), ("V", "Debug lines"), &mut switches.lines);
    overlay.switch(column.row(24.0), ("B", "Rewound hitboxes"), &mut switches.hitboxes);
    overlay.switch(column.row(24.0), ("T", "Predict the others"), &mut switches.predicts_rivals);
    overlay.switch(column.row(24.0), ("O", "Cost of each phase"), &mut switches.costs);
    if has_host_row {
        column.row(8.0);
        host_migration(connection, column.row(24.0), overlay);
    }

    let area =
        Rect::new(size.x - MARGIN - WIDTH, MARGIN, WIDTH, 4.0 * (LINE + PLOT_HEIGHT + 6.0) + 16.0);
    graphs(metrics, &mut overlay.panel(area), overlay);
    scores(connection, vec2(area.x, area.bottom() + 8.0), overlay);
    if switches.costs {
        costs.show(vec2(area.x - WIDTH - 8.0, MARGIN), overlay);
    }

    if let Some((colour, text)) = status(connection) {
        overlay.badge(vec2(size.x / 2.0, MARGIN + 15.0), colour, text);
    }
    if let Some(invitation) = connection.invitation() {
        let place = vec2(size.x / 2.0, MARGIN + 51.0);
        overlay.badge(place, AMBER, format!("Invitation: {invitation}"));
    }
    let mouse: &[Hint] = match has_mouse {
        true => {
            &[("Mouse", "look"), ("Click", "bolt"), ("Right", "rifle"), ("Esc", "free the mouse")]
        }
        false => &[
            ("F", "bolt"),
            ("R", "rifle"),
            ("← →", "turn"),
            ("Click", "use the mouse"),
            ("Esc", "quit"),
        ],
    };
    let hints = [&HINTS[..], mouse, &[("L", "kill-cam"), ("H", "hide")]].concat();
    overlay.marks.push(Mark::Hints { centre: vec2(size.x / 2.0, size.y - MARGIN - 15.0), hints });
}

fn network(
    Connection { faults, client, .. }: &mut Connection,
    column: &mut Column,
    overlay: &mut Overlay,
) {
    let title = column.row(LINE + 4.0);
    overlay.text(title, "Network", Style::BOLD);
    if let Some(server) = client.peers().next() {
        overlay.text(
            title,
            format!("ping {} ms", server.round_trip_us / 1000),
            Style::FAINT.right(),
        );
    }
    for (label, value, most, step, unit, zero) in [
        ("Round trip", &mut faults.rtt, Faults::WORST.rtt, 10, " ms", None),
        ("Jitter", &mut faults.jitter, Faults::WORST.jitter, 5, " ms", None),
        ("Loss", &mut faults.loss, Faults::WORST.loss, 1, "%", None),
        ("Bandwidth", &mut faults.kbit, Faults::WORST.kbit, 10, " kbit/s", Some("no limit")),
        ("Queue", &mut faults.queue_kb, Faults::WORST.queue_kb, 2, " kB", Some("no limit")),
    ] {
        let row = column.row(LINE);
        if let Some(share) = overlay.slider(column.row(LINE), *value as f32 / most as f32) {
            *value = (share * (most / step) as f32).round() as u32 * step;
        }
        overlay.text(row, label, Style::PLAIN);
        let reading = zero.filter(|_| *value == 0).map_or(format!("{value}{unit}"), Into::into);
        overlay.text(row, reading, Style::PLAIN.right());
    }
    column.row(4.0);
    let row = column.row(24.0);
    let width = (row.w - 3.0 * 4.0) / 4.0;
    for ((name, preset), place) in Faults::PRESETS.into_iter().zip(0u8..) {
        let area = Rect { x: row.x + f32::from(place) * (width + 4.0), w: width, ..row };
        if overlay.button(area, &format!("{} {name}", place + 1), *faults == preset) {
            *faults = preset;
        }
    }
    column.row(4.0);
    let ahead = client.predicted().tick().saturating_sub(client.verified().tick());
    let delay = client.stats().input_delay_ticks;
    overlay.text(
        column.row(LINE),
        format!("{ahead} ticks ahead, input delay {delay}"),
        Style::FAINT,
    );
}

fn host_migration(connection: &mut Connection, row: Rect, overlay: &mut Overlay) {
    let client = &connection.client;
    if !connection.can_kill_host() {
        let who = if client.is_authority() { "You have" } else { "Another player has" };
        overlay.text(row, format!("{who} taken over"), Style::FAINT);
    } else if overlay.button(row, "K Kill the host", false) {
        connection.kill_host();
    }
}

fn graphs(metrics: &Metrics, column: &mut Column, overlay: &mut Overlay) {
    let Metrics { depth, corrections: [own, others], cost, traffic: [up, down], .. } = metrics;
    let mut graph = |title: &str, unit: &str, least: f32, lines: &[(&Series, Color, String)]| {
        let (row, plot) = (column.row(LINE), column.row(PLOT_HEIGHT));
        column.row(6.0);
        overlay.text(row, title, Style::PLAIN);
        overlay.fill(plot, 3.0, WELL.with_alpha(0.06));
        let top = ceiling(&lines.iter().map(|line| line.0).collect::<Vec<_>>(), least);
        for ((series, colour, reading), place) in lines.iter().rev().zip(0u8..) {
            let area = Rect { w: row.w - f32::from(place) * 80.0, ..row };
            overlay.text(area, reading, Style::PLAIN.right().coloured(*colour));
            let step = vec2(plot.w / (SAMPLES - 1) as f32, (plot.h - 2.0) / top);
            let corner = vec2(plot.right(), plot.bottom() - 1.0);
            let samples = series.samples().rev().zip(0u8..);
            let points = samples.map(|(it, age)| corner - vec2(age.into(), it) * step).collect();
            overlay.marks.push(Mark::Plot { points, floor: plot.bottom(), colour: *colour });
        }
        let scale = format!("{top} {unit}");
        let label = Rect::new(plot.x, plot.y, scale.len() as f32 * 6.0 + 6.0, 14.0);
        overlay.fill(label, 3.0, palette::PANEL);
        overlay.text(label, scale, Style::SMALL.centred());
    };
    graph(
        "Rollback depth",
        "ticks",
        10.0,
        &[(depth, VIOLET, format!("{:.0} ticks", depth.peak()))],
    );
    graph(
        "Correction",
        "cm",
        10.0,
        &[
            (own, BLUE, format!("you {:.0}", own.peak())),
            (others, AMBER, format!("others {:.0}", others.peak())),
        ],
    );
    graph("Frame cost", "ms", 1.0, &[(cost, GREEN, format!("{:.2} ms", cost.mean()))]);
    graph(
        "Traffic",
        "kB/s",
        5.0,
        &[
            (up, RED, format!("up {:.1}", up.mean())),
            (down, TEAL, format!("down {:.1}", down.mean())),
        ],
    );
}

/// The leaders, and always the local player.
fn scores(connection: &Connection, corner: Vec2, overlay: &mut Overlay) {
    let (world, you) = (connection.client.predicted(), connection.person());
    let mut players: Vec<_> = world.players().map(|it| (it, score_of(world, it))).collect();
    players.sort_by_key(|&(player, score)| (Reverse(score.hits), Some(player) != you));
    if let Some(place) = players.iter().position(|&(player, _)| Some(player) == you) {
        players.swap(place, place.min(MOST_SCORES - 1));
    }
    players.truncate(MOST_SCORES);
    if players.len() < 2 {
        return;
    }
    let height = (players.len() + 1) as f32 * LINE + 16.0;
    let mut column = overlay.panel(Rect::new(corner.x, corner.y, WIDTH, height));
    let mut line = |overlay: &mut Overlay, cells: [String; 2], style: Style| {
        let row = column.row(LINE);
        let [hits, falls] = cells;
        overlay.text(Rect { w: row.w - 48.0, ..row }, hits, style.right());
        overlay.text(row, falls, style.right());
        row
    };
    let title = line(overlay, ["hits", "falls"].map(Into::into), Style::FAINT);
    overlay.text(title, "Score", Style::BOLD);
    for (player, score) in players {
        let row = line(overlay, [score.hits, score.falls].map(|it| it.to_string()), Style::PLAIN);
        let (colour, name) = match Some(player) == you {
            true => (palette::YOU, "You".into()),
            false => (palette::of_rival(player.seat().unwrap_or(0)), name_of(world, player)),
        };
        overlay.dot(vec2(row.x + 5.0, row.center().y), 5.0, colour);
        overlay.text(row.offset(vec2(16.0, 0.0)), name, Style::PLAIN);
    }
}

/// Trouble with the connection, or else the player's ground state.
fn status(connection: &Connection) -> Option<(Color, String)> {
    let client = &connection.client;
    let server = connection.address().map_or("the server".into(), |it| it.to_string());
    let trouble = match client.phase() {
        Phase::Running if client.is_authority() => {
            return contacts::describe(client.predicted(), connection.avatar()?);
        }
        Phase::Connecting => format!("Connecting to {server}"),
        Phase::Loading => format!("Loading the world from {server}"),
        Phase::Reconnecting => format!("Reconnecting to {server}"),
        Phase::Ending | Phase::Ended => "The match has ended".into(),
        Phase::Closed => format!("Disconnected: {}", client.close_reason()?),
        _ if client.peers().any(|peer| peer.is_silent) => format!("Waiting for {server}"),
        _ if client.peers().any(|peer| peer.is_too_slow) => "The link is too slow".into(),
        _ => return contacts::describe(client.predicted(), connection.avatar()?),
    };
    Some((AMBER, trouble))
}
