//! From the match's properties to a game, a carrier and a session.

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use godot::classes::FileAccess;
use godot::prelude::*;
use lockstride::net::{JoinRequest, LinkSettings, Peer, SessionSettings};
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::{Game, Migration, World};
use lockstride_udp::{UdpTransport, entropy, resolve};

use super::connection::{Carrier, Connection};
use super::lifecycle::Fallible;
use super::multiplayer::{MultiplayerCarrier, SERVER};
use super::node::LockstrideMatch;
use super::running::{PredictionLimits, Running};
use super::saves::{SaveFile, read_or_make_ticket};
use crate::baking::{Assembly, Design, assemble};
use crate::fixed::{from_float, from_vector3};

const MAX_REPLAY_BUFFER_BYTES: u64 = 256 << 20;

#[derive(PartialEq)]
pub(super) enum Role {
    Offline,
    Host,
    Server,
    Client,
    Playback(GString),
}

impl LockstrideMatch {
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
            migrations: self.migrations(),
        })
    }

    fn migrations(&self) -> Vec<Migration> {
        let is_scene = |name: &str| name.ends_with(".tscn") || name.ends_with(".scn");
        let renames = self.renamed.iter_shared().map(|(old, new)| {
            let (old, new) = (old.to_string(), new.to_string());
            (if is_scene(&old) { Migration::rename_prefab } else { Migration::rename })(&old, &new)
        });
        let discards = self.discarded.as_slice().iter().map(GString::to_string).map(|old| {
            (if is_scene(&old) { Migration::discard_prefab } else { Migration::discard })(&old)
        });
        renames.chain(discards).collect()
    }

    pub(super) fn open(&self, role: &Role) -> Fallible<Running> {
        if !self.base().is_inside_tree() {
            return Err("the match must be in the tree before it starts".into());
        }
        let assembly = assemble(self.design()?)?;
        let (carrier, authority) = self.open_carrier(role)?;
        let library = assembly.library.clone();
        let is_saved = [Role::Offline, Role::Host, Role::Server].contains(role);
        let interval_ticks = u64::from(self.save_interval) * u64::from(self.ticks_per_second);
        let save_file = (is_saved && !self.save_file.is_empty())
            .then(|| SaveFile::new(&self.save_file, interval_ticks));
        let open = || self.open_session(role, &assembly.game, authority, save_file.as_ref());
        let mut session = library.enter(open)?;
        self.configure(&mut session, &assembly)?;
        let link =
            LinkSettings::new(self.simulated_latency, self.simulated_jitter, self.simulated_loss);
        let connection = Connection::new(
            session,
            carrier,
            library,
            (link, u64::from_le_bytes(entropy()?)),
            self.use_frame_clock,
        );
        Ok(Running::new(
            assembly,
            connection,
            self.password.to_string(),
            save_file,
            self.prediction_limits(),
        ))
    }

    pub(super) fn prediction_limits(&self) -> PredictionLimits {
        PredictionLimits {
            radius: from_float(self.prediction_radius),
            budget_us: (self.frame_budget * 1000.0) as u32,
        }
    }

    fn configure(&self, session: &mut Session, assembly: &Assembly) -> Fallible<()> {
        // Even a dedicated server has the objects' nodes, as a Godot game expects.
        session.set_view_enabled(true);
        for &(prefab, settings, prediction) in &assembly.drawing {
            session.view_mut().set_prefab_settings(prefab, settings);
            session.set_prefab_prediction(prefab, prediction)?;
        }
        let opened = Instant::now();
        session.set_clock(move || opened.elapsed().as_nanos() as u64);
        self.prediction_limits().apply(session)?;
        let buffer_us = u64::from(self.replay_buffer) * 1_000_000;
        session.set_replay_buffer(buffer_us, MAX_REPLAY_BUFFER_BYTES)?;
        Ok(session.set_sync_test(self.sync_test_ticks)?)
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

    fn open_session(
        &self,
        role: &Role,
        game: &Game,
        authority: Peer,
        save_file: Option<&SaveFile>,
    ) -> Fallible<Session> {
        let mut settings = SessionSettings::default();
        (settings.max_players, settings.input_delay_ticks) =
            (self.max_players, self.input_delay_ticks);
        let has_player = [Role::Offline, Role::Host, Role::Client].contains(role);
        let ticket = has_player && !self.ticket_file.is_empty();
        let ticket = ticket.then(|| read_or_make_ticket(&self.ticket_file)).transpose()?;
        (settings.ticket, settings.keep_seats) = (ticket, self.keep_seats);
        let save = save_file.map_or(Ok(None), |file| file.load(game))?;
        let seed = match self.random_seed {
            0 => u64::from_le_bytes(entropy()?),
            seed => seed as u64,
        };
        let world = || {
            save.as_ref().map_or_else(|| World::new(game, seed), |it| Ok(World::from_snapshot(it)))
        };
        let payload = self.join_payload.as_slice();
        Ok(match role {
            Role::Offline => Session::offline(world()?, &settings, payload)?,
            Role::Host => Session::host(world()?, &settings, entropy()?, payload)?,
            Role::Server => Session::server(world()?, &settings, entropy()?)?,
            Role::Client => {
                let (mut request, key) =
                    (JoinRequest::player(payload), self.server_key.to_string());
                request.ticket = ticket;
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
