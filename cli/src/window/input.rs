//! The keyboard and the mouse, as of one frame.

use std::collections::HashSet;

pub(crate) use macroquad::input::{KeyCode as Key, MouseButton as Button};
use macroquad::math::Vec2;

/// Events go in, in order, and a frame reads them. Places are in the overlay's units.
#[derive(Default)]
pub(crate) struct Input {
    /// The window's.
    pub(crate) size: Vec2,
    pub(crate) pointer: Vec2,
    /// How far the pointer has gone since the last frame.
    pub(crate) motion: Vec2,
    /// 1 if the wheel has turned away from the hand, and -1 if toward it. Systems disagree on more.
    pub(crate) wheel: f32,
    /// Where the left button went down since the last frame.
    pub(crate) click: Option<Vec2>,
    pub(crate) is_right_down: bool,
    /// Whether the right button went down since the last frame.
    pub(crate) has_right_click: bool,
    /// Whether another window has taken the keyboard since the last frame.
    pub(crate) has_lost_focus: bool,
    /// Where the left button went down, while it stays down.
    drag: Option<Vec2>,
    /// The same and where it came up, for one frame.
    dropped: Option<[Vec2; 2]>,
    held: HashSet<Key>,
    /// Each with whether it is the keyboard's own repeat.
    strokes: Vec<(Key, bool)>,
}

impl Input {
    pub(crate) fn key_down(&mut self, key: Key) {
        let is_repeat = !self.held.insert(key);
        self.strokes.push((key, is_repeat));
    }

    pub(crate) fn key_up(&mut self, key: Key) {
        self.held.remove(&key);
    }

    pub(crate) fn move_pointer(&mut self, to: Vec2) {
        self.motion += to - self.pointer;
        self.pointer = to;
    }

    pub(crate) fn button_down(&mut self, button: Button, at: Vec2) {
        match button {
            Button::Left => (self.click, self.drag) = (Some(at), Some(at)),
            Button::Right => (self.is_right_down, self.has_right_click) = (true, true),
            _ => {}
        }
    }

    pub(crate) fn button_up(&mut self, button: Button, at: Vec2) {
        match button {
            Button::Left => self.dropped = self.drag.take().map(|from| [from, at]),
            Button::Right => self.is_right_down = false,
            _ => {}
        }
    }

    /// A window that has lost the focus hears of no releases.
    pub(crate) fn lose_focus(&mut self) {
        self.has_lost_focus = true;
        self.held.clear();
        (self.drag, self.is_right_down) = (None, false);
    }

    pub(crate) fn end_frame(&mut self) {
        (self.motion, self.wheel, self.click, self.dropped) = (Vec2::ZERO, 0.0, None, None);
        (self.has_lost_focus, self.has_right_click) = (false, false);
        self.strokes.clear();
    }

    /// A tap that began and ended between two frames counts for one of them.
    pub(crate) fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key) || self.was_pressed(key)
    }

    pub(crate) fn was_pressed(&self, key: Key) -> bool {
        self.presses().any(|pressed| pressed == key)
    }

    /// The keys that have gone down since the last frame.
    pub(crate) fn presses(&self) -> impl Iterator<Item = Key> {
        self.strokes().filter(|&(_, is_repeat)| !is_repeat).map(|(key, _)| key)
    }

    /// The same and their repeats, each with whether it is one.
    pub(crate) fn strokes(&self) -> impl Iterator<Item = (Key, bool)> {
        self.strokes.iter().copied()
    }

    /// -1, 0 or 1.
    pub(crate) fn axis(&self, less: Key, more: Key) -> f64 {
        f64::from(i8::from(self.is_held(more)) - i8::from(self.is_held(less)))
    }

    /// Whether the drag has ended since the last frame.
    pub(crate) fn has_dropped(&self) -> bool {
        self.drag.is_none() && self.dropped.is_some()
    }

    /// Where a drag with the left button began, and where it has got to.
    pub(crate) fn drag(&self) -> Option<[Vec2; 2]> {
        self.drag.map(|from| [from, self.pointer]).or(self.dropped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_frames_is_held_for_one_and_a_repeat_is_no_press() {
        let mut input = Input::default();
        input.key_down(Key::W);
        input.key_up(Key::W);
        input.key_down(Key::Space);
        assert_eq!(input.axis(Key::S, Key::W), 1.0);

        input.end_frame();
        input.key_down(Key::Space);
        assert_eq!(input.axis(Key::S, Key::W), 0.0);
        assert!(input.is_held(Key::Space) && !input.was_pressed(Key::Space));

        input.lose_focus();
        assert!(!input.is_held(Key::Space));
    }
}
