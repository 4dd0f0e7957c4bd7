//! Paints the overlay.

use std::f32::consts::FRAC_PI_2;

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use macroquad::shapes::{draw_line, draw_triangle};
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use macroquad::window::screen_dpi_scale;

use super::display::no_window;
use crate::error::Result;
use crate::window::overlay::{Hint, MARGIN, Mark, Style};
use crate::window::palette::{PANEL, TEXT, WELL};

/// Of a badge or a row of hints.
const STRIP_HEIGHT: f32 = 30.0;

pub(super) struct Painter {
    /// Regular and bold.
    fonts: [Font; 2],
}

impl Painter {
    pub(super) fn new() -> Result<Self> {
        let load = |bytes| load_ttf_font_from_bytes(bytes).map_err(no_window);
        let (regular, bold) = (dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold());
        Ok(Self { fonts: [load(regular)?, load(bold)?] })
    }

    pub(super) fn draw(&self, marks: &[Mark], zoom: f32) {
        let brush = Brush { fonts: &self.fonts, zoom };
        marks.iter().for_each(|mark| brush.load_letters(mark));
        for mark in marks {
            match mark {
                &Mark::Box { area, radius, colour } => brush.fill(area, radius, colour),
                Mark::Text { area, text, style } => brush.text(*area, text, *style),
                Mark::Plot { points, floor, colour } => brush.plot(points, *floor, *colour),
                Mark::Tag { foot, text } => brush.tag(*foot, text),
                Mark::Badge { centre, colour, text } => brush.badge(*centre, *colour, text),
                Mark::Hints { centre, hints } => brush.hints(*centre, hints),
            }
        }
    }
}

/// No area holds more, and a file may supply any length.
fn clipped(text: &str) -> String {
    text.chars().take(300).collect()
}

struct Brush<'a> {
    fonts: &'a [Font; 2],
    zoom: f32,
}

impl Brush<'_> {
    fn fill(&self, area: Rect, radius: f32, colour: Color) {
        const STEPS: u8 = 5;
        let inner = (area.size() / 2.0 - radius).max(Vec2::ZERO);
        let radius = radius.min(area.size().min_element() / 2.0);
        let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
        let point = |index: u8| {
            let (corner, step) = (index / (STEPS + 1) % 4, index % (STEPS + 1));
            let angle = (f32::from(corner) + f32::from(step) / f32::from(STEPS)) * FRAC_PI_2;
            let offset = corners[usize::from(corner)] * inner + Vec2::from_angle(angle) * radius;
            (area.center() + offset) * self.zoom
        };
        for index in 0..4 * (STEPS + 1) {
            draw_triangle(area.center() * self.zoom, point(index), point(index + 1), colour);
        }
    }

    fn font(&self, style: Style) -> (Option<&Font>, u16) {
        (Some(&self.fonts[usize::from(style.is_bold)]), (style.size * self.zoom).round() as u16)
    }

    fn width(&self, text: &str, style: Style) -> f32 {
        let (font, size) = self.font(style);
        measure_text(text, font, size, 1.0).width / self.zoom
    }

    /// A new letter can replace its font's texture, which blanks what the frame has drawn so far.
    fn load_letters(&self, mark: &Mark) {
        let load = |text: &str, style: Style| self.width(&(clipped(text) + "…"), style);
        match mark {
            Mark::Text { text, style, .. } => load(text, *style),
            Mark::Tag { text, .. } => load(text, Style::SMALL),
            Mark::Badge { text, .. } => load(text, Style::PLAIN),
            Mark::Hints { hints, .. } => {
                hints.iter().map(|hint| load(&[hint.0, hint.1].concat(), Style::PLAIN)).sum()
            }
            Mark::Box { .. } | Mark::Plot { .. } => return,
        };
    }

    fn text(&self, area: Rect, text: &str, style: Style) {
        let mut text = clipped(text);
        let mut width = self.width(&text, style);
        while width > area.w + 0.5 && text.chars().nth(1).is_some() {
            text.pop();
            text.pop();
            text.push('…');
            width = self.width(&text, style);
        }
        let start =
            vec2(area.x + (area.w - width) * style.align, area.center().y + style.size * 0.36);
        // Text that starts between pixels is blurred.
        let start = (start * self.zoom * screen_dpi_scale()).round() / screen_dpi_scale();
        let (font, font_size) = self.font(style);
        let look = TextParams { font, font_size, color: style.colour, ..TextParams::default() };
        draw_text_ex(&text, start.x, start.y, look);
    }

    fn plot(&self, points: &[Vec2], floor: f32, colour: Color) {
        for pair in points.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|point| point * self.zoom);
            let [left, right] = [from, to].map(|point| vec2(point.x, floor * self.zoom));
            draw_triangle(from, to, right, colour.with_alpha(0.22));
            draw_triangle(from, right, left, colour.with_alpha(0.22));
            draw_line(from.x, from.y, to.x, to.y, 1.4 * self.zoom, colour);
        }
    }

    fn tag(&self, foot: Vec2, text: &str) {
        let style = Style::SMALL.centred().coloured(TEXT);
        let width = self.width(text, style) + 10.0;
        let area = Rect::new(foot.x - width / 2.0, foot.y - 16.0, width, 16.0);
        self.fill(area, 5.0, PANEL.with_alpha(0.55));
        self.text(area, text, style);
    }

    /// Returns the area inside it.
    fn strip(&self, centre: Vec2, width: f32) -> Rect {
        let corner = centre - vec2(width, STRIP_HEIGHT) / 2.0;
        let inside = Rect::new(corner.x, corner.y, width, STRIP_HEIGHT);
        self.fill(Rect { x: inside.x - MARGIN, w: width + 2.0 * MARGIN, ..inside }, 9.0, PANEL);
        inside
    }

    fn badge(&self, centre: Vec2, colour: Color, text: &str) {
        let inside = self.strip(centre, self.width(text, Style::PLAIN).min(1000.0) + 18.0);
        self.fill(Rect::new(inside.x, centre.y - 5.0, 10.0, 10.0), 5.0, colour);
        self.text(Rect { x: inside.x + 18.0, w: inside.w - 18.0, ..inside }, text, Style::PLAIN);
    }

    fn hints(&self, centre: Vec2, hints: &[Hint]) {
        const GAP: f32 = 14.0;
        let widths = |&(key, label): &Hint| {
            [self.width(key, Style::PLAIN) + 10.0, self.width(label, Style::FAINT) + 5.0]
        };
        let total = hints.iter().map(widths).map(|[key, label]| key + label + GAP).sum::<f32>();
        let mut x = self.strip(centre, total - GAP).x;
        for hint in hints {
            let [key, label] = widths(hint);
            let cap = Rect::new(x, centre.y - 9.0, key, 18.0);
            self.fill(cap, 4.0, WELL);
            self.text(cap, hint.0, Style::PLAIN.centred());
            self.text(Rect { x: x + key, w: label, ..cap }, hint.1, Style::FAINT.right());
            x += key + label + GAP;
        }
    }
}
