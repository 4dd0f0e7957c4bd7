//! From keys and the mouse to the sample game's [`Controls`].

use lockstride::net::{InputContext, SessionCallbacks};
use lockstride::world::{Angle, Outcome, Press};

use crate::game::Controls;
use crate::window::input::{Input, Key};
use crate::window::overlay::Hint;
use crate::window::units::fixed;

pub(super) const HINTS: [Hint; 4] =
    [("W A S D", "run"), ("Space", "jump, twice"), ("Shift", "dash"), ("C", "crouch")];

/// One frame of the local player's input.
pub(super) struct PlayerInput<'a> {
    pub(super) input: &'a Input,
    /// The camera's.
    pub(super) yaw_degrees: f64,
    /// Toward what is under the crosshair.
    pub(super) pitch_degrees: f64,
    /// Whether a click is meant for the game.
    pub(super) has_mouse: bool,
}

impl SessionCallbacks for PlayerInput<'_> {
    fn update_input(&mut self, context: &mut InputContext) -> Outcome {
        let Self { input, yaw_degrees, pitch_degrees, has_mouse } = *self;
        let shoot = input.was_pressed(Key::R) || (has_mouse && input.has_right_click);
        context.update(|controls: &mut Controls| {
            // Only a shot needs the pitch, and each change costs bits and a rollback for the others.
            let pitch =
                if shoot { Angle::from_degrees(fixed(pitch_degrees)) } else { controls.pitch };
            *controls = Controls {
                strafe: fixed(input.axis(Key::A, Key::D)).into(),
                forward: fixed(input.axis(Key::S, Key::W)).into(),
                yaw: Angle::from_degrees(fixed(yaw_degrees)),
                pitch,
                jump: Press(input.was_pressed(Key::Space)),
                dash: Press(
                    input.was_pressed(Key::LeftShift) || input.was_pressed(Key::RightShift),
                ),
                fire: Press(input.was_pressed(Key::F) || (has_mouse && input.click.is_some())),
                shoot: Press(shoot),
                crouch: input.is_held(Key::C) || input.is_held(Key::LeftControl),
            };
        })
    }
}
