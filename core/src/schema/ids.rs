//! The small values that name objects, players and the parts of a game.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// The number of seats in a world.
pub const MAX_PLAYERS: usize = 64;

/// Folds `value` into `hash`. The SplitMix64 finalizer: every input bit reaches every output bit.
pub(crate) const fn mix(hash: u64, value: u64) -> u64 {
    let mut bits = hash.rotate_left(23).wrapping_add(0x9E37_79B9_7F4A_7C15) ^ value;
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// Names an object for its whole life, on every machine. It can be kept in STATE.
///
/// It is a hash of the creator, the creator's spawn count and the prefab, so a correction that adds
/// or removes somebody else's spawn leaves it alone.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[doc(alias("Entity", "EntityId"))]
pub struct ObjectId(u64);

impl ObjectId {
    /// No object.
    pub const NONE: Self = Self(0);

    /// The id with these bits.
    pub const fn from_raw(raw: u64) -> Self {
        Self(raw)
    }

    /// The id's bits.
    pub const fn raw(self) -> u64 {
        self.0
    }

    /// In a placement's CONFIG, stands for the object at placement `index` of the same level.
    pub const fn of_placement(index: u32) -> Self {
        Self(index as u64 + 1)
    }

    /// Whether this is [`ObjectId::NONE`].
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => formatter.write_str("none"),
            raw => write!(formatter, "{raw:016x}"),
        }
    }
}

impl fmt::Debug for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ObjectId({self})")
    }
}

/// Names a player by seat. A seat is free for somebody else once its player has left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct PlayerId(u32);

impl PlayerId {
    /// Nobody.
    pub const NONE: Self = Self(0);

    /// The host or the server itself, as the sender of a command or a message. It has no seat, and
    /// no client can send as it.
    #[doc(alias("server", "host"))]
    pub const AUTHORITY: Self = Self(u32::MAX);

    /// The player in `seat`, or nobody if `seat` is [`MAX_PLAYERS`] or more.
    #[doc(alias = "from_slot")]
    pub const fn from_seat(seat: usize) -> Self {
        if seat < MAX_PLAYERS { Self(seat as u32 + 1) } else { Self::NONE }
    }

    /// The seat, counted from 0.
    #[doc(alias("slot", "player slot"))]
    pub const fn seat(self) -> Option<usize> {
        if self.0 >= 1 && self.0 <= MAX_PLAYERS as u32 { Some(self.0 as usize - 1) } else { None }
    }

    /// The id with this number: the seat plus one, or zero for nobody.
    pub const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }

    /// The seat plus one, or zero for nobody.
    pub const fn raw(self) -> u32 {
        self.0
    }

    /// Whether this is [`PlayerId::NONE`].
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }

    /// Whether a command can be from this id.
    pub(crate) const fn can_send(self) -> bool {
        self.seat().is_some() || self.0 == Self::AUTHORITY.0
    }

    /// The player's bit in a set of seats; no bit for nobody.
    pub(crate) const fn bit(self) -> u64 {
        match self.seat() {
            Some(seat) => 1 << seat,
            None => 0,
        }
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => formatter.write_str("nobody"),
            u32::MAX => formatter.write_str("the authority"),
            raw => write!(formatter, "player {raw}"),
        }
    }
}

/// Names a prefab. It is a hash of the name, so it can be a constant or be kept in CONFIG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct PrefabId(u64);

impl PrefabId {
    /// No prefab.
    pub const NONE: Self = Self(0);

    /// The id of the prefab called `name`.
    pub const fn named(name: &str) -> Self {
        let mut hash = 0;
        let mut rest = name.as_bytes();
        while let [byte, after @ ..] = rest {
            hash = mix(hash, *byte as u64);
            rest = after;
        }
        Self(hash | 1)
    }

    /// The id with these bits.
    pub const fn from_raw(raw: u64) -> Self {
        Self(raw)
    }

    /// The id's bits.
    pub const fn raw(self) -> u64 {
        self.0
    }
}

macro_rules! index_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id at `index` in the order of registration.
            pub const fn from_index(index: u32) -> Self {
                Self(index)
            }

            /// The place in the order of registration, from 0.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_id! {
    /// Names a behaviour of one game, where its Rust type cannot.
    BehaviourId
}
index_id! {
    /// Names an INPUT type of one game, where its Rust type cannot.
    InputId
}
index_id! {
    /// Names an event type of one game, where its Rust type cannot.
    EventKind
}
index_id! {
    /// Names a command type of one game, where its Rust type cannot.
    CommandKind
}
index_id! {
    /// Names a signal type of one game, where its Rust type cannot.
    SignalKind
}
