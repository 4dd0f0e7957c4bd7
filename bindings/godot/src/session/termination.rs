//! Godot dies at once on SIGTERM and Ctrl+C, which is how a dedicated server is stopped. That would
//! lose what it has not saved, and leave its clients waiting.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static IS_WATCHING: AtomicBool = AtomicBool::new(false);

/// From now on, the first such signal quits the tree, which stops its matches. A second still kills.
pub(super) fn quit_on_termination(mut tree: Gd<SceneTree>) -> io::Result<()> {
    if IS_WATCHING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let is_asked = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, is_asked.clone())?;
        flag::register(signal, is_asked.clone())?;
    }
    let mut quitting = tree.clone();
    let poll = Callable::from_fn("quit_on_termination", move |_| {
        if is_asked.load(Ordering::Relaxed) {
            quitting.quit();
        }
    });
    tree.connect("process_frame", &poll);
    Ok(())
}
