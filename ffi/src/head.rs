//! The first bytes of a callback's context, which the C# binding reads and writes in place.
//!
//! Crossing into the library costs Mono about a third as much as a move. Through these bytes, a
//! script that asks for its ground and moves crosses only for its callback.
//!
//! They are no part of the C ABI: C# accepts only a library of its own release. `SimHead.cs` is
//! their twin.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use bytemuck::Zeroable;
use lockstride::character::{Character, MotorInput, Moved};
use lockstride::world::{Sim, SimError};

use crate::boundary::Result;
use crate::character::{LksMoved, report};
use crate::fx::LksFx;
use crate::ids::LksObjectId;
use crate::serial::Serial;
use crate::vec3::LksVec3;

/// Bits of `facts`. The first holds until the callback uses the sim or requests a move.
const KNOWS_GROUND: u32 = 1;
const IS_GROUNDED: u32 = 2;
const CAN_MOVE: u32 = 4;
const CAN_STEP: u32 = 8;

/// Values of `request`.
const NOTHING: u32 = 0;
const MOVE: u32 = 1;
const STEP_AND_JUMP: u32 = 3;

#[repr(C)]
pub(crate) struct Head<'a> {
    id: LksObjectId,
    delta: LksFx,
    facts: Cell<u32>,
    /// A move of the callback's own object, which is made before the sim is next used or when the
    /// callback returns. So nothing can tell that it was put off.
    request: Cell<u32>,
    /// The requested displacement, or the motor's walk.
    vector: Cell<LksVec3>,
    /// The outcome, if the move was made before the callback returned.
    moved: *mut LksMoved,
    /// The callback's `LksSim` pointer.
    pub(crate) serial: Serial,
    lifetime: PhantomData<&'a mut LksMoved>,
}

impl<'a> Head<'a> {
    /// `moved` is kept apart, or the compiler would clear and copy it with the rest.
    #[inline(always)]
    pub(crate) fn new(sim: &Sim, serial: Serial, moved: &'a mut MaybeUninit<LksMoved>) -> Self {
        let facts = match sim.character(sim.id()).as_ref().map(Character::is_grounded) {
            Some(true) => CAN_MOVE | KNOWS_GROUND | IS_GROUNDED,
            Some(false) => CAN_MOVE | KNOWS_GROUND,
            None => 0,
        };
        Self {
            id: sim.id().raw(),
            delta: sim.delta().raw(),
            facts: Cell::new(facts | if sim.motor(sim.id()).is_some() { CAN_STEP } else { 0 }),
            request: Cell::new(NOTHING),
            vector: Cell::new(LksVec3::zeroed()),
            moved: moved.as_mut_ptr(),
            serial,
            lifetime: PhantomData,
        }
    }

    /// Must come before each use of the sim by the callback.
    #[inline]
    pub(crate) fn catch_up(&self, sim: &mut Sim) -> Result {
        self.facts.update(|facts| facts & !KNOWS_GROUND);
        let Some(moved) = self.make_move(sim)? else { return Ok(()) };
        // SAFETY: the head has the only borrow of that place.
        unsafe { report(moved, self.moved) }
    }

    /// Makes the requested move, if there is one.
    #[inline]
    pub(crate) fn make_move<'s>(&self, sim: &'s mut Sim) -> Result<Option<Moved<'s>>, SimError> {
        let (id, vector) = (sim.id(), self.vector.get().core());
        match self.request.replace(NOTHING) {
            NOTHING => Ok(None),
            MOVE => sim.move_character(id, vector).map(Some),
            step => sim.step_motor(id, &MotorInput::new(vector, step == STEP_AND_JUMP)).map(Some),
        }
    }
}
