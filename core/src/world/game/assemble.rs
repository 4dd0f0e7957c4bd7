//! Checks the pieces of a game and lays them out.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::repeat;

use super::behaviour::Callback;
use super::builder::GameBuilder;
use super::command::check_commands;
use super::definition::{BehaviourSlot, Game, GameDefinition, PrefabType, callback_bit};
use super::error::GameError;
use super::fingerprint::Fingerprint;
use super::input::InputType;
use super::parts::{HEADER_LABEL, Parts};
use super::placements::resolve;
use super::prefab::{Prefab, Source};
use super::record_builder::RecordBuilder;
use super::records::ObjectHeader;
use super::rewind::{MAX_REWIND_US, RewindMode, VIEW_LAG_LABEL, ViewLag, rewind_modes};
use crate::collision::Level;
use crate::math::Fx;
use crate::schema::{
    AlignedBytes, InputId, ObjectId, PlainState, PrefabId, RecordLayout, Schema, mix,
};

pub(super) const MAX_TICK_RATE: u32 = 1000;
pub(super) const MAX_STATE_BYTES: u32 = 512 << 20;
/// Leaves room for several inputs in a packet.
pub(super) const MAX_INPUT_BYTES: usize = 512;
const MAX_PREFABS: usize = 1 << 16;

pub(crate) fn assemble(builder: &GameBuilder) -> Result<Game, GameError> {
    check_settings(builder)?;
    check_names(builder)?;
    check_commands(&builder.commands)?;
    let (input_types, input_schema) = lay_out_inputs(builder)?;
    let modes = if builder.rewind_us() > 0 { rewind_modes(&builder.prefabs) } else { Vec::new() };
    let prefabs = builder.prefabs.iter().zip(modes.into_iter().chain(repeat(RewindMode::Off)));
    let prefabs = prefabs.map(|(prefab, mode)| lay_out(prefab, builder, mode, &input_types));
    let mut prefabs = prefabs.collect::<Result<Vec<_>, _>>()?;
    prefabs.sort_by_key(|prefab| prefab.id);
    if let Some(pair) = prefabs.windows(2).find(|pair| pair[0].id == pair[1].id) {
        return Err(GameError::Duplicate { kind: "prefabs", name: pair[0].name().into() });
    }
    let (levels, placements) = match builder.levels.as_slice() {
        [] => resolve(&[Level::empty()], &prefabs)?,
        levels => resolve(levels, &prefabs)?,
    };

    let definition = GameDefinition {
        tick_rate: builder.tick_rate,
        delta: Fx::from_ratio(1, builder.tick_rate as i32),
        build_id: builder.build_id.clone(),
        max_state_bytes: builder.max_state_bytes as usize,
        max_record_bytes: max_record_bytes(&prefabs, builder.max_state_bytes)?,
        neutral_input: AlignedBytes::zeroed(input_schema.size()),
        view_lag: (builder.rewind_us() > 0)
            .then(|| input_schema.size() - size_of::<ViewLag>()..input_schema.size()),
        max_rewind_us: builder.rewind_us(),
        input_types,
        input_schema,
        behaviours: builder.behaviours.clone(),
        events: builder.events.clone(),
        commands: builder.commands.clone(),
        signals: builder.signals.clone(),
        has_physics: builder.has_physics,
        has_conveyors: prefabs.iter().any(|prefab| prefab.parts.conveyor.is_some())
            || builder.levels.iter().any(|level| level.0.has_conveyors),
        has_triggers: prefabs.iter().any(|prefab| prefab.parts.trigger.is_some()),
        has_visiting_colliders: (prefabs.iter())
            .any(|prefab| prefab.parts.body.is_some() || prefab.parts.is_detected),
        prefabs,
        levels,
        placements,
        rules: builder.rules.clone(),
        resources: builder.resources.clone(),
        migrations: builder.migrations.clone(),
        fingerprint: Fingerprint::blank(),
        layout_hash: 0,
    };
    Ok(finish(definition))
}

fn finish(mut definition: GameDefinition) -> Game {
    definition.fingerprint = Fingerprint::of(&definition, &definition.build_id);
    definition.layout_hash = layout_hash(&definition);
    Game(Arc::new(definition))
}

