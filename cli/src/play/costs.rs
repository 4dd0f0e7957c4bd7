//! The panel that says where the client's time goes, by phase and by behaviour.

use std::cmp::Reverse;
use std::time::Instant;

use lockstride::profile::Counter;
use lockstride::session::Session;
use macroquad::math::{Rect, Vec2, vec2};

use crate::window::overlay::{LINE, Overlay, Style};
use crate::window::palette::{GREEN, VIOLET};

/// Each reading is a mean over this long, which is slow enough to read.
const READING_US: u64 = 500_000;
const MOST_BEHAVIOURS: usize = 4;
const WIDTH: f32 = 248.0;

#[derive(Default)]
pub(super) struct Costs {
    is_on: bool,
    elapsed_us: u64,
    /// The last reading's phases that have run, and then its dearest behaviours.
    pub(super) rows: Vec<Counter>,
}

impl Costs {
    /// Call it after each of the client's updates. Nothing is measured unless it `is_wanted`.
    pub(super) fn follow(&mut self, client: &mut Session, is_wanted: bool, elapsed_us: u64) {
        self.elapsed_us += elapsed_us;
        if is_wanted != self.is_on {
            let start = Instant::now();
            client.set_clock(move || start.elapsed().as_nanos() as u64);
            (self.is_on, self.rows) = (is_wanted, Vec::new());
        } else if self.is_on && self.elapsed_us >= READING_US {
            let used = client.counters().iter().filter(|it| it.calls > 0).cloned();
            let (mut behaviours, phases): (Vec<_>, _) = used.partition(|it| it.behaviour.is_some());
            behaviours.sort_by_key(|it| Reverse(it.total_ns));
            behaviours.truncate(MOST_BEHAVIOURS);
            self.rows = [phases, behaviours].concat();
        } else {
            return;
        }
        self.elapsed_us = 0;
        client.set_profiling(is_wanted).expect("it has been given a clock");
    }

    pub(super) fn show(&self, corner: Vec2, overlay: &mut Overlay) {
        let height = (self.rows.len() + 1) as f32 * LINE + 16.0;
        let mut column = overlay.panel(Rect::new(corner.x, corner.y, WIDTH, height));
        let mut line = |overlay: &mut Overlay, [calls, time]: [String; 2], style: Style| {
            let row = column.row(LINE);
            overlay.text(Rect { w: row.w - 48.0, ..row }, calls, style.right());
            overlay.text(row, time, style.right());
            row
        };
        let title = line(overlay, ["calls", "µs"].map(Into::into), Style::FAINT);
        overlay.text(title, "Each frame", Style::BOLD);
        let Some(update) = self.rows.first() else { return };
        for counter in &self.rows {
            let mean = |total: u64| total as f64 / update.calls as f64;
            let (calls, time_us) = (mean(counter.calls), mean(counter.total_ns) / 1000.0);
            let row = line(overlay, [calls, time_us].map(|it| format!("{it:.1}")), Style::PLAIN);
            let share = counter.total_ns as f32 / update.total_ns.max(1) as f32;
            let colour = if counter.behaviour.is_some() { VIOLET } else { GREEN };
            overlay.fill(
                Rect { y: row.bottom() - 2.0, w: row.w * share, h: 2.0, ..row },
                0.0,
                colour,
            );
            let indent = vec2(counter.depth as f32 * 8.0, 0.0);
            overlay.text(row.offset(indent), &counter.name, Style::PLAIN);
        }
    }
}
