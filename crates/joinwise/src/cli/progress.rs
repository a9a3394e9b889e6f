//! The progress line of a long run, on standard error and only on a terminal.

use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget};
use joinwise_model::wording;

use crate::Control;

/// A run that is over sooner shows no line at all.
const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

pub struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub fn start(control: &Control, is_wanted: bool) -> Self {
        let bar = ProgressBar::hidden().with_style(indicatif::ProgressStyle::default_spinner());
        if is_wanted && !ProgressDrawTarget::stderr().is_hidden() {
            let (bar, control) = (bar.clone(), control.clone());
            thread::spawn(move || {
                thread::sleep(DELAY);
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while !bar.is_finished() {
                    bar.set_message(message(&bar, &control));
                    bar.tick();
                    thread::sleep(REFRESH);
                }
            });
        }
        Self(bar)
    }

    /// Hides the line while a report is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn message(bar: &ProgressBar, control: &Control) -> String {
    let done = match control.files() {
        1 => wording::count(control.states(), "state"),
        files => format!("{} of {files} files", control.files_done()),
    };
    format!("{done}, {} s", bar.elapsed().as_secs())
}
