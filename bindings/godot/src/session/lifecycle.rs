//! Starting, advancing and stopping a match.

use std::net::{IpAddr, SocketAddr};
use std::rc::Rc;

use godot::classes::{Engine, FileAccess, Os};
use godot::global::Error;
use godot::prelude::*;
use lockstride::net::{JoinRequest, LinkSettings, Peer, SessionSettings};
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::{Game, World};
use lockstride_udp::{UdpTransport, entropy, resolve};

use super::calls::Calls;
use super::connection::{Carrier, Connection};
use super::multiplayer::{MultiplayerCarrier, SERVER};
use super::node::LockstrideMatch;
use super::running::Running;
use crate::baking::{Design, assemble};
use crate::fixed::from_vector3;

pub(super) type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const MAX_REPLAY_BUFFER_BYTES: u64 = 256 << 20;

#[derive(PartialEq)]
enum Role {
    Offline,
    Host,
    Server,
    Client,
    Playback(GString),
}

#[godot_api(secondary)]
impl LockstrideMatch {
    /// Starts a match on this machine alone, with one player. Like the other ways to start, it first
    /// stops any match that is running, and emits `error_reported` if it fails.
    #[func(gd_self)]
    fn play_offline(this: Gd<Self>) -> Error {
        Self::start(this, &Role::Offline)
    }

    /// Starts a match that others can join, with one player on this machine.
    #[func(gd_self)]
    fn host(this: Gd<Self>) -> Error {
        Self::start(this, &Role::Host)
    }

    /// Starts a dedicated server: a host with no player of its own.
    #[func(gd_self)]
    fn serve(this: Gd<Self>) -> Error {
        Self::start(this, &Role::Server)
    }

    /// Starts to connect to a host. Either `started` or `stopped` follows.
    #[func(gd_self)]
    fn join(this: Gd<Self>) -> Error {
        Self::start(this, &Role::Client)
    }

    /// Plays a file that `start_recording` has made.
    #[func(gd_self)]
    fn play_replay(this: Gd<Self>, path: GString) -> Error {
        Self::start(this, &Role::Playback(path))
    }

    /// Leaves the match, tells the other machines, and removes what it has put in the tree.
    #[func(gd_self)]
    pub(super) fn stop(this: Gd<Self>) {
        Self::stop_because(this, "");
    }

    #[func(gd_self, rename = _autostart)]
    fn autostart(mut this: Gd<Self>) {
        if !this.is_inside_tree() || this.bind().running.is_some() {
            return;
        }
        let role = this.bind_mut().role_at_start();
        let has_failed = match role {
            Ok(None) => false,
            Ok(Some(role)) => {
                let has_started = Self::start(this.clone(), &role) == Error::OK;
                if has_started && role == Role::Server {
                    let (address, port) =
                        (this.get("listen_address"), Self::get_local_port(this.clone()));
                    godot_print!("Lockstride is serving on {address}, port {port}");
                }
                !has_started
            }
            Err(error) => Self::report(&this, Err(error)) != Error::OK,
        };
        if has_failed && is_headless() {
            this.get_tree().quit_ex().exit_code(1).done();
        }
    }

    #[func(gd_self, rename = _advance)]
    fn advance(mut this: Gd<Self>) {
        let delta = if this.can_process() { this.get_process_delta_time() } else { 0.0 };
        let closing = this.bind_mut().closing.take();
        if let Some(closing) = closing.filter(|it| it.borrow().session.is_closing()) {
            // The match is over here, so nothing that goes wrong in it matters any more.
            _ = closing.borrow_mut().update(delta, &mut ());
            this.bind_mut().closing = Some(closing);
        }

        let Some(running) = this.bind().running.clone() else { return };
        let (debug_lines, mut calls) = (this.bind().debug_lines, Calls::new(this.clone().upcast()));
        let close_reason = running.frame(delta, debug_lines, &mut calls);
        calls.run(|| !running.has_stopped.get());
        if let Some(reason) = close_reason.filter(|_| !running.has_stopped.get()) {
            Self::stop_because(this, &reason);
        }
    }
}

