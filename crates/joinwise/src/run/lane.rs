//! Works on one file at a time, on threads of its own, and watches its limits.
//!
//! Analyses stop themselves at their limits. The watch is for what cannot: a read from a pipe that
//! stays silent, a call into a library, or freeing gigabytes.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use joinwise_model::Report;
use joinwise_net::Limit;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::job::{self, Analysis, Settings};
use crate::input::File;

/// Readers recurse once for each level of nesting. Only the pages that are touched take memory.
const STACK_BYTES: usize = 32 << 20;
/// How long an analysis has, past its limit, to report what it knows.
const GRACE: Duration = Duration::from_millis(300);
const WATCH_INTERVAL: Duration = Duration::from_millis(3);

pub(crate) struct Lane<'a> {
    settings: &'a Arc<Settings>,
    analysis: &'a Analysis,
    threads: usize,
    /// A pool for each lane, so that no thread that one model waits for is stolen by another.
    pool: Option<ThreadPool>,
    /// Most files are done sooner than a thread starts, so these wait until one is not.
    unstarted: Vec<ThreadBuilder>,
    /// A job that is given up keeps its memory, so that only helps where no other job follows.
    pub watches_memory: bool,
}

impl<'a> Lane<'a> {
    pub fn new(settings: &'a Arc<Settings>, analysis: &'a Analysis, threads: usize) -> Self {
        Self {
            settings,
            analysis,
            threads,
            pool: None,
            unstarted: Vec::new(),
            watches_memory: false,
        }
    }

    pub fn run(&mut self, file: &File) -> Vec<Report> {
        let Some(pool) = self.pool.take().or_else(|| self.new_pool()) else {
            return vec![job::stopped(file, Limit::Memory, &self.settings.budget())];
        };
        let (sender, receiver) = mpsc::channel();
        let (owned_file, settings, analysis) = (
            file.clone(),
            Arc::clone(self.settings),
            Arc::clone(self.analysis),
        );
        // Nobody listens any more if the watch has given up, and then the report is of no use.
        pool.spawn(move || {
            job::run(&owned_file, &settings, &analysis, &mut |report| {
                drop(sender.send(report))
            })
        });
        let mut reports = Vec::new();
        loop {
            let budget = self.settings.budget();
            match self.watch(&receiver) {
                Ok(Some(report)) => reports.push(report),
                Ok(None) => {
                    self.pool = Some(pool);
                    return reports;
                }
                Err(limit) => {
                    reports.push(job::stopped(file, limit, &budget));
                    return reports;
                }
            }
        }
    }

    /// Only its first worker is started.
    fn new_pool(&mut self) -> Option<ThreadPool> {
        self.unstarted.clear();
        let builder = ThreadPoolBuilder::new().num_threads(self.threads);
        let pool = builder.spawn_handler(|worker| match worker.index() {
            0 => start(worker),
            _ => {
                self.unstarted.push(worker);
                Ok(())
            }
        });
        pool.build().ok()
    }

    /// The next report, or `None` after the file's last.
    fn watch(&mut self, reports: &mpsc::Receiver<Report>) -> Result<Option<Report>, Limit> {
        let started = Instant::now();
        let mut interrupted_at = None;
        loop {
            match reports.recv_timeout(WATCH_INTERVAL) {
                Ok(report) => return Ok(Some(report)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
            self.settings.control.mark_slow();
            self.unstarted
                .drain(..)
                .try_for_each(start)
                .map_err(|_| Limit::Memory)?;
            if started.elapsed().saturating_sub(GRACE) > self.settings.timeout {
                return Err(Limit::Time);
            }
            if self.watches_memory && self.settings.is_well_past_memory() {
                return Err(Limit::Memory);
            }
            if self.settings.control.is_cancelled()
                && interrupted_at.get_or_insert_with(Instant::now).elapsed() > GRACE
            {
                return Err(Limit::Interrupted);
            }
        }
    }
}

fn start(worker: ThreadBuilder) -> std::io::Result<()> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(|| worker.run()).map(drop)
}
