//! What scripts can ask of a running match.

use godot::global::Error;
use godot::prelude::*;
use lockstride::collision::{Filter, Space};
use lockstride::net::{Phase, Recipients};
use lockstride::session::Session;
use lockstride::world::{ObjectId, PlayerId, Snapshot};

use super::connection::{Carrier, Connection};
use super::inputs::with_context;
use super::lifecycle::Fallible;
use super::node::LockstrideMatch;
use super::running::Running;
use crate::failure;
use crate::fixed::{from_vector3, to_vector3};
use crate::sim::{id_to_int, player_from_int};

const BUSY: &str = "this cannot be called from a simulation or an input callback";

impl LockstrideMatch {
    /// Gives the default if no match is running.
    pub(super) fn read<R: Default>(this: &Gd<Self>, read: impl FnOnce(&mut Connection) -> R) -> R {
        let Some(running) = this.bind().running.clone() else { return R::default() };
        let result = running.connection.try_borrow_mut().map(|mut it| read(&mut it));
        result.inspect_err(|_| failure::fail(BUSY)).unwrap_or_default()
    }

    /// Reports a failure.
    pub(super) fn change(
        this: &Gd<Self>,
        change: impl FnOnce(&Running, &mut Session) -> Fallible<()>,
    ) -> Error {
        let running = this.bind().running.clone().ok_or("no match is running".into());
        let outcome = running.and_then(|running| {
            let session = &mut running.connection.try_borrow_mut().map_err(|_| BUSY)?.session;
            running.assembly.library.enter(|| change(&running, session))
        });
        Self::report(this, outcome)
    }

    fn first_local_player(this: &Gd<Self>) -> PlayerId {
        with_context(|context| context.player()).unwrap_or_else(|| {
            Self::read(this, |it| it.session.local_players().next().unwrap_or_default())
        })
    }
}

pub(super) fn players(players: impl Iterator<Item = PlayerId>) -> Array<i64> {
    players.map(|player| i64::from(player.raw())).collect()
}

#[godot_api(secondary)]
impl LockstrideMatch {
    /// Whether a match has been started, and has not stopped.
    #[func]
    fn is_active(&self) -> bool {
        self.running.is_some()
    }

    /// Whether this client is still connecting, or is connecting again.
    #[func(gd_self)]
    fn is_connecting(this: Gd<Self>) -> bool {
        let phases = [Phase::Connecting, Phase::Loading, Phase::Reconnecting];
        Self::read(&this, |it| phases.contains(&it.session.phase()))
    }

    /// Whether this machine decides the ticks: offline, as a host or as a server.
    #[func(gd_self)]
    fn is_server(this: Gd<Self>) -> bool {
        Self::read(&this, |it| it.session.is_authority())
    }

    /// The newest tick on this machine. On a client it is a prediction.
    #[func(gd_self)]
    fn get_tick(this: Gd<Self>) -> i64 {
        let tick = with_context(|context| context.world().tick());
        tick.unwrap_or_else(|| Self::read(&this, |it| it.session.predicted().tick())) as i64
    }

    /// The newest tick that is final.
    #[func(gd_self)]
    fn get_verified_tick(this: Gd<Self>) -> i64 {
        Self::read(&this, |it| it.session.verified().tick()) as i64
    }

    /// A hash of that tick's whole state, which is the same on every machine.
    #[func(gd_self)]
    fn get_verified_hash(this: Gd<Self>) -> i64 {
        Self::read(&this, |it| it.session.verified().hash()) as i64
    }

    /// The players who are in the match, bots included.
    #[func(gd_self)]
    fn get_players(this: Gd<Self>) -> Array<i64> {
        Self::read(&this, |it| players(it.session.verified().players()))
    }

    /// The players who are on this machine.
    #[func(gd_self)]
    fn get_local_players(this: Gd<Self>) -> Array<i64> {
        let local = with_context(|context| players(context.local_players()));
        local.unwrap_or_else(|| Self::read(&this, |it| players(it.session.local_players())))
    }

    /// The node that shows an object, or null.
    #[func]
    fn get_object_node(&self, object_id: i64) -> Option<Gd<Node3D>> {
        let views = self.running.as_ref()?.views.try_borrow().ok()?;
        views.node_of(ObjectId::from_raw(object_id as u64))
    }

    /// The first thing on a line in the newest tick, for a camera or a cursor, and not for the
    /// simulation. The result is empty, or has `position`, `normal`, `name` and `object_id`, which is 0
    /// for the level.
    #[func(gd_self)]
    fn intersect_ray(
        this: Gd<Self>,
        from: Vector3,
        to: Vector3,
        #[opt(default = 0)] ignored_object_id: i64,
        #[opt(default = u32::MAX)] collision_mask: u32,
    ) -> VarDictionary {
        let (origin, motion) = (from_vector3(from), from_vector3(to - from));
        let filter = Filter::ALL.layers(collision_mask).ignoring(ignored_object_id as u64);
        let cast = |space: &Space| space.cast_ray(origin, motion, motion.length(), filter);
        let name = |hit: Option<lockstride::collision::Hit>, world: &Snapshot| {
            hit.map(|hit| (hit, world.object_of(hit.collider).map_or(0, id_to_int)))
        };
        let hit = with_context(|context| name(cast(context.space()), context.world()));
        let hit = hit.unwrap_or_else(|| {
            Self::read(&this, |it| name(cast(it.session.space()), it.session.predicted()))
        });
        let Some(((hit, object), running)) = hit.zip(this.bind().running.clone()) else {
            return VarDictionary::new();
        };
        vdict! {
            "position" => to_vector3(hit.point),
            "normal" => to_vector3(hit.normal),
            "name" => &running.assembly.library.name_of(hit.tag),
            "object_id" => object,
        }
    }

