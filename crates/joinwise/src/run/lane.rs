//! Works on one file at a time, on threads of its own, and watches its limits.
//!
//! Analyses stop themselves at their limits. The watch is for what cannot: a read from a pipe that
//! stays silent, a call into a library, or freeing gigabytes.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use joinwise_model::Report;
use joinwise_net::{Budget, Limit};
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

/// The watch sleeps on the end alone: a report that woke it would take the core from its worker.
struct Job {
    reports: mpsc::Receiver<Report>,
    end: mpsc::Receiver<Infallible>,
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
        let (sender, reports) = mpsc::channel();
        let (running, end) = mpsc::channel();
        let (owned_file, settings, analysis) = (
            file.clone(),
            Arc::clone(self.settings),
            Arc::clone(self.analysis),
        );
        // Nobody listens any more if the watch has given up, and then the report is of no use.
        pool.spawn(move || {
            job::run(&owned_file, &settings, &analysis, &mut |report| {
                drop(sender.send(report))
            });
            drop(running);
        });
        let mut received = Vec::new();
        match self.watch(&Job { reports, end }, &mut received) {
            None => self.pool = Some(pool),
            Some((limit, budget)) => received.push(job::stopped(file, limit, &budget)),
        }
        received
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

    /// Receives all of the job's reports, or gives the limit and the budget of the model that is given up.
    fn watch(&mut self, job: &Job, received: &mut Vec<Report>) -> Option<(Limit, Budget)> {
        let (mut started, mut budget) = (Instant::now(), self.settings.budget());
        let mut interrupted_at = None;
        loop {
            let has_ended = job.end.recv_timeout(WATCH_INTERVAL) != Err(RecvTimeoutError::Timeout);
            let before = received.len();
            received.extend(job.reports.try_iter());
            if has_ended {
                return None;
            } else if received.len() > before {
                (started, budget, interrupted_at) = (Instant::now(), self.settings.budget(), None);
            } else if let Err(limit) = self.attend(started, &mut interrupted_at) {
                return Some((limit, budget));
            }
        }
    }

    /// Gives a slow model its other threads, and holds it to its limits.
    fn attend(
        &mut self,
        started: Instant,
        interrupted_at: &mut Option<Instant>,
    ) -> Result<(), Limit> {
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
        Ok(())
    }
}

fn start(worker: ThreadBuilder) -> std::io::Result<()> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(|| worker.run()).map(drop)
}
