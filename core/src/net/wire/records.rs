//! The kinds of item in the two tick streams. A reader skips those that it does not know.

/// From the authority. The first two belong to the `TICK` that follows them.
pub(crate) mod down {
    /// Joins, leaves and commands.
    pub(crate) const MESSAGES: u8 = 0;
    /// The hash of the world after the tick.
    pub(crate) const HASH: u8 = 1;
    /// Everyone's input.
    pub(crate) const TICK: u8 = 2;
    /// There are no more ticks; holds the final hash.
    pub(crate) const END: u8 = 3;
    /// Changes to the directory of a host that migrates.
    pub(crate) const DIRECTORY: u8 = 8;
}

/// From a client. A player is named by its seat, and the authority takes nothing for a seat that
/// is not the client's.
pub(crate) mod up {
    /// The input of each of the client's players for the next tick.
    pub(crate) const INPUT: u8 = 0;
    /// Which tick the next `INPUT` is for.
    pub(crate) const SEEK: u8 = 1;
    /// A player and a command's bytes.
    pub(crate) const COMMAND: u8 = 2;
    /// The client has the world, and its players can join.
    pub(crate) const READY: u8 = 3;
    /// The hash of this tick differed: send a snapshot.
    pub(crate) const REPAIR: u8 = 4;
    /// The client has verified the final tick.
    pub(crate) const DONE: u8 = 5;
    /// The client cannot catch up: send the present world.
    pub(crate) const SKIP: u8 = 6;
    /// A player, the tag of a command's type, and its packed fields.
    pub(crate) const TYPED_COMMAND: u8 = 7;
    /// Where the other clients can dial this one; empty for where the host sees it.
    pub(crate) const ADDRESS: u8 = 8;
    /// The players that each `INPUT` holds from now on. At first they are those of the welcome.
    pub(crate) const PLAYERS: u8 = 12;
    /// A payload and credentials: asks for one more player. The answer comes in the bulk stream.
    pub(crate) const ADD_PLAYER: u8 = 13;
    /// A player who leaves while the client stays.
    pub(crate) const REMOVE_PLAYER: u8 = 14;
}