impl LockstrideMatch {
    /// Logs and emits a failure.
    pub(super) fn report(this: &Gd<Self>, outcome: Fallible<()>) -> Error {
        let Err(error) = outcome else { return Error::OK };
        let mut calls = Calls::new(this.clone().upcast());
        calls.report(error);
        calls.run(|| true);
        Error::FAILED
    }

    fn start(mut this: Gd<Self>, role: &Role) -> Error {
        Self::stop(this.clone());
        if this.bind().running.is_some() {
            return Self::report(&this, Err("a match is still running".into()));
        }
        // This frees the last match's port.
        let closing = this.bind_mut().closing.take();
        closing.inspect(|closing| closing.borrow_mut().carrier = Carrier::None);
        let running = this.bind().open(role);
        let outcome = running.map(|running| this.bind_mut().running = Some(Rc::new(running)));
        Self::report(&this, outcome)
    }

    fn stop_because(mut this: Gd<Self>, reason: &str) {
        let Some(running) = this.bind().running.clone() else { return };
        let Ok(mut connection) = running.connection.try_borrow_mut() else {
            // An input callback has asked.
            this.call_deferred("stop", &[]);
            return;
        };
        this.bind_mut().running = None;
        running.has_stopped.set(true);
        connection.close();
        connection.session.stop_recording();
        let written = running.write_recording(&mut connection.session);
        drop(connection);
        this.bind_mut().closing = Some(running.connection.clone());
        running.debug_lines.take();
        running.views.take().clear(&running.assembly);
        Self::report(&this, written.map_err(Into::into));
        this.emit_signal("stopped", vslice![reason]);
    }

    /// Applies the command line.
    fn role_at_start(&mut self) -> Fallible<Option<Role>> {
        let mut role = match self.autostart {
            _ if self.serve_when_headless && is_headless() => Some(Role::Server),
            1 => Some(Role::Offline),
            2 => Some(Role::Host),
            3 => Some(Role::Client),
            _ => None,
        };
        for argument in Os::singleton().get_cmdline_user_args().as_slice() {
            let argument = argument.to_string();
            match argument.split_once('=').unwrap_or((&argument, "")) {
                (name @ ("--join" | "--listen" | "--port"), "") => {
                    return Err(format!("`{name}` needs a value, after `=`").into());
                }
                ("--host", "") => role = Some(Role::Host),
                ("--join", address) => (role, self.address) = (Some(Role::Client), address.into()),
                ("--listen", address) => self.listen_address = address.into(),
                ("--port", port) => {
                    self.port = port.parse().map_err(|_| format!("`{port}` is not a port"))?;
                }
                _ => {}
            }
        }
        Ok(role)
    }

    fn design(&self) -> Fallible<Design> {
        let scenes = |name, list: &Array<Option<Gd<PackedScene>>>| {
            list.iter_shared()
                .collect::<Option<Vec<_>>>()
                .ok_or(format!("`{name}` has an empty entry"))
        };
        let (mut levels, mut live_level) = (scenes("levels", &self.levels)?, None);
        if levels.is_empty() {
            let root = self.base().get_owner().unwrap_or_else(|| self.to_gd().upcast());
            let path = Some(root.get_scene_file_path()).filter(|path| !path.is_empty());
            levels.push(try_load(
                &path.ok_or("the match needs `levels`, or to be in a saved scene")?,
            )?);
            live_level = Some(root);
        }
        Ok(Design {
            levels,
            live_level,
            spawnable_scenes: scenes("spawnable_scenes", &self.spawnable_scenes)?,
            rules: self.base().get_children().iter_shared().collect(),
            tick_rate: self.ticks_per_second,
            gravity: from_vector3(self.gravity),
            build_id: self.build_id.to_string(),
        })
    }

