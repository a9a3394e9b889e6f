//! Spreads files over lanes, and puts their reports back in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError, RwLock, mpsc};
use std::thread;

use joinwise_model::Report;
use joinwise_net::Limit;

use crate::input::Input;
use crate::job::{Analysis, Settings};
use crate::lane::Lane;

/// How far a batch got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The files that an interruption kept from starting.
    pub not_started: usize,
}

/// Calls `each` with the reports of every input, in the order of `inputs`.
pub fn run(
    inputs: &[Input],
    settings: Settings,
    analysis: &Analysis,
    mut each: impl FnMut(Vec<Report>),
) -> Batch {
    let threads = settings.thread_count();
    let queue = Queue {
        inputs,
        settings: Arc::new(settings),
        analysis,
        threads,
        lanes: threads.min(inputs.len()),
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
    Batch {
        not_started: inputs.len() - delivered,
    }
}

struct Queue<'a> {
    inputs: &'a [Input],
    settings: Arc<Settings>,
    analysis: &'a Analysis,
    threads: usize,
    lanes: usize,
    next: AtomicUsize,
    /// Shared by the files that run side by side; held alone by one that needs all the memory.
    memory: RwLock<()>,
    /// How many inputs have been reported, which frees their models.
    delivered: Mutex<usize>,
    delivery: Condvar,
}

impl Queue<'_> {
    fn work(&self, done: &mpsc::Sender<(usize, Vec<Report>)>) {
        let mut lane = Lane::new(&self.settings, self.analysis, self.threads / self.lanes);
        lane.watches_memory = self.inputs.len() == 1;
        while !self.settings.progress.interrupted.load(Relaxed) {
            let index = self.next.fetch_add(1, Relaxed);
            if index >= self.inputs.len() {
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
        let input = &self.inputs[index];
        let shared = self.memory.read().unwrap_or_else(PoisonError::into_inner);
        let reports = lane.run(input);
        drop(shared);
        let is_short_of_memory = reports
            .iter()
            .any(|report| report.limit == Some(Limit::Memory));
        if !is_short_of_memory || self.lanes == 1 || matches!(input, Input::Stdin) {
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
        Lane::new(&self.settings, self.analysis, self.threads).run(input)
    }
}
