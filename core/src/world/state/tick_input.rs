//! Everything from outside that one tick depends on.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::roster::OwnerKey;
use crate::math::Fx;
use crate::schema::{AlignedBytes, CommandKind, MAX_PLAYERS, PlayerId};
use crate::world::game::{Command, CommandTag, Game, Input, Outcome, ViewLag};

/// The inputs of one tick: each player's input, and who joins, leaves or sends a command.
///
/// A player's input is one record, which holds a value of every INPUT type at that type's
/// [`range`](crate::world::InputType::range). All zeros is neutral. The tick ignores the join of a player
/// who is present, and the leave, command or input of one who is not.
#[doc(alias("confirmed input", "FrameInput"))]
pub struct TickInput {
    game: Game,
    /// Nobody's, and then each seat's up to the highest that has been written.
    records: AlignedBytes,
    stand_ins: u64,
    messages: Vec<Message>,
    payloads: Vec<u8>,
    /// For the roster: who owns the seats that people take in this tick. `==` ignores it.
    owners: Vec<(PlayerId, OwnerKey)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    kind: MessageKind,
    player: PlayerId,
    payload: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MessageKind {
    Leave,
    Join { is_bot: bool },
    Replace { is_bot: bool },
    Command(CommandTag),
}

/// A player's arrival, in a new seat or in another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Join<'a> {
    /// Who arrives.
    pub player: PlayerId,
    /// Whether the authority supplies the player's input.
    pub is_bot: bool,
    /// What the player sent with the request.
    pub payload: &'a [u8],
}

impl TickInput {
    /// Neutral input for everybody, and no messages.
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            records: AlignedBytes::default(),
            stand_ins: 0,
            messages: Vec::new(),
            payloads: Vec::new(),
            owners: Vec::new(),
        }
    }

    /// Makes it as new, and keeps its memory.
    pub fn clear(&mut self) {
        self.records.resize(0);
        self.stand_ins = 0;
        self.messages.clear();
        self.payloads.clear();
        self.owners.clear();
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    #[inline]
    fn range(&self, row: usize) -> Range<usize> {
        let size = self.game.0.neutral_input.len();
        row * size..(row + 1) * size
    }

    /// A player's record.
    #[inline]
    pub fn input(&self, player: PlayerId) -> &[u8] {
        let record = player.seat().and_then(|seat| self.records.get(self.range(seat + 1)));
        record.unwrap_or(&self.game.0.neutral_input)
    }

    /// A player's record, to write. What is written for nobody is never read.
    pub fn input_mut(&mut self, player: PlayerId) -> &mut [u8] {
        let range = self.range(player.seat().map_or(0, |seat| seat + 1));
        if self.records.len() < range.end {
            self.records.resize(range.end);
        }
        &mut self.records[range]
    }

    /// A player's value of one INPUT type. Blank if the game does not use the type.
    pub fn get<I: Input>(&self, player: PlayerId) -> I {
        let kind = self.game.input_type::<I>();
        kind.map_or_else(I::blank, |kind| I::read(&self.input(player)[kind.range()]))
    }

    /// Sets a player's value of one INPUT type. Does nothing if the game does not use the type.
    pub fn set<I: Input>(&mut self, player: PlayerId, input: &I) {
        if let Some(range) = self.game.input_type::<I>().map(|kind| kind.range()) {
            input.write(&mut self.input_mut(player)[range]);
        }
    }

    /// Says what a player's view was drawing, for [rewound queries](crate::world::Sim::rewind): how
    /// many ticks before the end of this one it drew its predicted objects, and its verified ones.
    /// Both are zero until set, and are kept to 1/256 of a tick. A session sets them by itself.
    /// Does nothing in a game that does not rewind.
    pub fn set_view_lag(&mut self, player: PlayerId, predicted_ticks: Fx, verified_ticks: Fx) {
        let lag = ViewLag::from_ticks(predicted_ticks, verified_ticks);
        self.game.clone().set_view_lag(self.input_mut(player), lag);
    }

    /// Whether a player's input is extrapolated. The simulation cannot see this, and `==` ignores it.
    #[doc(alias = "is_extrapolated")]
    pub fn is_stand_in(&self, player: PlayerId) -> bool {
        self.stand_ins & player.bit() != 0
    }

    /// Marks a player's input as extrapolated, or as real.
    pub(crate) fn set_stand_in(&mut self, player: PlayerId, is_stand_in: bool) {
        self.stand_ins &= !player.bit();
        if is_stand_in {
            self.stand_ins |= player.bit();
        }
    }

    /// Adds a player's arrival.
    pub fn join(&mut self, player: PlayerId, is_bot: bool, payload: &[u8]) {
        self.push(MessageKind::Join { is_bot }, player, payload);
    }

    /// Hands a present player's seat to another person or to a bot, with its id and its objects.
    pub fn replace(&mut self, player: PlayerId, is_bot: bool, payload: &[u8]) {
        self.push(MessageKind::Replace { is_bot }, player, payload);
    }

    /// Says who owns the seat of a join or a replacement.
    pub(crate) fn set_owner(&mut self, player: PlayerId, owner: OwnerKey) {
        self.owners.retain(|&(other, _)| other != player);
        self.owners.push((player, owner));
    }

    pub(crate) fn owners(&self) -> &[(PlayerId, OwnerKey)] {
        &self.owners
    }

    pub(crate) fn owner(&self, player: PlayerId) -> Option<OwnerKey> {
        self.owners.iter().find(|&&(other, _)| other == player).map(|&(_, key)| key)
    }

    /// Adds a player's departure. Leaves come before joins, so a seat can change hands in one tick.
    pub fn leave(&mut self, player: PlayerId) {
        self.push(MessageKind::Leave, player, &[]);
    }

    /// Adds a command from a player, as bytes for [`Rules::on_command`](crate::world::Rules::on_command).
    pub fn command(&mut self, player: PlayerId, command: &[u8]) {
        self.tagged_command(player, CommandTag::BYTES, command);
    }

    /// Adds a typed command from a player. Fails if the game lacks the type.
    pub fn send<C: Command>(&mut self, player: PlayerId, command: &C) -> Outcome {
        let packed = self.game.pack_command(command)?;
        self.tagged_command(player, packed.tag, &packed.bytes);
        Ok(())
    }

    /// [`send`](Self::send), by the type's id.
    pub fn send_raw(&mut self, player: PlayerId, kind: CommandKind, command: &[u8]) -> Outcome {
        let packed = self.game.pack_raw_command(kind, command)?;
        self.tagged_command(player, packed.tag, &packed.bytes);
        Ok(())
    }

    pub(crate) fn tagged_command(&mut self, player: PlayerId, tag: CommandTag, bytes: &[u8]) {
        self.push(MessageKind::Command(tag), player, bytes);
    }

    fn push(&mut self, kind: MessageKind, player: PlayerId, payload: &[u8]) {
        let start = self.payloads.len();
        self.payloads.extend_from_slice(payload);
        self.messages.push(Message { kind, player, payload: start..self.payloads.len() });
    }

    /// Whether there is any join, leave or command.
    pub(crate) fn has_messages(&self) -> bool {
        !self.messages.is_empty()
    }

    pub(crate) fn message_count(&self) -> usize {
        self.messages.len()
    }

    /// The leaves, in the order added.
    pub fn leaves(&self) -> impl Iterator<Item = PlayerId> {
        let leaves = self.messages.iter().filter(|message| message.kind == MessageKind::Leave);
        leaves.map(|message| message.player)
    }

    /// The joins, in the order added.
    pub fn joins(&self) -> impl Iterator<Item = Join<'_>> {
        self.messages.iter().filter_map(|message| match message.kind {
            MessageKind::Join { is_bot } => {
                Some(Join { player: message.player, is_bot, payload: self.payload(message) })
            }
            _ => None,
        })
    }

    /// The replacements, in the order added.
    pub fn replacements(&self) -> impl Iterator<Item = Join<'_>> {
        self.messages.iter().filter_map(|message| match message.kind {
            MessageKind::Replace { is_bot } => {
                Some(Join { player: message.player, is_bot, payload: self.payload(message) })
            }
            _ => None,
        })
    }

    /// The byte commands, in the order added.
    pub fn commands(&self) -> impl Iterator<Item = (PlayerId, &[u8])> {
        let commands = self.all_commands().filter(|&(_, tag, _)| tag == CommandTag::BYTES);
        commands.map(|(player, _, bytes)| (player, bytes))
    }

    /// The commands of type `C`, in the order added.
    pub fn sent<C: Command>(&self) -> impl Iterator<Item = (PlayerId, C)> {
        let kind = self.game.command_kind::<C>().ok().map(|it| &self.game.0.commands[it.index()]);
        self.all_commands().filter_map(move |(player, tag, packed)| {
            let value = kind.filter(|kind| kind.tag == tag)?.schema.unpacked(packed).ok()?;
            Some((player, C::read(&value)))
        })
    }

    pub(crate) fn all_commands(&self) -> impl Iterator<Item = (PlayerId, CommandTag, &[u8])> {
        self.messages.iter().filter_map(|message| match message.kind {
            MessageKind::Command(tag) => Some((message.player, tag, self.payload(message))),
            _ => None,
        })
    }

    fn payload(&self, message: &Message) -> &[u8] {
        &self.payloads[message.payload.clone()]
    }
}

