//! Reads a case as a match that an authority could have sealed.
//!
//! A case is a short header and then instructions, each a byte and its operands, so that a change
//! to one byte changes little else. It is read here and not by `arbitrary`, which needs `std` and
//! does not promise that bytes keep their meaning: users keep their finds as tests.

use alloc::string::String;
use alloc::vec;

use super::{Finding, Run};
use crate::math::{Fx, Rng};
use crate::net::{MAX_COMMAND_BYTES, MAX_PAYLOAD_BYTES};
use crate::world::{
    Collection, CollectionKind, CommandKind, FieldType, Game, PlayerId, Scalar, Snapshot, TickInput,
};

pub(super) const MAX_ROLLBACK_TICKS: usize = 16;
/// Under what one tick can carry over a network.
const MAX_MESSAGES: usize = 128;

/// Of each length in UTF-8, and some that text is often not ready for.
const CHARACTERS: [char; 10] = ['a', 'b', 'Z', ' ', '"', '\n', '\0', 'é', '漢', '😀'];

/// The unread bytes of a case. They read as zeros once they run out.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count.min(self.0.len())).unwrap_or_default()
    }

    fn number(&mut self, size: usize) -> u64 {
        self.take(size).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.number(if bound > 256 { 2 } else { 1 }) as usize % bound.max(1)
    }

    /// A payload or a command: mostly short, as a game's are.
    fn message(&mut self, limit: usize) -> &'a [u8] {
        let length = match self.below(256) {
            255 => self.below(limit + 1),
            short => short >> (short % 4 + 2),
        };
        self.take(length)
    }

    /// A value for a field. The ends of its range, and ids that exist, are the likeliest.
    fn value(&mut self, kind: Scalar, world: &Snapshot) -> u64 {
        let greatest = u64::MAX >> (65 - 8 * kind.size());
        match (self.below(8), kind) {
            (0, _) => 0,
            (_, Scalar::Bool | Scalar::Press) => 1,
            (1..=6, Scalar::Object | Scalar::Prefab) => {
                let id = world.objects().nth(self.below(256) % world.objects().count().max(1));
                let prefab = id.and_then(|id| world.prefab(id)).map(|prefab| prefab.raw());
                if kind == Scalar::Object { id.map(|id| id.raw()) } else { prefab }.unwrap_or(0)
            }
            (1..=6, Scalar::Player) => PlayerId::from_seat(self.below(8)).raw().into(),
            (1, _) => greatest,
            (2, _) => greatest.wrapping_neg(),
            (3..=5, Scalar::Fx) => {
                Fx::from_ratio((self.number(2) as i16).into(), 1024).raw() as u64
            }
            (3..=4, _) => self.below(16) as u64,
            _ => self.number(kind.size()),
        }
    }

    /// Sets a field of zeros to any value. Its keys may be out of order, or repeated.
    fn fill(&mut self, kind: &FieldType, place: &mut [u8], world: &Snapshot) {
        match kind {
            &FieldType::Scalar(scalar) => {
                let bits = self.value(scalar, world).to_le_bytes();
                place[..scalar.size()].copy_from_slice(&bits[..scalar.size()]);
            }
            FieldType::Struct(schema) => {
                for field in schema.fields() {
                    self.fill(&field.kind, &mut place[field.offset..], world);
                }
            }
            FieldType::Array(element, count) => {
                for index in 0..*count {
                    self.fill(element, &mut place[index * element.size()..], world);
                }
            }
            FieldType::Collection(collection) => self.fill_collection(collection, place, world),
            FieldType::Float | FieldType::Pointer => {}
        }
    }

    /// Mostly short, and at times full.
    fn fill_collection(&mut self, layout: &Collection, place: &mut [u8], world: &Snapshot) {
        let length = match self.below(16) {
            15 => layout.capacity(),
            short => (short / 2).min(layout.capacity()),
        };
        if layout.kind() == CollectionKind::Text {
            let letter = |_| CHARACTERS[self.below(CHARACTERS.len())];
            let text: String = (0..length).map(letter).collect();
            let text = &text.as_bytes()[..text.floor_char_boundary(layout.capacity())];
            layout.splice(place, 0..0, text.len());
            return layout
                .element(0)
                .for_each(|at| place[at.start..][..text.len()].copy_from_slice(text));
        }
        layout.splice(place, 0..0, length);
        for index in 0..length {
            for (kind, at) in layout.element_types().zip(layout.element(index)) {
                self.fill(kind, &mut place[at], world);
            }
        }
    }

    fn typed_command(&mut self, player: PlayerId, world: &Snapshot, input: &mut TickInput) {
        let types = world.game().command_types();
        let index = self.below(types.len());
        let mut command = vec![0; types[index].schema.size()];
        self.fill(&FieldType::Struct(types[index].schema.clone()), &mut command, world);
        // One with a key twice is refused, as no machine could send it.
        _ = input.send_raw(player, CommandKind::from_index(index as u32), &command);
    }
}

/// What the runs other than the straight one do on a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Disturbances {
    /// How many ticks are mispredicted first.
    pub(super) mispredictions: usize,
    /// How many earlier ticks are then simulated again. `None` for no rollback.
    pub(super) rollback_ticks: Option<usize>,
    pub(super) reloads: bool,
}

#[derive(Clone, Copy)]
struct Schedule {
    rollback_period: u64,
    rollback_ticks: usize,
    mispredictions: usize,
    reload_period: u64,
}

