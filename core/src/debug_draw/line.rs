//! A line to draw, and what it stands for.

use core::ops::BitOr;

use crate::math::Vec3;
use crate::schema::ObjectId;

/// A set of the things that lines can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineKinds(u32);

impl LineKinds {
    /// The level's colliders that are switched on. Grey.
    pub const LEVEL: Self = Self(1);
    /// Moving colliders that are not bodies. Teal.
    pub const COLLIDERS: Self = Self(1 << 1);
    /// Bodies that are awake. Orange.
    pub const AWAKE_BODIES: Self = Self(1 << 2);
    /// Bodies that sleep. Blue.
    pub const SLEEPING_BODIES: Self = Self(1 << 3);
    /// Characters, without their skin. Green.
    pub const CHARACTERS: Self = Self(1 << 4);
    /// Triggers that are switched on. Yellow.
    pub const TRIGGERS: Self = Self(1 << 5);
    /// The normal at each point of a body's contacts, and of each character's ground. Red.
    pub const CONTACTS: Self = Self(1 << 6);
    /// The anchors, axes and limits of joints. Magenta.
    pub const JOINTS: Self = Self(1 << 7);
    /// A cross at each body's centre of mass. White.
    pub const CENTRES_OF_MASS: Self = Self(1 << 8);
    /// Hitboxes, where the newest tick has them. Pink.
    pub const HITBOXES: Self = Self(1 << 9);
    /// Hitboxes, where a rewound query finds them. Violet.
    pub const REWOUND_HITBOXES: Self = Self(1 << 10);
    /// All of these.
    pub const ALL: Self = Self((1 << 11) - 1);

    /// The set with these bits. Those of no kind are dropped.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// A bit for each kind.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether it has all of `kinds`.
    pub const fn contains(self, kinds: Self) -> bool {
        self.0 & kinds.0 == kinds.0
    }

    /// This set less `kinds`.
    #[must_use]
    pub const fn without(self, kinds: Self) -> Self {
        Self(self.0 & !kinds.0)
    }
}

impl BitOr for LineKinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A line in the world's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugLine {
    /// Where it starts. For a contact, the point of touch.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// The one kind of thing that it shows.
    pub kind: LineKinds,
    /// The object that it belongs to, or none for the level. From a space, the collider's or the
    /// character's id.
    pub object: ObjectId,
}

impl DebugLine {
    /// A colour for its kind, as `0xRRGGBB`.
    pub const fn colour(&self) -> u32 {
        match self.kind {
            LineKinds::LEVEL => 0x8a_94_a6,
            LineKinds::COLLIDERS => 0x1f_d6_c8,
            LineKinds::AWAKE_BODIES => 0xff_8a_1f,
            LineKinds::SLEEPING_BODIES => 0x3d_7b_ff,
            LineKinds::CHARACTERS => 0x2f_e0_5a,
            LineKinds::TRIGGERS => 0xff_e0_2e,
            LineKinds::CONTACTS => 0xff_2e_3e,
            LineKinds::JOINTS => 0xf0_3c_f0,
            LineKinds::HITBOXES => 0xff_9e_c4,
            LineKinds::REWOUND_HITBOXES => 0x9b_5c_ff,
            _ => 0xff_ff_ff,
        }
    }
}