impl Game {
    /// The same code with other numbers and levels. `prefabs` is in order of id.
    pub(crate) fn with_contents(
        &self,
        tick_rate: u32,
        prefabs: Vec<PrefabType>,
        levels: &[Level],
    ) -> Result<Self, GameError> {
        let (levels, placements) = resolve(levels, &prefabs)?;
        let delta = Fx::from_ratio(1, tick_rate as i32);
        Ok(finish(GameDefinition {
            tick_rate,
            delta,
            prefabs,
            levels,
            placements,
            ..(*self.0).clone()
        }))
    }
}

impl PrefabType {
    /// With no parts and no behaviours.
    pub(crate) fn empty(name: &str) -> Self {
        lay_out(&Prefab::new(name), &GameBuilder::new(), RewindMode::Off, &[])
            .expect("it has nothing to refuse")
    }
}

fn require(holds: bool, what: &str, range: &'static str) -> Result<(), GameError> {
    if holds { Ok(()) } else { Err(GameError::OutOfRange { what: what.into(), range }) }
}

fn check_settings(builder: &GameBuilder) -> Result<(), GameError> {
    require((1..=MAX_TICK_RATE).contains(&builder.tick_rate), "the tick rate", "from 1 to 1000")?;
    require(builder.max_state_bytes <= MAX_STATE_BYTES, "max_state_bytes", "at most 512 MiB")?;
    require(builder.prefabs.len() <= MAX_PREFABS, "the number of prefabs", "at most 65536")?;
    let is_modest = builder.gravity.to_array().iter().all(|it| it.abs() <= Fx::from_int(10_000));
    require(is_modest, "gravity", "from -10000 to 10000 on each axis")?;
    if let Some(duration_us) = builder.max_rewind_us {
        require(duration_us <= MAX_REWIND_US, "max_rewind_us", "at most 2000000")?;
        let range = "left unset, since no prefab has hitboxes or a rewind mode";
        require(builder.wants_rewind || duration_us == 0, "max_rewind_us", range)?;
    }
    for event in &builder.events {
        let what = format!("the tolerance of event type `{}`", event.schema.name());
        require(event.tolerance >= Fx::ZERO, &what, "0 or more")?;
    }
    for behaviour in &builder.behaviours {
        if behaviour.input.is_some_and(|input| input.index() >= builder.inputs.len()) {
            let cause = "its INPUT type is not registered with this game".into();
            return Err(GameError::Behaviour { name: behaviour.name.clone(), cause });
        }
    }
    Ok(())
}

fn check_names(builder: &GameBuilder) -> Result<(), GameError> {
    let unique = |kind, mut names: Vec<&str>| {
        names.sort_unstable();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(GameError::Duplicate { kind, name: pair[0].into() }),
            None => Ok(()),
        }
    };
    unique("behaviours", builder.behaviours.iter().map(|kind| kind.name.as_str()).collect())?;
    unique("INPUT types", builder.inputs.iter().map(|kind| kind.schema.name()).collect())?;
    unique("signal types", builder.signals.iter().map(|kind| kind.schema.name()).collect())?;
    unique("event types", builder.events.iter().map(|kind| kind.schema.name()).collect())
}

fn lay_out_inputs(builder: &GameBuilder) -> Result<(Vec<InputType>, Schema), GameError> {
    let mut record = RecordLayout::default();
    let mut types = Vec::new();
    for input in &builder.inputs {
        let name = input.schema.name();
        // A tick's input is sent as the bits that changed, and is guessed when it is late.
        if let Some((offset, _)) = input.schema.collections().next() {
            let field =
                input.schema.path_at(name, &AlignedBytes::zeroed(input.schema.size()), offset);
            return Err(GameError::CollectionInInput(field));
        }
        let ticks = input.settings.extrapolation_ticks(builder.tick_rate);
        require(ticks.is_some(), &format!("the repeat factor of `{name}`"), "from 0 to 60")?;
        types.push(InputType {
            id: InputId::from_index(types.len() as u32),
            rust_type: input.rust_type,
            schema: input.schema.clone(),
            range: record.push(name, &input.schema),
            extrapolation_ticks: ticks.unwrap_or(0),
            callbacks: input.callbacks.clone(),
        });
    }
    let packed: usize = types.iter().map(|kind| kind.schema.packed_size()).sum();
    require(packed <= MAX_INPUT_BYTES, "all INPUT types together", "at most 512 bytes")?;
    if builder.rewind_us() > 0 {
        let fits = packed + size_of::<ViewLag>() <= MAX_INPUT_BYTES;
        require(fits, "all INPUT types together", "at most 496 bytes in a game that rewinds")?;
        record.push(VIEW_LAG_LABEL, &ViewLag::schema());
    }
    Ok((types, record.finish("Input")))
}