    /// Sends bytes from this machine's first player to `_command_received` in every machine's rules.
    /// Commands arrive once and in order, and are not predicted.
    #[func(gd_self)]
    fn send_command(this: Gd<Self>, command: PackedByteArray) -> Error {
        let (player, command) = (Self::first_local_player(&this), command.as_slice());
        match with_context(|context| context.send_command(player, command)) {
            Some(outcome) => Self::report(&this, outcome.map_err(Into::into)),
            None => Self::change(&this, |_, session| Ok(session.send_command(player, command)?)),
        }
    }

    /// Sends up to 64 KiB, such as a line of chat, to `message_received` on these players' machines, or
    /// else on all. Messages arrive once and in order, and are no part of the simulation.
    #[func(gd_self)]
    fn send_message(
        this: Gd<Self>,
        message: PackedByteArray,
        #[opt(default = &PackedInt64Array::new())] players: PackedInt64Array,
    ) -> Error {
        let to = match players.as_slice() {
            [] => Recipients::ALL,
            players => Recipients::players(players.iter().copied().map(player_from_int)),
        };
        Self::change(&this, |_, session| {
            Ok(session.send_message(PlayerId::NONE, to, message.as_slice()).map(drop)?)
        })
    }

    /// On the server, adds a player whose input comes from `_update_bot_input`. Returns the player, or 0.
    #[func(gd_self)]
    fn add_bot(this: Gd<Self>) -> i64 {
        let mut bot = PlayerId::NONE;
        Self::change(&this, |_, session| Ok(session.add_bot(&[]).map(|added| bot = added)?));
        bot.raw().into()
    }

    /// Asks for one more player on this machine, for a split screen. `player_joined` follows, or
    /// `error_reported`.
    #[func(gd_self)]
    fn add_local_player(this: Gd<Self>) -> Error {
        let (payload, password) =
            (this.bind().join_payload.clone(), this.bind().password.to_string());
        Self::change(&this, |_, session| {
            Ok(session.request_player(payload.as_slice(), password.as_bytes()).map(drop)?)
        })
    }

    /// Removes a player of this machine's. The server can also remove a bot, or a player with their
    /// whole connection.
    #[func(gd_self)]
    fn remove_player(this: Gd<Self>, player: i64) -> Error {
        let player = player_from_int(player);
        Self::change(&this, |_, session| {
            let peer = session.peers().find(|it| it.players.contains(&player)).map(|it| it.peer);
            Ok(match peer.filter(|_| session.is_authority()) {
                Some(peer) => session.remove_peer(peer, ""),
                None => session.remove_player(player),
            }?)
        })
    }

    /// On the server, makes this tick the final one. Each machine emits `ended` once it has that tick.
    #[func(gd_self)]
    fn end_match(this: Gd<Self>) -> Error {
        Self::change(&this, |_, session| Ok(session.end_match()?))
    }

    /// The UDP port that this machine has taken, or 0.
    #[func(gd_self)]
    pub(super) fn get_local_port(this: Gd<Self>) -> i64 {
        Self::read(&this, |connection| match &connection.carrier {
            Carrier::Udp(udp) => udp.local_address().port().into(),
            _ => 0,
        })
    }

    /// The host's public key, for a client's `server_key`.
    #[func(gd_self)]
    fn get_public_key(this: Gd<Self>) -> String {
        Self::read(&this, |it| {
            it.session.server_key().map(|key| key.to_string()).unwrap_or_default()
        })
    }

    /// Starts the counters of `get_counters` from zero, or stops them.
    #[func(gd_self)]
    fn set_profiling(this: Gd<Self>, enabled: bool) -> Error {
        Self::change(&this, |_, session| Ok(session.set_profiling(enabled)?))
    }

    /// What each phase of a frame and each script has cost since `set_profiling`, by its name. Each has
    /// `calls`, `total_usec`, and `self_usec`, which leaves out what ran within it.
    #[func(gd_self)]
    fn get_counters(this: Gd<Self>) -> VarDictionary {
        Self::read(&this, |connection| {
            let mut all = VarDictionary::new();
            for counter in connection.session.counters() {
                let [total, own] = [counter.total_ns, counter.self_ns].map(|ns| ns as f64 / 1e3);
                let costs: VarDictionary = vdict! { "calls" => counter.calls as i64, "total_usec" => total, "self_usec" => own };
                all.set(counter.name.as_str(), &costs);
            }
            all
        })
    }

    /// The longest round trip to a peer, as `ping_msec`; how many objects are left out of
    /// prediction, as `culled_objects`; and these counts since the start: `rollbacks`,
    /// `resimulated_ticks`, `stalled_ticks`, `desyncs`, `failed_callbacks`, `bytes_sent` and
    /// `bytes_received`.
    #[func(gd_self)]
    fn get_statistics(this: Gd<Self>) -> VarDictionary {
        Self::read(&this, |Connection { session, .. }| {
            let (stats, ping_us) =
                (session.stats(), session.peers().map(|it| it.round_trip_us).max());
            let counts = [
                ("ping_msec", ping_us.unwrap_or(0) / 1000),
                ("culled_objects", stats.culled_objects.into()),
                ("rollbacks", stats.rollbacks),
                ("resimulated_ticks", stats.resimulated_ticks),
                ("stalled_ticks", stats.stalled_ticks),
                ("desyncs", stats.desyncs),
                ("failed_callbacks", stats.failed_callbacks),
                ("bytes_sent", stats.bytes_sent),
                ("bytes_received", stats.bytes_received),
            ];
            let mut all = VarDictionary::new();
            counts.into_iter().for_each(|(name, count)| all.set(name, count as i64));
            all
        })
    }
}
