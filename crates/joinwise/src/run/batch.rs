//! Spreads files over lanes, and puts their reports back in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError, RwLock, mpsc};
use std::thread;

use joinwise_model::Report;
use joinwise_net::Limit;

use super::job::{Analysis, Settings};
use super::lane::Lane;
use super::memory;
use crate::input::File;

/// Calls `each` with the reports of each file in turn, until the run is cancelled.
pub(super) fn run(
    files: &[File],
    settings: Settings,
    analysis: &Analysis,
    mut each: impl FnMut(Vec<Report>),
) {
    let threads = memory::thread_count(settings.threads);
    if let ([file], false) = (files, settings.control.is_cancelled()) {
        let settings = Arc::new(settings);
        let mut lane = Lane::new(&settings, analysis, threads);
        lane.watches_memory = true;
        return each(lane.run(file));
    }
    settings.control.mark_slow();
    let queue = Queue {
        files,
        settings: Arc::new(settings),
        analysis,
        threads,
        lanes: threads.min(files.len()),
        next: AtomicUsize::new(0),
        memory: RwLock::new(()),
        delivered: Mutex::new(0),
        delivery: Condvar::new(),
    };
    let mut delivered = 0;
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, queue.lanes) {
            let queue = &queue;
            scope.spawn(move || queue.work(&sender));
        }
        let mut early = BTreeMap::new();
        for (index, reports) in receiver {
            early.insert(index, reports);
            while let Some(reports) = early.remove(&delivered) {
                delivered += 1;
                each(reports);
                *queue
                    .delivered
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner) = delivered;
                queue.delivery.notify_all();
            }
        }
    });
}

struct Queue<'a> {
    files: &'a [File],
    settings: Arc<Settings>,
    analysis: &'a Analysis,
    threads: usize,
    lanes: usize,
    next: AtomicUsize,
    /// Shared by the files that run side by side; held alone by one that needs all the memory.
    memory: RwLock<()>,
    /// How many files have been reported, which frees their models.
    delivered: Mutex<usize>,
    delivery: Condvar,
}

impl Queue<'_> {
    fn work(&self, done: &mpsc::Sender<(usize, Vec<Report>)>) {
        let mut lane = Lane::new(&self.settings, self.analysis, self.threads / self.lanes);
        while !self.settings.control.is_cancelled() {
            let index = self.next.fetch_add(1, Relaxed);
            if index >= self.files.len() {
                return;
            }
            if done.send((index, self.reports(index, &mut lane))).is_err() {
                return;
            }
        }
    }

    /// A file that runs out of memory beside others is tried again alone, once those before it are
    /// reported, so that its verdict does not depend on its neighbours.
    fn reports(&self, index: usize, lane: &mut Lane) -> Vec<Report> {
        let file = &self.files[index];
        let shared = self.memory.read().unwrap_or_else(PoisonError::into_inner);
        let reports = lane.run(file);
        drop(shared);
        let is_short_of_memory = reports
            .iter()
            .any(|report| report.limit == Some(Limit::Memory));
        if !is_short_of_memory || self.lanes == 1 || matches!(file, File::Stdin) {
            return reports;
        }
        drop(reports);
        let delivered = self
            .delivered
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        drop(
            self.delivery
                .wait_while(delivered, |&mut count| count < index),
        );
        let _alone = self.memory.write().unwrap_or_else(PoisonError::into_inner);
        Lane::new(&self.settings, self.analysis, self.threads).run(file)
    }
}
