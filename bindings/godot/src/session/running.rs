//! A match that has started, and its frame.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::FileAccess;
use godot::prelude::*;
use lockstride::math::Fx;
use lockstride::net::{Notice, Phase, SessionError};
use lockstride::session::Session;
use lockstride::world::PlayerId;

use super::calls::Calls;
use super::connection::{Carrier, Connection};
use super::debug_lines::DebugLines;
use super::inputs::Inputs;
use super::saves::SaveFile;
use super::views::Views;
use crate::baking::Assembly;

/// Its parts are borrowed one by one, since an input callback may use some while the session runs.
pub(super) struct Running {
    pub(super) assembly: Assembly,
    pub(super) connection: Rc<RefCell<Connection>>,
    pub(super) views: RefCell<Views>,
    pub(super) recording: RefCell<Option<Gd<FileAccess>>>,
    pub(super) save_file: Option<SaveFile>,
    password: String,
    pub(super) debug_lines: RefCell<Option<DebugLines>>,
    /// What scripts have been told so far.
    told: RefCell<Told>,
    pub(super) has_stopped: Cell<bool>,
    /// The properties, as the last frame saw them.
    pub(super) prediction_limits: Cell<PredictionLimits>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PredictionLimits {
    pub(super) radius: Fx,
    pub(super) budget_us: u32,
}

impl PredictionLimits {
    pub(super) fn apply(self, session: &mut Session) -> Result<(), SessionError> {
        session.set_frame_budget(self.budget_us)?;
        session.set_prediction_radius(self.radius)
    }
}

#[derive(Default)]
struct Told {
    has_started: bool,
    has_ended: bool,
    players: Vec<PlayerId>,
    invitation: Option<String>,
    relay_fault: Option<String>,
}

impl Running {
    pub(super) fn new(
        assembly: Assembly,
        connection: Connection,
        password: String,
        save_file: Option<SaveFile>,
        prediction_limits: PredictionLimits,
    ) -> Self {
        Self {
            assembly,
            connection: Rc::new(connection.into()),
            views: RefCell::default(),
            recording: RefCell::default(),
            save_file,
            password,
            debug_lines: RefCell::default(),
            told: RefCell::default(),
            has_stopped: Cell::new(false),
            prediction_limits: prediction_limits.into(),
        }
    }

    pub(super) fn has_started(&self) -> bool {
        self.told.borrow().has_started
    }

    /// Returns why the session has closed, if it has.
    pub(super) fn frame(&self, delta: f64, debug_kinds: u32, calls: &mut Calls) -> Option<String> {
        let (mut connection, library) = (self.connection.borrow_mut(), &*self.assembly.library);
        let samplers = self.views.borrow().samplers(library);
        let outcome =
            connection.update(delta, &mut Inputs { library, samplers, password: &self.password });
        outcome.err().into_iter().for_each(|error| calls.report(error));
        library.take_changes().for_each(|change| calls.report(change));
        self.tell_of_relay(&connection.carrier, calls);

        let session = &mut connection.session;
        std::iter::from_fn(|| session.poll_notice())
            .for_each(|notice| tell_of_notice(notice, calls));
        self.write_recording(session).err().into_iter().for_each(|error| calls.report(error));
        if let Some(file) = self.save_file.as_ref().filter(|file| file.is_due(session)) {
            file.write(session).err().into_iter().for_each(|error| calls.report(error));
        }
        let has_world = matches!(session.phase(), Phase::Running | Phase::Ending | Phase::Ended);
        if has_world || self.has_started() {
            self.views.borrow_mut().update(session, &self.assembly, calls);
            self.draw_debug_lines(session, debug_kinds, calls);
            self.tell_of_progress(session, calls);
        }
        while let Some(message) = session.poll_message() {
            let player = message.from.seat().map_or(0, |_| message.from.raw());
            calls.emit("message_received", vslice![player, PackedByteArray::from(message.bytes)]);
        }
        session.close_reason().map(ToString::to_string)
    }

    fn draw_debug_lines(&self, session: &Session, kinds: u32, calls: &mut Calls) {
        let mut lines = self.debug_lines.borrow_mut();
        match kinds {
            0 => *lines = None,
            _ => lines.get_or_insert_with(|| DebugLines::new(calls)).update(
                session,
                kinds,
                &calls.match_node,
            ),
        }
    }

    fn tell_of_progress(&self, session: &Session, calls: &mut Calls) {
        let (mut told, has_ended) = (self.told.borrow_mut(), session.phase() == Phase::Ended);
        if !std::mem::replace(&mut told.has_started, true) {
            calls.emit("started", &[]);
        }
        let players: Vec<_> = session.verified().players().collect();
        for (signal, these, those) in
            [("player_left", &told.players, &players), ("player_joined", &players, &told.players)]
        {
            for player in these.iter().filter(|player| !those.contains(player)) {
                calls.emit(signal, vslice![player.raw()]);
            }
        }
        told.players = players;
        if !std::mem::replace(&mut told.has_ended, has_ended) && has_ended {
            calls.emit("ended", &[]);
        }
    }

    fn tell_of_relay(&self, carrier: &Carrier, calls: &mut Calls) {
        let (Carrier::Udp(udp), mut told) = (carrier, self.told.borrow_mut()) else { return };
        let invitation = udp.invitation().map(|it| it.to_string());
        if let Some(new) = invitation.as_ref().filter(|_| invitation != told.invitation) {
            calls.emit("invitation_changed", vslice![*new]);
        }
        let fault = udp.relay_fault().map(|it| it.to_string());
        if let Some(new) = fault.as_ref().filter(|_| fault != told.relay_fault) {
            calls.report(new);
        }
        (told.invitation, told.relay_fault) = (invitation, fault);
    }

    /// Writes what has been recorded, and closes the file once the recording has ended.
    pub(super) fn write_recording(&self, session: &mut Session) -> Result<(), String> {
        let Some(mut file) = self.recording.take() else { return Ok(()) };
        let mut is_written = true;
        while let Some(bytes) = session.poll_recording(usize::MAX) {
            is_written &= file.store_buffer(&PackedByteArray::from(bytes));
            file.flush();
        }
        if !is_written {
            session.stop_recording();
            while session.poll_recording(usize::MAX).is_some() {}
            return Err(format!("cannot write {}, so the recording has ended", file.get_path()));
        }
        self.recording.replace(session.is_recording().then_some(file));
        Ok(())
    }
}

fn tell_of_notice(notice: Notice, calls: &mut Calls) {
    match notice {
        Notice::Desync(desync) => calls.report(desync),
        Notice::CallbackFailed { error, count: 0 | 1 } => calls.report(error),
        Notice::CallbackFailed { error, count } => {
            calls.report(format!("{count} failures, the first: {error}"));
        }
        Notice::PlayerRefused { reason, .. } => calls.report(reason),
        Notice::BecameHost { .. } | Notice::HostChanged { .. } => calls.emit("host_changed", &[]),
        Notice::MessageUndelivered { cause, .. } => {
            calls.report(format!("a message may not have arrived: {cause:?}"));
        }
        Notice::MessagesMissed { count } => {
            calls.report(format!("up to {count} messages were missed"))
        }
        Notice::RecordingFull => calls.report("the recording is full, and has ended"),
        Notice::ReplayGap { from_tick, to_tick } => {
            calls.report(format!("the replay is damaged from tick {from_tick} to {to_tick}"));
        }
        _ => {}
    }
}