fn lay_out(
    prefab: &Prefab,
    builder: &GameBuilder,
    rewind: RewindMode,
    inputs: &[InputType],
) -> Result<PrefabType, GameError> {
    let refuse = |cause: String| GameError::Prefab { name: prefab.name.clone(), cause };
    let (mut record, mut config) = (RecordBuilder::default(), RecordBuilder::default());
    record.push(HEADER_LABEL, &ObjectHeader::schema(), bytemuck::bytes_of(&ObjectHeader::blank()));
    let parts = Parts::lay_out(prefab, builder, rewind, &mut record).map_err(refuse)?;

    let mut slots: Vec<BehaviourSlot> = Vec::new();
    for attached in &prefab.behaviours {
        let known = match attached.source {
            Source::Raw(id) => builder.behaviours.get(id.index()).map(|kind| (id, kind)),
            Source::Rust(_) => None,
        };
        let (id, kind) = known.ok_or_else(|| {
            refuse("one of its behaviours is not registered with this game".into())
        })?;
        let name = &kind.name;
        if slots.iter().any(|slot| slot.behaviour == id) {
            return Err(refuse(format!("it has the behaviour `{name}` twice")));
        }
        for (what, given, schema) in
            [("STATE", &attached.state, &kind.state), ("CONFIG", &attached.config, &kind.config)]
        {
            let (length, size) = (given.len(), schema.size());
            if length != size {
                let cause =
                    format!("the {what} of `{name}` has {size} bytes, and {length} were given");
                return Err(refuse(cause));
            }
            let checked = schema.validate(name, &mut given.clone());
            checked.map_err(|error| refuse(format!("in its {what}, {error}")))?;
        }
        slots.push(BehaviourSlot {
            behaviour: id,
            rust_type: kind.rust_type,
            state: record.push(name, &kind.state, &attached.state),
            config: config.push(name, &kind.config, &attached.config),
            input: kind.input.map_or(0..0, |input| inputs[input.index()].range()),
            callbacks: kind.callbacks.clone(),
            handled: (CALLBACKS.into_iter().filter(|&callback| kind.callbacks.handles(callback)))
                .map(callback_bit)
                .sum(),
        });
    }
    Ok(PrefabType {
        id: PrefabId::named(&prefab.name),
        schema: record.layout.finish(&prefab.name),
        record: record.bytes,
        config_schema: config.layout.finish(&prefab.name),
        config: config.bytes,
        slots: slots.into(),
        parts,
    })
}

const CALLBACKS: [Callback; 9] = [
    Callback::Create,
    Callback::Simulate,
    Callback::LateSimulate,
    Callback::TriggerEnter(ObjectId::NONE),
    Callback::TriggerExit(ObjectId::NONE),
    Callback::Delete,
    Callback::ContactEnter,
    Callback::ContactExit,
    Callback::JointBreak,
];

/// A world full of the prefab with the most padding.
fn max_record_bytes(prefabs: &[PrefabType], limit: u32) -> Result<usize, GameError> {
    let full = |prefab: &PrefabType| {
        (u64::from(limit) * prefab.record.len() as u64).div_ceil(prefab.stored_bytes() as u64)
    };
    let most = prefabs.iter().map(full).max().unwrap_or(0);
    // Offsets are kept in 32 bits.
    require(most < 1 << 31, "max_state_bytes with the structs' padding added", "under 2 GiB")?;
    Ok(most as usize)
}

fn layout_hash(game: &GameDefinition) -> u64 {
    let schemas = game.prefabs.iter().map(|prefab| &prefab.schema).chain([&game.input_schema]);
    let offsets = schemas.map(Schema::layout_hash);
    let slots = game.prefabs.iter().flat_map(|prefab| &prefab.slots);
    let ids = slots.map(|slot| slot.behaviour.index() as u64);
    let stored = game.fingerprint.stored_state();
    let sizes = [game.behaviours.len(), game.max_state_bytes].map(|size| size as u64);
    offsets.chain(ids).chain(stored).chain(sizes).fold(0, mix)
}
