//! Finds a display, and says what to do when there is none.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::miniquad::conf::{Conf, LinuxBackend};

use crate::error::{Error, Result};

pub(super) fn no_window(cause: impl Display) -> Error {
    Error::unusable(format_args!(
        "cannot open a window: {cause}\nWith no display, `lockstride demo` plays a whole match and \
         prints how it went."
    ))
}

fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).filter(|it| !it.is_empty()).map(|it| it.to_string_lossy().into())
}

/// Only Linux heeds the answer.
pub(super) fn find() -> Result<LinuxBackend> {
    if !cfg!(target_os = "linux") || variable("DISPLAY").is_some() {
        Ok(LinuxBackend::X11Only)
    } else if variable("WAYLAND_DISPLAY").is_some() {
        Ok(LinuxBackend::WaylandOnly)
    } else {
        Err(no_window("there is no display, since neither DISPLAY nor WAYLAND_DISPLAY is set"))
    }
}

/// Opens a window and runs `frames` in it. macroquad panics if it cannot, which becomes an error.
pub(super) fn run(conf: Conf, frames: impl Future<Output = ()> + 'static) -> Result<()> {
    let is_open = Arc::new(AtomicBool::new(false));
    let (for_hook, for_window) = (Arc::clone(&is_open), Arc::clone(&is_open));
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if for_hook.load(Ordering::Relaxed) {
            usual_hook(info);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            for_window.store(true, Ordering::Relaxed);
            frames.await;
        });
    }));
    let Err(payload) = outcome else { return Ok(()) };
    if is_open.load(Ordering::Relaxed) {
        panic::resume_unwind(payload);
    }
    let detail = payload.downcast_ref::<String>().map(String::as_str);
    let detail = detail.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
    let name = variable("DISPLAY").or(variable("WAYLAND_DISPLAY"));
    let name = name.map_or(String::new(), |name| format!(" `{name}`"));
    Err(no_window(format_args!("the display{name} does not answer, or lacks OpenGL ({detail})")))
}
