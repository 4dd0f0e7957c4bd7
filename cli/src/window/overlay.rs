//! The panels over the picture. A widget is a call that adds marks and says what was done to it.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::input::Input;
use super::palette::{BLUE, FAINT, INK, PANEL, TEXT, WELL};

/// Between a panel and the window's edge, and between its own edge and its contents.
pub(crate) const MARGIN: f32 = 12.0;
pub(crate) const LINE: f32 = 20.0;

/// A key, and what it does.
pub(crate) type Hint = (&'static str, &'static str);

pub(crate) enum Mark {
    Box {
        area: Rect,
        radius: f32,
        colour: Color,
    },
    /// Centred on the area's height, and cut short if it is wider.
    Text {
        area: Rect,
        text: String,
        style: Style,
    },
    /// A line through the points, tinted down to `floor`.
    Plot {
        points: Vec<Vec2>,
        floor: f32,
        colour: Color,
    },
    /// Small words that stand on a place in the picture.
    Tag {
        foot: Vec2,
        text: String,
    },
    /// A dot and some words, on a panel of their size.
    Badge {
        centre: Vec2,
        colour: Color,
        text: String,
    },
    /// Likewise, a row of keys.
    Hints {
        centre: Vec2,
        hints: Vec<Hint>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) colour: Color,
    pub(crate) size: f32,
    pub(crate) is_bold: bool,
    /// 0 is flush left, and 1 flush right.
    pub(crate) align: f32,
}

impl Style {
    pub(crate) const PLAIN: Self = Self { colour: TEXT, size: 14.0, is_bold: false, align: 0.0 };
    pub(crate) const FAINT: Self = Self { colour: FAINT, ..Self::PLAIN };
    pub(crate) const SMALL: Self = Self { size: 11.0, ..Self::FAINT };
    pub(crate) const BOLD: Self = Self { is_bold: true, ..Self::PLAIN };

    pub(crate) const fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }

    pub(crate) const fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub(crate) const fn coloured(self, colour: Color) -> Self {
        Self { colour, ..self }
    }
}

/// Hands out the rows of a panel, from the top.
pub(crate) struct Column(Rect);

impl Column {
    pub(crate) fn row(&mut self, height: f32) -> Rect {
        let row = Rect { h: height, ..self.0 };
        self.0.y += height;
        row
    }
}

pub(crate) struct Overlay<'a> {
    pub(crate) marks: Vec<Mark>,
    /// `None` while the mouse steers the camera.
    mouse: Option<&'a Input>,
    panels: Vec<Rect>,
}

impl<'a> Overlay<'a> {
    pub(crate) fn new(mouse: Option<&'a Input>) -> Self {
        Self { marks: Vec::new(), mouse, panels: Vec::new() }
    }

    /// Whether a place is on one of the panels added so far.
    pub(crate) fn covers(&self, place: Vec2) -> bool {
        self.panels.iter().any(|panel| panel.contains(place))
    }

    pub(crate) fn is_pointed_at(&self, area: Rect) -> bool {
        self.mouse.is_some_and(|mouse| area.contains(mouse.pointer))
    }

    pub(crate) fn is_clicked(&self, area: Rect) -> bool {
        self.mouse.and_then(|mouse| mouse.click).is_some_and(|place| area.contains(place))
    }

    pub(crate) fn fill(&mut self, area: Rect, radius: f32, colour: Color) {
        self.marks.push(Mark::Box { area, radius, colour });
    }

    pub(crate) fn dot(&mut self, centre: Vec2, radius: f32, colour: Color) {
        let area = Rect::new(centre.x - radius, centre.y - radius, radius * 2.0, radius * 2.0);
        self.fill(area, radius, colour);
    }

    pub(crate) fn text(&mut self, area: Rect, text: impl Into<String>, style: Style) {
        self.marks.push(Mark::Text { area, text: text.into(), style });
    }

    pub(crate) fn badge(&mut self, centre: Vec2, colour: Color, text: impl Into<String>) {
        self.marks.push(Mark::Badge { centre, colour, text: text.into() });
    }

    pub(crate) fn tag(&mut self, foot: Vec2, text: String) {
        self.marks.push(Mark::Tag { foot, text });
    }

    pub(crate) fn panel(&mut self, area: Rect) -> Column {
        self.fill(area, 9.0, PANEL);
        self.panels.push(area);
        let Rect { x, y, w, h } = area;
        Column(Rect::new(x + MARGIN, y + 8.0, w - 2.0 * MARGIN, h - 16.0))
    }

    /// Shows `share`, from 0 to 1. Returns the share that it is being dragged to.
    pub(crate) fn slider(&mut self, area: Rect, share: f32) -> Option<f32> {
        const KNOB: f32 = 6.0;
        let track = Rect::new(area.x + KNOB, area.center().y - 2.0, area.w - 2.0 * KNOB, 4.0);
        let drag = self.mouse.and_then(Input::drag).filter(|[from, _]| area.contains(*from));
        let dragged = drag.map(|[_, to]| ((to.x - track.x) / track.w).clamp(0.0, 1.0));
        let filled = Rect { w: track.w * dragged.unwrap_or(share).clamp(0.0, 1.0), ..track };
        self.fill(track, 2.0, WELL);
        self.fill(filled, 2.0, BLUE);
        let is_lit = dragged.is_some() || self.is_pointed_at(area);
        self.dot(vec2(filled.right(), area.center().y), KNOB + f32::from(is_lit), TEXT);
        dragged
    }

    /// Returns whether it was clicked.
    pub(crate) fn button(&mut self, area: Rect, label: &str, is_chosen: bool) -> bool {
        let well = if self.is_pointed_at(area) { WELL.with_alpha(0.24) } else { WELL };
        let (ground, ink) = if is_chosen { (BLUE, INK) } else { (well, TEXT) };
        self.fill(area, 5.0, ground);
        self.text(area, label, Style::PLAIN.centred().coloured(ink));
        self.is_clicked(area)
    }

    /// A row with a key's name, a label and a switch, which a click flips.
    pub(crate) fn switch(&mut self, area: Rect, (key, label): Hint, is_on: &mut bool) {
        *is_on ^= self.is_clicked(area);
        let middle = area.center().y;
        let cap = Rect::new(area.x, middle - 9.0, 20.0, 18.0);
        self.fill(cap, 4.0, WELL);
        self.text(cap, key, Style::PLAIN.centred());
        self.text(area.offset(vec2(28.0, 0.0)), label, Style::PLAIN);
        let track = Rect::new(area.right() - 28.0, middle - 8.0, 28.0, 16.0);
        self.fill(track, 8.0, if *is_on { BLUE } else { WELL });
        self.dot(vec2(track.x + if *is_on { 20.0 } else { 8.0 }, middle), 6.0, TEXT);
    }
}

#[cfg(test)]
pub(crate) fn find_text(marks: &[Mark], start: &str) -> Option<(Rect, String)> {
    marks.iter().find_map(|mark| match mark {
        Mark::Text { area, text, .. } if text.starts_with(start) => Some((*area, text.clone())),
        Mark::Badge { centre, text, .. } if text.starts_with(start) => {
            Some((Rect::new(centre.x, centre.y, 0.0, 0.0), text.clone()))
        }
        _ => None,
    })
}
