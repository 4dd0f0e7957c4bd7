//! Starting, advancing and stopping a match.

use std::rc::Rc;

use godot::classes::{Engine, Os};
use godot::global::Error;
use godot::prelude::*;

use super::calls::Calls;
use super::connection::Carrier;
use super::node::LockstrideMatch;
use super::opening::Role;
use super::termination::quit_on_termination;

pub(super) type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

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

    /// Starts a dedicated server: a host with no player of its own. With `--headless`, SIGTERM or Ctrl+C
    /// then stops the match, which saves it, and quits.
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
        let limits = this.bind().prediction_limits();
        if running.prediction_limits.replace(limits) != limits {
            let outcome = limits.apply(&mut running.connection.borrow_mut().session);
            outcome.err().into_iter().for_each(|error| calls.report(error));
        }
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
        let outcome = running.and_then(|running| {
            if let Some(tree) = this.get_tree_or_null()
                && *role == Role::Server
                && is_headless()
            {
                quit_on_termination(tree)?;
            }
            this.bind_mut().running = Some(Rc::new(running));
            Ok(())
        });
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
        let saved = running.save_file.as_ref().map(|file| file.write(&connection.session));
        connection.close();
        connection.session.stop_recording();
        let written = running.write_recording(&mut connection.session);
        drop(connection);
        this.bind_mut().closing = Some(running.connection.clone());
        running.debug_lines.take();
        running.views.take().clear(&running.assembly);
        for outcome in saved.into_iter().chain([written]) {
            Self::report(&this, outcome.map_err(Into::into));
        }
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
                (name @ ("--join" | "--listen" | "--port" | "--save" | "--ticket"), "") => {
                    return Err(format!("`{name}` needs a value, after `=`").into());
                }
                ("--host", "") => role = Some(Role::Host),
                ("--join", address) => (role, self.address) = (Some(Role::Client), address.into()),
                ("--listen", address) => self.listen_address = address.into(),
                ("--save", path) => self.save_file = path.into(),
                ("--ticket", path) => self.ticket_file = path.into(),
                ("--port", port) => {
                    self.port = port.parse().map_err(|_| format!("`{port}` is not a port"))?;
                }
                _ => {}
            }
        }
        Ok(role)
    }
}

fn is_headless() -> bool {
    let display = Engine::singleton().get_singleton("DisplayServer");
    display.is_some_and(|mut display| display.call("get_name", &[]).to_string() == "headless")
}
