//! What the simulation tells the outside, for sounds, effects and messages.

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

    /// A player has fallen off the level, and is back at a spawn point.
    pub struct Fell {
        /// Who.
        pub player: PlayerId,
    }
}