impl Schedule {
    fn read(bytes: &mut Bytes) -> Self {
        let period = 1 + bytes.below(8);
        Self {
            rollback_period: period as u64,
            // Deep rollbacks come seldom, which bounds the cost of a case.
            rollback_ticks: bytes.below((2 * period).min(MAX_ROLLBACK_TICKS) + 1),
            mispredictions: bytes.below(period + 1),
            reload_period: 1 + bytes.below(16) as u64,
        }
    }

    fn on_tick(self, tick: u64) -> Disturbances {
        let reloads = tick.is_multiple_of(self.reload_period);
        if !tick.is_multiple_of(self.rollback_period) {
            return Disturbances { reloads, ..Disturbances::default() };
        }
        Disturbances {
            mispredictions: self.mispredictions,
            rollback_ticks: Some(self.rollback_ticks),
            reloads,
        }
    }
}

pub(super) struct Script<'a> {
    pub(super) seed: u64,
    pub(super) keyframe_interval_ticks: u32,
    bytes: Bytes<'a>,
    seats: usize,
    /// How many seats are still to be filled in the first tick.
    initial_players: usize,
    schedule: Schedule,
    /// Each player's input as their device gives it, before it is sanitized.
    held: TickInput,
    /// While set, changes one random input field on every tick.
    input_noise: Option<Rng>,
    /// Ticks to run before the next instruction.
    waiting_ticks: usize,
}

impl<'a> Script<'a> {
    pub(super) fn new(game: &Game, case: &'a [u8], seats: u32) -> Self {
        let (mut bytes, seats) = (Bytes(case), seats as usize);
        Self {
            seed: bytes.number(2),
            keyframe_interval_ticks: 8 + bytes.below(120) as u32,
            initial_players: 1 + bytes.below(seats),
            schedule: Schedule::read(&mut bytes),
            bytes,
            seats,
            held: TickInput::new(game),
            input_noise: None,
            waiting_ticks: 0,
        }
    }

    /// Fills the blank `input` with the tick after `world`, unless the case is over.
    pub(super) fn next_tick(
        &mut self,
        world: &Snapshot,
        input: &mut TickInput,
    ) -> Result<Option<Disturbances>, Finding> {
        if self.waiting_ticks == 0 && self.initial_players == 0 && self.bytes.0.is_empty() {
            return Ok(None);
        }
        let initial_players =
            (0..core::mem::take(&mut self.initial_players)).map(PlayerId::from_seat);
        initial_players
            .filter(|&it| !world.has_player(it))
            .for_each(|it| input.join(it, false, &[]));
        while self.waiting_ticks == 0 {
            self.run_instruction(world, input);
        }
        self.waiting_ticks -= 1;
        if let Some(rng) = &mut self.input_noise {
            let noise = [rng.next_u64(), rng.next_u64()];
            let bytes = &mut Bytes(bytemuck::bytes_of(&noise));
            set_field(&mut self.held, PlayerId::from_seat(bytes.below(self.seats)), bytes, world);
        }
        self.seal(world, input)?;
        Ok(Some(self.schedule.on_tick(world.tick())))
    }

    fn run_instruction(&mut self, world: &Snapshot, input: &mut TickInput) {
        let bytes = &mut self.bytes;
        let code = bytes.below(256);
        let (instruction, operand) = (code % 32, code / 32);
        if instruction < 10 {
            self.waiting_ticks = if instruction == 9 { 8 * operand + 8 } else { operand + 1 };
            return;
        }
        let player = PlayerId::from_seat(bytes.below(self.seats));
        let has_room = input.message_count() < MAX_MESSAGES;
        match instruction {
            22..=23 if has_room && !is_present(player, world, input) => {
                input.join(player, operand == 7, bytes.message(MAX_PAYLOAD_BYTES));
            }
            // A tick's leaves come before its other messages, so only its first may be one.
            24 if world.has_player(player) && !input.has_messages() => {
                input.leave(player);
                self.held.input_mut(player).fill(0);
            }
            25..=28 if has_room && is_present(player, world, input) => {
                match operand % 2 == 1 && !world.game().command_types().is_empty() {
                    true => bytes.typed_command(player, world, input),
                    false => input.command(player, bytes.message(MAX_COMMAND_BYTES)),
                }
            }
            29..=30 => self.schedule = Schedule::read(bytes),
            31 => self.input_noise = (operand > 1).then(|| Rng::new(bytes.number(2))),
            _ => set_field(&mut self.held, player, bytes, world),
        }
    }

    fn seal(&mut self, world: &Snapshot, input: &mut TickInput) -> Result<(), Finding> {
        let game = world.game();
        for player in (0..self.seats).map(PlayerId::from_seat) {
            let held = self.held.input_mut(player);
            if is_present(player, world, input) {
                let row = input.input_mut(player);
                row.copy_from_slice(held);
                for kind in game.input_types() {
                    kind.sanitize(player, &mut row[kind.range()]).map_err(|error| {
                        let cause = format_args!("SanitizeInput failed: {error}");
                        Finding::new(Run::Straight, world.tick() + 1, cause)
                    })?;
                }
            }
            let presses = game.input_schema().leaves().iter().filter(|it| it.kind == Scalar::Press);
            presses.for_each(|press| press.write(held, 0));
        }
        Ok(())
    }
}

/// After the joins and leaves that `input` has so far.
fn is_present(player: PlayerId, world: &Snapshot, input: &TickInput) -> bool {
    input.joins().any(|join| join.player == player)
        || world.has_player(player) && input.leaves().all(|other| other != player)
}

fn set_field(held: &mut TickInput, player: PlayerId, bytes: &mut Bytes, world: &Snapshot) {
    let leaves = world.game().input_schema().leaves();
    if let Some(leaf) = leaves.get(bytes.below(leaves.len())) {
        leaf.write(held.input_mut(player), bytes.value(leaf.kind, world));
    }
}
