//! The match's node: its properties and signals.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use lockstride::net::SessionSettings;

use super::connection::Connection;
use super::running::Running;

/// Runs a Lockstride match: offline, as a host, as a dedicated server, as a client or from a replay.
///
/// The scene that this node is in is the level, unless `levels` lists others. Give the node a
/// `LockstridePlayerSpawner`, and any `LockstrideRules`. Spawned objects become its children.
///
/// It runs before any node's `_process`, so those see this frame's poses. Offline and in a replay it
/// follows the tree's pause and `Engine.time_scale`.
///
/// Its properties are read as a match starts. `prediction_radius`, `frame_budget` and `debug_lines` may
/// also change during one.
///
/// These arguments, after `--` on the command line, replace its settings: `--host`, `--join=ADDRESS`,
/// `--listen=ADDRESS`, `--port=NUMBER`, `--save=FILE` and `--ticket=FILE`.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub(super) struct LockstrideMatch {
    /// How it starts once it is ready. With Manual, call `play_offline`, `host` or `join`.
    #[export(enum = (Manual, Offline, Host, Join))]
    #[init(val = 1)]
    pub(super) autostart: i32,
    /// Whether a run with `--headless` starts a dedicated server, whatever `autostart` says.
    #[export]
    #[init(val = true)]
    pub(super) serve_when_headless: bool,

    /// The scenes of the levels. The active one is a child of this node, and `LockstrideSim.load_level`
    /// changes it. With none, the scene that this node is in is the only level.
    #[export_group(name = "Simulation")]
    #[export]
    pub(super) levels: Array<Option<Gd<PackedScene>>>,
    /// Scenes for `LockstrideSim.spawn`, besides those in scripts' constants and exported variables.
    #[export]
    pub(super) spawnable_scenes: Array<Option<Gd<PackedScene>>>,
    /// Higher answers input sooner, and makes each rollback dearer.
    #[export(range = (1.0, 1000.0, 1.0))]
    #[init(val = 60)]
    pub(super) ticks_per_second: u32,
    /// The acceleration of rigid bodies. A motor has its own.
    #[export]
    #[init(val = Vector3::new(0.0, -9.8, 0.0))]
    pub(super) gravity: Vector3,
    /// Names this version of the scripts. Machines with different ones refuse each other.
    #[export]
    pub(super) build_id: GString,
    /// The seed of all random numbers. With 0, each match has another.
    #[export]
    pub(super) random_seed: i64,

    /// How many seconds of the match to keep in memory, for `save_clip`.
    #[export(range = (0.0, 3600.0, 1.0, suffix = "s"))]
    pub(super) replay_buffer: u32,

    /// Where an offline game, a host or a server keeps its match, and goes on from. A relative path is
    /// under `user://`. A file that cannot be loaded fails the start, and is left alone.
    #[export_group(name = "Resuming")]
    #[export]
    pub(super) save_file: GString,
    /// Seconds between saves to that file, besides the one as the match stops. With 0, there is only that.
    #[export(range = (0.0, 600.0, 1.0, suffix = "s"))]
    #[init(val = 10)]
    pub(super) save_interval: u32,
    /// Where this player's claim on their seats is kept, likewise. With one, they get their objects back
    /// in a saved match. Two copies of the game on one machine need a file each.
    #[export]
    pub(super) ticket_file: GString,
    /// Whether a player who leaves keeps their seat and their objects.
    #[export]
    pub(super) keep_seats: bool,
    /// What older saves and replays know by another name, each with its name now: a variable, as
    /// `Player.gold` with `coins`, a script's class, or a spawned scene's path. Keep each for good.
    #[export]
    pub(super) renamed: Dictionary<GString, GString>,
    /// What those files hold that is gone, or no longer fits, and may be lost. Each is named likewise. A
    /// file that would lose anything else is refused.
    #[export]
    pub(super) discarded: PackedStringArray,

    /// UDP is Lockstride's own transport. Multiplayer uses this node's `multiplayer`, with any
    /// `MultiplayerPeer`, whose server must be the one that hosts. Both are encrypted.
    #[export_group(name = "Network")]
    #[export(enum = (UDP, Multiplayer))]
    pub(super) transport: i32,
    /// Whom `join` connects to over UDP: a name or an address, with a port or without. With a `relay`,
    /// the host's invitation.
    #[export]
    #[init(val = "127.0.0.1".into())]
    pub(super) address: GString,
    /// Where a host or a server listens. The default lets in only this machine; `0.0.0.0` is any IPv4
    /// network, and `::` any at all.
    #[export]
    #[init(val = "127.0.0.1".into())]
    pub(super) listen_address: GString,
    /// The UDP port. With 0, a host takes any that is free, which `get_local_port` tells.
    #[export(range = (0.0, 65535.0, 1.0))]
    #[init(val = 7777)]
    pub(super) port: u16,
    /// A TURN server, as `USER:PASSWORD@HOST:PORT`, by which players behind routers reach each other.
    /// With one, a host gets `invitation_changed`.
    #[export]
    pub(super) relay: GString,
    /// What a host or a server asks for, and what a client gives.
    #[export]
    pub(super) password: GString,
    /// The key that a client's host must prove it holds, from its `get_public_key`. Without one, a
    /// client takes any host for the one that it meant.
    #[export]
    pub(super) server_key: GString,
    /// Whether a client takes over when a player's host leaves. Every machine needs it, and the UDP
    /// transport. With a `relay` it is always on.
    #[export]
    pub(super) host_migration: bool,
    /// Seats in the match, bots included.
    #[export(range = (1.0, 64.0, 1.0))]
    #[init(val = SessionSettings::default().max_players)]
    pub(super) max_players: u32,
    /// Each tick of delay hides a tick of round trip from prediction, and makes the controls that much
    /// slower.
    #[export(range = (0.0, 30.0, 1.0))]
    pub(super) input_delay_ticks: u32,
    /// How far from its players a client predicts. What lies beyond is drawn from verified ticks, and
    /// costs no rollback. With 0, there is no limit.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "m"))]
    pub(super) prediction_radius: f64,
    /// The most that a client's frame should spend on the match. Past it, the client takes input delay,
    /// and then a smaller radius, in place of a falling frame rate. With 0, there is no limit.
    #[export(range = (0.0, 100.0, 0.5, suffix = "ms"))]
    pub(super) frame_budget: f64,
    /// What this machine's player joins with, such as a name. Every machine's rules get it.
    #[var]
    pub(super) join_payload: PackedByteArray,

    /// Which lines to draw over the game.
    #[export_group(name = "Debug")]
    #[export]
    #[var(
        hint = FLAGS,
        hint_string = "Level,Animatable Bodies,Awake Bodies,Sleeping Bodies,Characters,Triggers,Contacts,Joints,Centers of Mass,Hitboxes,Rewound Hitboxes"
    )]
    pub(super) debug_lines: u32,
    /// Above 0, each tick is simulated again from this many ticks back, and the first field that comes
    /// out differently is reported. It finds desyncs offline.
    #[export(range = (0.0, 60.0, 1.0))]
    pub(super) sync_test_ticks: u32,
    /// Milliseconds added to this machine's round trip.
    #[export(range = (0.0, 1000.0, 1.0))]
    pub(super) simulated_latency: u32,
    /// Milliseconds by which each packet's delay varies.
    #[export(range = (0.0, 200.0, 1.0))]
    pub(super) simulated_jitter: u32,
    /// The percentage of packets that are lost in each direction.
    #[export(range = (0.0, 100.0, 1.0))]
    pub(super) simulated_loss: u32,
    /// Whether a match over a network follows the frames' deltas, and not the real clock. It is for
    /// tests that run several matches in one process, with `--fixed-fps`.
    #[var]
    pub(super) use_frame_clock: bool,

    pub(super) running: Option<Rc<Running>>,
    /// The last match's, while it delivers its last datagrams.
    pub(super) closing: Option<Rc<RefCell<Connection>>>,
    base: Base<Node>,
}

