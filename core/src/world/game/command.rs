//! Typed commands: structs that a player sends, each type with its own handler.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};
use core::marker::PhantomData;

use super::builder::GameBuilder;
use super::definition::Game;
use super::error::{GameError, Outcome, SimError, check_size};
use crate::schema::{AlignedBytes, CommandKind, Data, PlayerId, PrefabId, Schema, bytes_of};
use crate::world::limits::MAX_TYPED_COMMAND_BYTES;
use crate::world::sim::Sim;

/// Something that a player asks for now and then, such as a purchase or a change of team.
///
/// [`GameBuilder::command`] adds the type, and [`Session::send`](crate::session::Session::send)
/// sends a value. It arrives once and in order, and is not predicted.
#[doc(alias("RPC", "DeterministicCommand"))]
pub trait Command: Data {
    /// Runs on every machine, before the tick's `simulate`. The value is well formed, but its
    /// numbers and ids are whatever `player` chose: check them. `player` is
    /// [`PlayerId::AUTHORITY`] for a command that the authority has sealed as its own.
    fn execute(&self, player: PlayerId, sim: &mut Sim) -> Outcome;
}

/// The handler of a command type that is known only by its schema.
pub trait RawCommand: Send + Sync + 'static {
    /// See [`Command::execute`]. `command` is its struct, starting on a multiple of 8 bytes.
    fn execute(&self, command: &[u8], player: PlayerId, sim: &mut Sim) -> Outcome;
}

struct TypedCommand<C>(PhantomData<C>);

impl<C: Command> RawCommand for TypedCommand<C> {
    fn execute(&self, command: &[u8], player: PlayerId, sim: &mut Sim) -> Outcome {
        C::read(command).execute(player, sim)
    }
}

/// Names a command's type in packets and replays. It is a hash of the type's name, so a patch may
/// add types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CommandTag(pub(crate) u32);

impl CommandTag {
    /// Bytes for [`Rules::on_command`](super::Rules::on_command).
    pub(crate) const BYTES: Self = Self(0);

    /// Never [`BYTES`](Self::BYTES), since a prefab's id is odd.
    pub(crate) fn named(name: &str) -> Self {
        Self(PrefabId::named(name).raw() as u32)
    }
}

/// A command, typed or of bytes, on its way to a tick.
#[derive(Clone, Debug)]
pub(crate) struct PackedCommand {
    pub(crate) tag: CommandTag,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Clone)]
pub(crate) struct CommandType {
    rust_type: Option<TypeId>,
    pub(crate) tag: CommandTag,
    pub(crate) schema: Schema,
    pub(crate) handler: Arc<dyn RawCommand>,
}

impl CommandType {
    /// Sets `value` to the struct that `packed` is. Any bytes are safe.
    pub(crate) fn unpack(&self, packed: &[u8], value: &mut AlignedBytes) -> Outcome {
        value.resize(self.schema.size());
        Ok(self.schema.try_unpack(self.schema.name(), packed, value)?)
    }
}

impl GameBuilder {
    /// Adds a type of command. Its fields, with each collection full, may take 4,096 bytes.
    pub fn command<C: Command>(&mut self) -> &mut Self {
        let rust_type = Some(TypeId::of::<C>());
        if self.commands.iter().all(|known| known.rust_type != rust_type) {
            let kind = self.raw_command(C::schema(), TypedCommand::<C>(PhantomData));
            self.commands[kind.index()].rust_type = rust_type;
        }
        self
    }

    /// Adds a type of command by its schema, whose name becomes the type's.
    pub fn raw_command(&mut self, schema: Schema, handler: impl RawCommand) -> CommandKind {
        let (tag, handler) = (CommandTag::named(schema.name()), Arc::new(handler));
        self.commands.push(CommandType { rust_type: None, tag, schema, handler });
        CommandKind::from_index(self.commands.len() as u32 - 1)
    }
}

pub(super) fn check_commands(commands: &[CommandType]) -> Result<(), GameError> {
    for (index, CommandType { tag, schema, .. }) in commands.iter().enumerate() {
        if commands[..index].iter().any(|earlier| earlier.tag == *tag) {
            return Err(GameError::Duplicate { kind: "command types", name: schema.name().into() });
        }
        if schema.packed_size() > MAX_TYPED_COMMAND_BYTES {
            let (name, size) = (schema.name(), schema.packed_size());
            let what = alloc::format!("command type `{name}`, which can take {size} bytes,");
            return Err(GameError::OutOfRange { what, range: "at most 4096 bytes" });
        }
    }
    Ok(())
}

impl Game {
    pub(crate) fn command_types(&self) -> &[CommandType] {
        &self.0.commands
    }

    pub(crate) fn command_index(&self, tag: CommandTag) -> Option<usize> {
        self.0.commands.iter().position(|known| known.tag == tag)
    }

    /// Whether a typed command is one that an honest machine could have sent.
    pub(crate) fn is_well_formed(&self, tag: CommandTag, packed: &[u8]) -> bool {
        let kind = self.command_index(tag).map(|index| &self.0.commands[index]);
        kind.is_some_and(|kind| kind.schema.unpacked(packed).is_ok())
    }

    pub(crate) fn command_kind<C: Command>(&self) -> Result<CommandKind, SimError> {
        let index = self.0.commands.iter().position(|it| it.rust_type == Some(TypeId::of::<C>()));
        let index = index.ok_or(SimError::UnregisteredCommand(type_name::<C>()))?;
        Ok(CommandKind::from_index(index as u32))
    }

    pub(crate) fn pack_command<C: Command>(&self, command: &C) -> Result<PackedCommand, SimError> {
        self.pack_raw_command(self.command_kind::<C>()?, &bytes_of(command))
    }

    pub(crate) fn pack_raw_command(
        &self,
        kind: CommandKind,
        command: &[u8],
    ) -> Result<PackedCommand, SimError> {
        let known = self.0.commands.get(kind.index());
        let CommandType { tag, schema, .. } =
            known.ok_or(SimError::UnregisteredCommand("with that id"))?;
        check_size(schema, command)?;
        let (mut value, mut bytes) = (command.to_vec(), Vec::new());
        schema.validate(schema.name(), &mut value)?;
        schema.pack(&value, &mut bytes);
        Ok(PackedCommand { tag: *tag, bytes })
    }
}
