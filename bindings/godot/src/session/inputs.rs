//! The session's callbacks: input from the scripts of a player's objects, and admission.

use std::cell::Cell;
use std::ptr::NonNull;

use godot::prelude::*;
use lockstride::net::{Admission, Applicant, InputContext, SessionCallbacks};
use lockstride::world::{Outcome, PlayerId, SimError};

use crate::script::{Hook, Library};

thread_local! {
    /// Set while an input callback runs, except during each of its calls.
    static LENT: Cell<Option<NonNull<InputContext<'static>>>> = const { Cell::new(None) };
}

/// Runs `work` on the context of the input callback that is running, if one is.
pub(super) fn with_context<R>(work: impl FnOnce(&mut InputContext) -> R) -> Option<R> {
    let mut lent = LENT.take()?;
    // SAFETY: `update_input` holds the only other borrow, and leaves it alone until it has emptied the
    // cell. The pointer is out of the cell meanwhile, so a nested call cannot make a second reference.
    let result = work(unsafe { lent.as_mut() });
    LENT.set(Some(lent));
    Some(result)
}

/// Empties the cell, even on a panic.
struct Loan;

impl Drop for Loan {
    fn drop(&mut self) {
        LENT.set(None);
    }
}

pub(super) struct Inputs<'a> {
    pub(super) library: &'a Library,
    /// The nodes in the tree whose scripts have INPUT, each with its owner and its script's index.
    pub(super) samplers: Vec<(PlayerId, Gd<Node>, usize)>,
    pub(super) password: &'a str,
}

impl SessionCallbacks for Inputs<'_> {
    fn update_input(&mut self, context: &mut InputContext) -> Outcome {
        let hook = if context.is_bot() { Hook::UpdateBotInput } else { Hook::UpdateInput };
        let (player, mut sampled) = (context.player(), Vec::new());
        for (_, node, script) in self.samplers.iter().filter(|it| it.0 == player) {
            let script = &self.library.scripts[*script];
            // Of several objects with one class of INPUT, only the first is asked.
            let input =
                script.input_id.filter(|id| !sampled.contains(id) && node.is_instance_valid());
            let Some(input) = input.filter(|_| script.method(hook).is_some()) else { continue };
            sampled.push(input);
            let Some(mut bytes) = context.bytes_mut(input).map(|it| it.to_vec()) else { continue };

            LENT.set(Some(NonNull::from(&mut *context).cast()));
            let loan = Loan;
            script.edit_input(hook, node, &mut bytes).map_err(SimError::failed)?;
            drop(loan);
            context.bytes_mut(input).into_iter().for_each(|stored| stored.copy_from_slice(&bytes));
        }
        Ok(())
    }

    fn admit(&mut self, applicant: &mut Applicant) -> Admission {
        if self.password.is_empty() || applicant.credentials == self.password.as_bytes() {
            return Admission::Accept;
        }
        Admission::Refuse("the password is wrong".into())
    }
}
