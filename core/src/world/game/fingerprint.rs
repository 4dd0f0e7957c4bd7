//! A summary of a game that is small enough for a handshake and can still name what differs.
//!
//! ```text
//! revision:u32  tick rate:u32  hash:u64 of each kind  then for each kind: count:u16  item:u32...
//! ```
//!
//! A kind whose items do not fit has a count of 0xFFFF, and can be named only as a whole.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::definition::GameDefinition;
use crate::file::put;
use crate::schema::{Schema, mix};
use crate::world::SIMULATION_REVISION;
use crate::world::format_1::game_hashes;

const LEFT_OUT: u16 = u16::MAX;

/// In the order of comparison: causes before their effects.
#[derive(Clone, Copy)]
enum Kind {
    Input,
    Behaviour,
    /// With commands and signals.
    Event,
    Prefab,
    Config,
    Level,
    Setting,
}

const KINDS: usize = 7;
const PLURALS: [&str; KINDS] = [
    "INPUT types",
    "behaviours",
    "event, command or signal types",
    "prefabs",
    "CONFIG values",
    "levels",
    "build ids or limits",
];

#[derive(Clone, Debug, PartialEq, Eq)]
struct Item {
    /// Such as "prefab `door`".
    label: String,
    hash: u64,
}

/// What must match for two machines to simulate alike: the simulation's revision, the tick rate,
/// schemas, prefabs, CONFIG, levels and the build id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    tick_rate: u32,
    items: [Vec<Item>; KINDS],
    /// Of what a stored snapshot depends on: the prefabs' records, and the levels.
    stored_state: [u64; 2],
}

fn packed_hash(schema: &Schema, bytes: &[u8]) -> u64 {
    let mut packed = Vec::new();
    schema.pack(bytes, &mut packed);
    xxh3_64(&packed)
}

impl Fingerprint {
    /// The least that [`to_bytes`](Self::to_bytes) writes.
    pub(super) const MIN_BYTES: usize = 8 + KINDS * 10;

    pub(crate) fn blank() -> Self {
        Self { tick_rate: 0, items: Default::default(), stored_state: [0; 2] }
    }

    pub(crate) fn of(game: &GameDefinition, build_id: &str) -> Self {
        let stored_state = game_hashes(
            game.prefabs.iter().map(|prefab| (prefab.id, &prefab.schema)),
            game.levels.iter().map(|level| level.level.hash()),
        );
        let mut print = Self { tick_rate: game.tick_rate, stored_state, ..Self::blank() };
        for input in &game.input_types {
            // The index counts, since it decides the order on the wire.
            let parts =
                [input.id.index() as u64, input.schema.hash(), input.extrapolation_ticks.into()];
            print.add(Kind::Input, format!("INPUT type `{}`", input.schema.name()), &parts);
        }
        for behaviour in &game.behaviours {
            let input = behaviour.input.map_or(0, |input| input.index() as u64 + 1);
            let parts = [behaviour.state.hash(), behaviour.config.hash(), input];
            let label = format!("the schema of behaviour `{}`", behaviour.name);
            print.add(Kind::Behaviour, label, &parts);
        }
        for event in &game.events {
            let label = format!("event type `{}`", event.schema.name());
            print.add(Kind::Event, label, &[event.schema.hash()]);
        }
        for command in &game.commands {
            let label = format!("command type `{}`", command.schema.name());
            print.add(Kind::Event, label, &[command.schema.hash()]);
        }
        for signal in &game.signals {
            let names = signal.listeners.iter().map(|(it, _)| &game.behaviours[it.index()].name);
            let listeners = names.fold(0, |sum, name| xxh3_64(name.as_bytes()).wrapping_add(sum));
            let label = format!("signal type `{}`, or what listens for it,", signal.schema.name());
            print.add(Kind::Event, label, &[signal.schema.hash(), listeners]);
        }
        for prefab in &game.prefabs {
            let (name, schema) = (prefab.name(), &prefab.schema);
            let [collider, trigger] = prefab.parts.geometry_hashes();
            let parts = [schema.hash(), packed_hash(schema, &prefab.record), collider, trigger];
            print.add(Kind::Prefab, format!("prefab `{name}`"), &parts);
            let config = packed_hash(&prefab.config_schema, &prefab.config);
            print.add(Kind::Config, format!("the CONFIG of prefab `{name}`"), &[config]);
        }
        for (index, level) in game.levels.iter().enumerate() {
            print.add(Kind::Level, format!("level {index}"), &[level.level.hash()]);
        }
        print.add(Kind::Setting, format!("the build id `{build_id}`"), &[]);
        print.add(Kind::Setting, "max_state_bytes".into(), &[game.max_state_bytes as u64]);
        if game.max_rewind_us > 0 {
            print.add(Kind::Setting, "max_rewind_us".into(), &[game.max_rewind_us.into()]);
        }
        print
    }

    fn add(&mut self, kind: Kind, label: String, parts: &[u64]) {
        // The wording of labels is thereby part of the protocol.
        let hash = parts.iter().copied().fold(xxh3_64(label.as_bytes()), mix);
        self.items[kind as usize].push(Item { label, hash });
    }

    /// A sum, so that the order of registration does not matter.
    fn kind_hash(&self, kind: usize) -> u64 {
        self.items[kind].iter().fold(0, |sum, item| sum.wrapping_add(item.hash))
    }

    pub(crate) fn stored_state(&self) -> [u64; 2] {
        self.stored_state
    }

    /// One number for all of it.
    pub(crate) fn hash(&self) -> u64 {
        let start = mix(SIMULATION_REVISION.into(), self.tick_rate.into());
        (0..KINDS).map(|kind| self.kind_hash(kind)).fold(start, mix)
    }

