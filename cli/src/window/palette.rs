//! The window's colours. Those of the sky and the ground are in the shaders.

use lockstride::character::Ground;
use macroquad::color::Color;

pub(crate) const PANEL: Color = Color::new(0.06, 0.08, 0.12, 0.9);
/// A track, a key or a button on a panel.
pub(crate) const WELL: Color = Color::new(1.0, 1.0, 1.0, 0.13);
pub(crate) const TEXT: Color = Color::from_hex(0xf2f5fa);
pub(crate) const FAINT: Color = Color::from_hex(0xa6b2c6);
pub(crate) const INK: Color = Color::from_hex(0x141b28);

pub(crate) const BLUE: Color = Color::from_hex(0x4db2ff);
pub(crate) const GREEN: Color = Color::from_hex(0x3ddc84);
pub(crate) const AMBER: Color = Color::from_hex(0xffc247);
pub(crate) const ORANGE: Color = Color::from_hex(0xff8a3d);
pub(crate) const RED: Color = Color::from_hex(0xff5d6c);
pub(crate) const VIOLET: Color = Color::from_hex(0xb18cff);
pub(crate) const TEAL: Color = Color::from_hex(0x3cc8be);
pub(crate) const WOOD: Color = Color::from_hex(0xc98a4b);

/// The local player's, which nobody else has.
pub(crate) const YOU: Color = Color::from_hex(0x2f8bff);

pub(crate) fn of_rival(number: usize) -> Color {
    let [pink, lime] = [0xff7ac6, 0xa5d63f].map(Color::from_hex);
    [RED, AMBER, VIOLET, lime, pink, ORANGE, TEAL][number % 7]
}

pub(crate) fn of_ground(ground: Ground) -> Color {
    match ground {
        Ground::Walkable => GREEN,
        Ground::Steep => ORANGE,
        Ground::Air => BLUE,
    }
}