impl Clone for TickInput {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.game);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.game.clone_from(&source.game);
        self.records.clone_from(&source.records);
        self.stand_ins = source.stand_ins;
        self.messages.clone_from(&source.messages);
        self.payloads.clone_from(&source.payloads);
        self.owners.clone_from(&source.owners);
    }
}

impl PartialEq for TickInput {
    fn eq(&self, other: &Self) -> bool {
        let seats = self.range(0).end..;
        let ours = self.records.get(seats.clone()).unwrap_or_default();
        let theirs = other.records.get(seats).unwrap_or_default();
        let shared = ours.len().min(theirs.len());
        ours[..shared] == theirs[..shared]
            && ours[shared..].iter().chain(&theirs[shared..]).all(|&byte| byte == 0)
            && self.leaves().eq(other.leaves())
            && self.joins().eq(other.joins())
            && self.replacements().eq(other.replacements())
            && self.all_commands().eq(other.all_commands())
    }
}

impl Eq for TickInput {}

impl fmt::Debug for TickInput {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let records = (0..MAX_PLAYERS).map(PlayerId::from_seat).map(|id| (id, self.input(id)));
        let active: Vec<_> = records.filter(|(_, bytes)| bytes.iter().any(|&b| b != 0)).collect();
        (formatter.debug_struct("TickInput"))
            .field("inputs", &active)
            .field("messages", &self.messages)
            .field("payloads", &self.payloads)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::GameBuilder;

    #[test]
    fn a_guess_is_copied_but_not_compared() {
        let (game, player) = (GameBuilder::new().build().unwrap(), PlayerId::from_seat(0));
        let (mut first, mut second) = (TickInput::new(&game), TickInput::new(&game));
        first.set_stand_in(player, true);
        assert!(first == second && !second.is_stand_in(player));
        second.clone_from(&first);
        assert!(second.is_stand_in(player));
    }
}