    /// What to send to another machine: [`MIN_BYTES`](Self::MIN_BYTES), and as much detail as
    /// fits in `max_bytes`.
    pub(crate) fn to_bytes(&self, max_bytes: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        put(&mut bytes, [SIMULATION_REVISION, self.tick_rate]);
        (0..KINDS).for_each(|kind| put(&mut bytes, self.kind_hash(kind)));

        // The shortest lists get room first, so that a thousand prefabs do not crowd out the rest.
        let mut by_length: [usize; KINDS] = core::array::from_fn(|kind| kind);
        by_length.sort_by_key(|&kind| self.items[kind].len());
        let mut room =
            (max_bytes.saturating_sub(Self::MIN_BYTES) / 4).min(usize::from(LEFT_OUT) - 1);
        let mut counts = [LEFT_OUT; KINDS];
        for kind in by_length {
            if let Some(left) = room.checked_sub(self.items[kind].len()) {
                (room, counts[kind]) = (left, self.items[kind].len() as u16);
            }
        }
        for (items, count) in self.items.iter().zip(counts) {
            put(&mut bytes, count);
            if count != LEFT_OUT {
                items.iter().for_each(|item| put(&mut bytes, item.hash as u32));
            }
        }
        bytes
    }

    /// Compares with another machine's [`to_bytes`](Self::to_bytes), and names the first thing that
    /// differs. Any bytes are safe.
    pub(crate) fn difference(&self, theirs: &[u8]) -> Option<String> {
        self.compare(theirs).unwrap_or_else(|| Some("the game's fingerprint is cut short".into()))
    }

    /// `None` if the bytes end too soon.
    fn compare(&self, mut rest: &[u8]) -> Option<Option<String>> {
        for (what, here) in
            [("simulation revision", SIMULATION_REVISION), ("tick rate", self.tick_rate)]
        {
            let there = u32::from_le_bytes(take(&mut rest)?);
            if here != there {
                return Some(Some(format!("the {what} is {here} here and {there} there")));
            }
        }
        let hashes: [[u8; 8]; KINDS] = bytemuck::cast(take::<{ 8 * KINDS }>(&mut rest)?);
        for (kind, hash) in hashes.into_iter().enumerate() {
            let count = u16::from_le_bytes(take(&mut rest)?);
            let listed = if count == LEFT_OUT { 0 } else { usize::from(count) };
            let items = rest.split_off(..listed * 4)?;
            if u64::from_le_bytes(hash) != self.kind_hash(kind) {
                return Some(Some(self.name_item(kind, (count != LEFT_OUT).then_some(items))));
            }
        }
        Some(None)
    }

    fn name_item(&self, kind: usize, theirs: Option<&[u8]>) -> String {
        let plural = PLURALS[kind];
        let Some(theirs) = theirs else { return format!("the {plural} differ") };
        let mut theirs = theirs.as_chunks::<4>().0.to_vec();
        theirs.sort_unstable();
        let ours = &self.items[kind];
        let missing =
            |item: &&Item| theirs.binary_search(&(item.hash as u32).to_le_bytes()).is_err();
        match ours.iter().find(missing) {
            Some(item) if theirs.len() < ours.len() => {
                format!("{} differs, or is missing there", item.label)
            }
            Some(item) => format!("{} differs", item.label),
            None => format!("the {plural} differ: {} here and {} there", ours.len(), theirs.len()),
        }
    }
}

fn take<const COUNT: usize>(bytes: &mut &[u8]) -> Option<[u8; COUNT]> {
    bytes.split_off(..COUNT)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::{Level, LevelBuilder, Placement};
    use crate::math::Pose;
    use crate::world::{Behaviour, GameBuilder, Input, Prefab};

    crate::schema! {
        struct Pad { x: u8 }
        struct Door { speed: u8 }
        struct Gate;
    }

    impl Input for Pad {}

    impl Behaviour for Door {
        type State = ();
        type Input = ();
    }

    impl Behaviour for Gate {
        type State = ();
        type Input = ();
    }

    fn game(speed: u8) -> GameBuilder {
        let mut game = GameBuilder::new();
        game.prefab(Prefab::new("door").with(Door { speed }, ())).level(Level::empty());
        game
    }

    fn of(game: &GameBuilder) -> Fingerprint {
        game.build().unwrap().full_fingerprint().clone()
    }

    #[test]
    fn the_shortest_form_still_tells_games_apart() {
        let mut level = LevelBuilder::new();
        level.add_placement(Placement::new("door", Pose::IDENTITY)).unwrap();
        let ours = of(&game(1));
        for theirs in [
            of(&game(2)),
            of(game(1).tick_rate(30)),
            of(game(1).build_id("v2")),
            of(game(1).input::<Pad>()),
            of(game(1).event::<Pad>()),
            of(game(1).prefab(Prefab::new("post"))),
            of(game(1).prefab(Prefab::new("gate").with(Gate, ()))),
            of(game(1).level(level.build())),
        ] {
            assert!(ours.difference(&theirs.to_bytes(0)).is_some(), "{theirs:?}");
        }
    }

    #[test]
    fn bytes_keep_to_their_limit_and_cut_ones_never_match() {
        let ours = of(game(1).input::<Pad>().event::<Pad>());
        let bytes = ours.to_bytes(1000);
        assert_eq!(ours.difference(&bytes), None);
        for limit in 0..bytes.len() {
            assert!(ours.difference(&bytes[..limit]).is_some());
            let short = ours.to_bytes(limit);
            assert!(short.len() <= limit.max(Fingerprint::MIN_BYTES));
            assert_eq!(ours.difference(&short), None);
        }
    }
}
