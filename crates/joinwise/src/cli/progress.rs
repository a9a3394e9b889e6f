//! The progress line of a long run, on standard error and only on a terminal.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget};
use joinwise_model::wording;
use joinwise_net::Progress;

/// A run that is over sooner shows no line at all.
const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

pub struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub fn start(files: usize, progress: &Arc<Progress>, is_wanted: bool) -> Self {
        let bar = ProgressBar::hidden().with_style(indicatif::ProgressStyle::default_spinner());
        if is_wanted && !ProgressDrawTarget::stderr().is_hidden() {
            let (bar, progress) = (bar.clone(), Arc::clone(progress));
            thread::spawn(move || {
                thread::sleep(DELAY);
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while !bar.is_finished() {
                    bar.set_message(message(&bar, files, &progress));
                    bar.tick();
                    thread::sleep(REFRESH);
                }
            });
        }
        Self(bar)
    }

    /// Counts a file as done, and hides the line while its report is printed.
    pub fn file_done<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.inc(1);
        self.0.suspend(print)
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn message(bar: &ProgressBar, files: usize, progress: &Progress) -> String {
    let done = match files {
        1 => wording::count(progress.states.load(Relaxed), "state"),
        _ => format!("{} of {files} files", bar.position()),
    };
    format!("{done}, {} s", bar.elapsed().as_secs())
}
