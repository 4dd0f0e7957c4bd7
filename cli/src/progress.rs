//! Progress on standard error. It shows only on a terminal, and is wiped when it is dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// For work that can be counted in ticks.
pub(crate) fn bar(doing: &'static str, ticks: u64) -> ProgressBar {
    styled(ProgressBar::new(ticks), doing, "{msg} [{bar:30}] tick {pos} of {len}, {eta} left")
}

/// For work that cannot be counted.
pub(crate) fn spinner(doing: &'static str) -> ProgressBar {
    let spinner = styled(ProgressBar::new_spinner(), doing, "{msg} {spinner} {elapsed}");
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

fn styled(progress: ProgressBar, doing: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| progress.style());
    let style = style.progress_chars("=> ").tick_chars(r"|/-\ ");
    let progress =
        progress.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
    // At once, and not whenever a busy machine gets round to the spinner's thread.
    progress.tick();
    progress
}
