//! Fails a callback from inside it. GDScript has no exceptions, so the script runs on, and its
//! caller finds the failure afterwards.

use std::cell::RefCell;

use godot::classes::{Engine, GDScript, Os};
use godot::prelude::*;

thread_local! {
    /// The outcome so far of the running callback, if one is running.
    static OUTCOME: RefCell<Option<Result<(), String>>> = const { RefCell::new(None) };
}

/// Runs `callback`, and gives the first failure that was noted meanwhile.
pub(crate) fn catch(callback: impl FnOnce()) -> Result<(), String> {
    let outer = OUTCOME.replace(Some(Ok(())));
    callback();
    OUTCOME.replace(outer).unwrap_or(Ok(()))
}

/// Fails the running callback. Returns whether there is one.
pub(crate) fn note(message: &str) -> bool {
    OUTCOME.with_borrow_mut(|outcome| {
        if outcome == &Some(Ok(())) {
            *outcome = Some(Err(message.into()));
        }
        outcome.is_some()
    })
}

/// Fails the running callback, or else logs the message. It is for a call from a script, and says where
/// that was made.
pub(crate) fn fail(message: &str) {
    let message = format!("{}{message}", calling_line().unwrap_or_default());
    if !note(&message) {
        godot_error!("{message}");
    }
}

/// A release build does not know.
fn calling_line() -> Option<String> {
    let traces: AnyArray = Engine::singleton().call("capture_script_backtraces", &[]).to();
    let trace = traces.iter_shared().find(|it| !it.call("is_empty", &[]).booleanize())?;
    let [file, line] = ["get_frame_file", "get_frame_line"].map(|it| trace.call(it, vslice![0]));
    Some(format!("{file}:{line}: "))
}

/// While it lives, a script's run-time error fails the running callback. Godot tells a caller
/// nothing of such an error, so only a `Logger` can see it.
pub(crate) struct ScriptErrorWatch(Variant);

impl ScriptErrorWatch {
    pub(crate) fn new() -> Self {
        let mut script = GDScript::new_gd();
        script.set_source_code(include_str!("script_error_logger.gd"));
        script.reload();
        let report = Callable::from_fn("report", |arguments| note(&arguments[0].to_string()));
        let logger = script.instantiate(&[report.to_variant()]);
        Os::singleton().call("add_logger", std::slice::from_ref(&logger));
        Self(logger)
    }
}

impl Drop for ScriptErrorWatch {
    fn drop(&mut self) {
        Os::singleton().call("remove_logger", std::slice::from_ref(&self.0));
    }
}