    fn open(&self, role: &Role) -> Fallible<Running> {
        if !self.base().is_inside_tree() {
            return Err("the match must be in the tree before it starts".into());
        }
        let assembly = assemble(self.design()?)?;
        let (carrier, authority) = self.open_carrier(role)?;
        let library = assembly.library.clone();
        let mut session = library.enter(|| self.open_session(role, &assembly.game, authority))?;
        // Even a dedicated server has the objects' nodes, as a Godot game expects.
        session.set_view_enabled(true);
        for &(prefab, settings) in &assembly.view_settings {
            session.view_mut().set_prefab_settings(prefab, settings);
        }
        session.set_replay_buffer(
            u64::from(self.replay_buffer) * 1_000_000,
            MAX_REPLAY_BUFFER_BYTES,
        )?;
        session.set_sync_test(self.sync_test_ticks)?;
        let link =
            LinkSettings::new(self.simulated_latency, self.simulated_jitter, self.simulated_loss);
        let connection = Connection::new(
            session,
            carrier,
            library,
            (link, u64::from_le_bytes(entropy()?)),
            self.use_frame_clock,
        );
        Ok(Running::new(assembly, connection, self.password.to_string()))
    }

    /// Also gives a client's authority.
    fn open_carrier(&self, role: &Role) -> Fallible<(Carrier, Peer)> {
        let (is_client, address) = (*role == Role::Client, self.address.to_string());
        if matches!(role, Role::Offline | Role::Playback(_)) {
            return Ok((Carrier::None, 0));
        } else if self.transport == Self::TRANSPORT_MULTIPLAYER {
            if !self.relay.is_empty() || self.host_migration {
                return Err("`relay` and `host_migration` work only with the UDP transport".into());
            }
            return Ok((
                Carrier::Multiplayer(MultiplayerCarrier::new(&self.base(), !is_client)?),
                SERVER,
            ));
        }
        let relay = (!self.relay.is_empty()).then(|| self.relay.to_string().parse()).transpose()?;
        let mut udp = match (relay, is_client) {
            (Some(relay), true) => UdpTransport::connect_with_relay(&relay, address.parse()?)?,
            (Some(relay), false) => UdpTransport::listen_with_relay(&relay)?,
            (None, true) => UdpTransport::connect(self.with_port(address.trim())?)?,
            (None, false) => {
                UdpTransport::listen(self.with_port(&self.listen_address.to_string())?)?
            }
        };
        udp.set_host_migration(udp.host_migration() || self.host_migration);
        Ok((Carrier::Udp(Box::new(udp)), 0))
    }

    /// An address that names no port gets the match's.
    fn with_port(&self, address: &str) -> Fallible<SocketAddr> {
        Ok(match address.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => (ip, self.port).into(),
            Err(_) if address.contains(':') => resolve(address)?,
            Err(_) => resolve(&format!("{address}:{}", self.port))?,
        })
    }

    fn open_session(&self, role: &Role, game: &Game, authority: Peer) -> Fallible<Session> {
        let mut settings = SessionSettings::default();
        (settings.max_players, settings.input_delay_ticks) =
            (self.max_players, self.input_delay_ticks);
        let seed = match self.random_seed {
            0 => u64::from_le_bytes(entropy()?),
            seed => seed as u64,
        };
        let (world, payload) = (|| World::new(game, seed), self.join_payload.as_slice());
        Ok(match role {
            Role::Offline => Session::offline(world()?, &settings, payload)?,
            Role::Host => Session::host(world()?, &settings, entropy()?, payload)?,
            Role::Server => Session::server(world()?, &settings, entropy()?)?,
            Role::Client => {
                let (mut request, key) =
                    (JoinRequest::player(payload), self.server_key.to_string());
                request.credentials = self.password.to_string().into();
                request.server_key = (!key.is_empty()).then(|| key.parse()).transpose()?;
                Session::client(game, &settings, entropy()?, authority, request)?
            }
            Role::Playback(path) if !FileAccess::file_exists(path) => {
                return Err(format!("there is no file {path}").into());
            }
            Role::Playback(path) => {
                let replay = Replay::from_bytes(FileAccess::get_file_as_bytes(path).to_vec());
                Session::playback(game, &settings, &replay.map_err(|it| format!("{path}: {it}"))?)?
            }
        })
    }
}

fn is_headless() -> bool {
    let display = Engine::singleton().get_singleton("DisplayServer");
    display.is_some_and(|mut display| display.call("get_name", &[]).to_string() == "headless")
}
