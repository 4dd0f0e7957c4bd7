//! What the simulation tells the outside, for sounds, effects and messages.

use lockstride::math::Vec3;
use lockstride::world::PlayerId;

lockstride::schema! {
    /// The event's object has jumped.
    pub struct Jumped;

    /// The event's object has dashed.
    pub struct Dashed;

    /// The event's object has fired a bolt.
    pub struct Fired;

    /// A bolt has struck a player.
    pub struct Struck {
        /// Who fired it; nobody if they have left since.
        pub shooter: PlayerId,
        /// Who was knocked back.
        pub target: PlayerId,
    }

    /// The event's object has fired its rifle.
    pub struct Shot {
        /// The shooter's eye.
        pub from: Vec3,
        /// Where the shot stopped.
        pub to: Vec3,
        /// Its direction.
        pub aim: Vec3,
        /// Who was hit, or nobody.
        pub target: PlayerId,
        /// Whether it hit their head.
        pub is_head_shot: bool,
    }

    /// A head shot has knocked a player out, and they are back at a spawn point.
    pub struct KnockedOut {
        /// Who fired it.
        pub shooter: PlayerId,
        /// Who was hit.
        pub target: PlayerId,
    }

    /// A player has fallen off the level, and is back at a spawn point.
    pub struct Fell {
        /// Who.
        pub player: PlayerId,
    }
}
