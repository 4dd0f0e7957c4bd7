//! The panel of the selected object's fields.

use std::collections::HashSet;

use macroquad::math::{Rect, vec2};

use super::fields::{Row, Section};
use crate::window::overlay::{LINE, Overlay, Style};
use crate::window::palette::{AMBER, BLUE, WELL};

pub(super) const WIDTH: f32 = 370.0;
const ROW: f32 = 18.0;
/// A little more than most letters take.
const LETTER: f32 = 7.2;
/// Rows for a notch of the wheel.
const SCROLL_ROWS: isize = 3;

#[derive(Default)]
pub(super) struct Inspector {
    first_row: usize,
    /// The names of the sections that have been clicked shut.
    folded: HashSet<String>,
}

enum Line<'a> {
    Heading(&'a str),
    Field(&'a Row),
}

impl Inspector {
    /// Takes as much of `room`'s height as it needs. The wheel scrolls it.
    pub(super) fn show(
        &mut self,
        [title, id]: [String; 2],
        sections: &[Section],
        room: Rect,
        wheel: f32,
        overlay: &mut Overlay,
    ) {
        let mut lines = Vec::new();
        for Section { name, rows } in sections {
            lines.push(Line::Heading(name));
            lines.extend(rows.iter().filter(|_| !self.folded.contains(name)).map(Line::Field));
        }
        let frame = 16.0 + LINE + 4.0 + LINE;
        let shown = lines.len().min(((room.h - frame) / ROW) as usize);
        let area = Rect { h: frame + shown as f32 * ROW, ..room };
        let notches = if overlay.is_pointed_at(area) { -wheel as isize } else { 0 };
        let first_row = self.first_row.saturating_add_signed(notches * SCROLL_ROWS);
        self.first_row = first_row.min(lines.len() - shown);

        let mut column = overlay.panel(area);
        let top = column.row(LINE + 4.0);
        overlay.text(Rect { w: top.w - 140.0, ..top }, title, Style::BOLD);
        overlay.text(top, id, Style::FAINT.right());
        if shown < lines.len() {
            let step = shown as f32 * ROW / lines.len() as f32;
            let y = top.bottom() + self.first_row as f32 * step;
            let bar = Rect::new(area.right() - 7.0, y, 3.0, shown as f32 * step);
            overlay.fill(bar, 1.5, WELL.with_alpha(0.35));
        }
        let mut footer = "Amber has just changed. Point at a row for its exact value.".to_owned();
        for line in &lines[self.first_row..][..shown] {
            let area = column.row(ROW);
            match line {
                Line::Heading(name) => self.heading(name, area, overlay),
                Line::Field(row) => {
                    if overlay.is_pointed_at(area) {
                        overlay.fill(area, 3.0, WELL);
                        footer = row.values.join("   ");
                    }
                    field(row, area, overlay);
                }
            }
        }
        overlay.text(column.row(LINE).offset(vec2(0.0, 3.0)), footer, Style::SMALL);
    }

    fn heading(&mut self, name: &str, area: Rect, overlay: &mut Overlay) {
        if overlay.is_clicked(area) && !self.folded.remove(name) {
            self.folded.insert(name.into());
        }
        let sign = if self.folded.contains(name) { '▸' } else { '▾' };
        overlay.text(area, format!("{sign} {name}"), Style::BOLD.coloured(BLUE));
    }
}

fn field(row: &Row, area: Rect, overlay: &mut Overlay) {
    let name_width = (row.name.chars().count() as f32 * LETTER + 24.0).min(area.w * 0.7);
    let brief = row.brief();
    let name_room = name_width.max(area.w - brief.len() as f32 * LETTER) - 16.0;
    overlay.text(Rect { x: area.x + 12.0, w: name_room, ..area }, &row.name, Style::FAINT);
    let style = if row.has_changed { Style::PLAIN.coloured(AMBER) } else { Style::PLAIN };
    let value = Rect { x: area.x + name_width, w: area.w - name_width, ..area };
    overlay.text(value, brief, style.right());
}