#[godot_api]
impl LockstrideMatch {
    /// For `transport`.
    #[constant]
    pub(super) const TRANSPORT_UDP: i32 = 0;
    /// For `transport`.
    #[constant]
    pub(super) const TRANSPORT_MULTIPLAYER: i32 = 1;

    /// The match is being played on this machine, and its objects are in the tree.
    #[signal]
    fn started();

    /// The match or the replay has reached its final tick. It stays in the tree until `stop`.
    #[signal]
    fn ended();

    /// The match is gone from this machine. The reason is for a player, and is empty after `stop`.
    #[signal]
    fn stopped(reason: GString);

    /// A player is in the match. Those who were there before this machine are announced too.
    #[signal]
    fn player_joined(player: i64);

    /// A player has left for good.
    #[signal]
    fn player_left(player: i64);

    /// A level's scene is in the tree.
    #[signal]
    fn level_changed(index: i64, level: Gd<Node>);

    /// A spawned object's scene is in the tree.
    #[signal]
    fn object_spawned(node: Gd<Node3D>);

    /// The simulation has emitted a script's signal. This comes even if the object was never drawn.
    #[signal]
    fn event_emitted(object_id: i64, name: StringName, arguments: VarArray);

    /// A signal that was emitted came from a wrong prediction.
    #[signal]
    fn event_cancelled(object_id: i64, name: StringName, arguments: VarArray);

    /// A message has come from `send_message`: from a player, or with 0 from a dedicated server. The
    /// bytes are whatever the sender chose.
    #[signal]
    fn message_received(player: i64, message: PackedByteArray);

    /// Another machine, or this one, has taken over as the host. `is_server` tells which.
    #[signal]
    fn host_changed();

    /// The relay has given this machine an invitation, which others put in their `address`.
    #[signal]
    fn invitation_changed(invitation: GString);

    /// Something has gone wrong and been logged: a match that cannot start, a failed callback, a
    /// changed variable or a desync.
    #[signal]
    fn error_reported(message: GString);
}

#[godot_api]
impl INode for LockstrideMatch {
    // Notifications reach this even if a script on the node overrides `_ready` or `_process`.
    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as Note;
        if ![Note::ENTER_TREE, Note::READY, Note::EXIT_TREE].contains(&what)
            || Engine::singleton().is_editor_hint()
        {
            return;
        }
        let (this, mut tree) = (self.to_gd(), self.base().get_tree());
        let advance = this.callable("_advance");
        // This lets scripts call the node meanwhile.
        let mut base = self.base_mut();
        match what {
            Note::ENTER_TREE => _ = tree.connect("process_frame", &advance),
            // By then, the node's parents have connected to its signals.
            Note::READY => _ = base.call_deferred("_autostart", &[]),
            _ => {
                tree.disconnect("process_frame", &advance);
                Self::stop(this.clone());
                this.clone().bind_mut().closing = None;
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let children = self.base().get_children();
        let classes = ["LockstridePlayerSpawner", "LockstrideRules"];
        let has_rules =
            children.iter_shared().any(|it| classes.iter().any(|&class| it.is_class(class)));
        let warning = "Players get no objects. Add a LockstridePlayerSpawner or a LockstrideRules.";
        (!has_rules).then(|| warning.into()).into_iter().collect()
    }
}
