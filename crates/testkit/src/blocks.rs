//! Workflow nets made of nested blocks, which are sound by construction.

use fastrand::Rng;
use joinwise_net::{Goal, Net, NetBuilder, PlaceId, Transition, TransitionId};

/// Each block takes one token from its entry to its exit and leaves nothing behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Sequence,
    Choice,
    Parallel,
    Loop,
    /// Parallel branches that each hold one lock for a while.
    Mutex,
    /// A step that is done several times over, between two weighted arcs. Not safe.
    Weighted,
    /// Parallel branches that each hold some of a pool's tokens for a part of their way. Not safe.
    Semaphore,
    /// Several tokens go through one inner block. Not safe.
    Batch,
    /// A lock, which steps at any depth inside take and give back.
    Resource,
    /// Two parallel branches, of which one waits half way for the other.
    Link,
    /// A choice between two forks, whose branches merge before one join.
    Overlap,
    /// Any number of steps between a few places, like a program with jumps.
    Jumps,
    /// A subprocess, which inhibitor arcs see to be empty and reset arcs may cancel.
    Scope,
}

use Block::{Batch, Choice, Jumps, Link, Loop, Mutex, Overlap, Parallel};
use Block::{Resource, Scope, Semaphore, Sequence, Weighted};

pub const NESTED: &[Block] = &[Sequence, Choice, Parallel, Loop, Mutex, Weighted];
/// Other ways to write locks and weights.
pub const POOLED: &[Block] = &[Sequence, Choice, Parallel, Loop, Semaphore, Batch, Resource];
pub const FREE_CHOICE: &[Block] = &[Sequence, Choice, Parallel, Loop, Link, Overlap, Jumps];
/// The blocks that never put two tokens in a place.
pub const SAFE: &[Block] = &[
    Sequence, Choice, Parallel, Loop, Mutex, Link, Overlap, Jumps, Scope,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// A block shares its size out at random, so the depth is logarithmic.
    Bushy,
    /// One part of each block gets nearly all of its size, so the depth is linear.
    Deep,
}

impl Nesting {
    /// Divides `size` among `count` parts.
    pub(crate) fn share_out(self, size: usize, count: usize, rng: &mut Rng) -> Vec<usize> {
        if self == Self::Deep {
            let mut shares = vec![1; count];
            shares[rng.usize(..count)] = size.saturating_sub(count - 1);
            return shares;
        }
        let spare = size.saturating_sub(count);
        let mut cuts: Vec<usize> = (1..count).map(|_| rng.usize(..=spare)).collect();
        cuts.extend([0, spare]);
        cuts.sort_unstable();
        cuts.windows(2).map(|pair| 1 + pair[1] - pair[0]).collect()
    }
}

/// A sound net of about `size` transitions, from its first place to its second.
pub fn net(seed: u64, size: usize, blocks: &[Block], nesting: Nesting) -> (Net, Goal) {
    let mut maker = Maker {
        rng: Rng::with_seed(seed),
        builder: NetBuilder::default(),
        holes: Vec::new(),
        around: Surroundings::default(),
    };
    let (source, sink) = (maker.place(), maker.place());
    let mut open = vec![(source, sink, size, Surroundings::default())];
    while let Some((entry, exit, size, around)) = open.pop() {
        maker.around = around;
        let before = maker.builder.transition_count();
        if size <= 1 {
            maker.task(entry, exit);
            continue;
        }
        let block = blocks[maker.rng.usize(..blocks.len())];
        maker.lay_out(block, entry, exit);
        let left = size.saturating_sub(maker.builder.transition_count() - before);
        let shares = nesting.share_out(left, maker.holes.len(), &mut maker.rng);
        let holes = maker.holes.drain(..).zip(shares);
        open.extend(holes.map(|((from, to, around), size)| (from, to, size, around)));
    }
    let net = maker.builder.build();
    let goal = Goal::workflow(&net, source, sink);
    (net, goal)
}

#[derive(Clone, Default)]
struct Surroundings {
    /// The transitions that complete, and that cancel, each scope.
    watchers: Vec<(TransitionId, Option<TransitionId>)>,
    /// That of the nearest [`Block::Resource`].
    lock: Option<PlaceId>,
}

struct Maker {
    rng: Rng,
    builder: NetBuilder,
    /// The parts of the current block that are still to be filled.
    holes: Vec<(PlaceId, PlaceId, Surroundings)>,
    around: Surroundings,
}

impl Maker {
    fn lay_out(&mut self, block: Block, entry: PlaceId, exit: PlaceId) {
        match block {
            Sequence => {
                let middle = self.place();
                self.hole(entry, middle);
                self.hole(middle, exit);
            }
            Choice => (0..self.rng.usize(2..4)).for_each(|_| self.hole(entry, exit)),
            Parallel => {
                let (heads, tails): (Vec<_>, Vec<_>) =
                    (0..self.rng.usize(2..4)).map(|_| self.branch()).unzip();
                self.step([entry], heads);
                self.step(tails, [exit]);
            }
            Loop => {
                let (head, tail) = self.branch();
                self.hole(tail, head);
                self.step([entry], [head]);
                self.step([tail], [exit]);
            }
            Mutex => self.mutex(entry, exit),
            Weighted => {
                let (times, [many, done, rest]) = (self.rng.usize(2..5), self.places());
                self.step([entry], vec![many; times]);
                self.step([many], [done]);
                self.step(vec![done; times], [rest]);
                self.hole(rest, exit);
            }
            Semaphore => self.semaphore(entry, exit),
            Batch => {
                let (times, (head, tail)) = (self.rng.usize(2..4), self.branch());
                self.step([entry], vec![head; times]);
                self.step(vec![tail; times], [exit]);
            }
            Resource => {
                let lock = self.place();
                self.around.lock = Some(lock);
                let (head, tail) = self.branch();
                self.step([entry], [head, lock]);
                self.step([tail, lock], [exit]);
            }
            Link => {
                let [a, b, c, d, link] = [(); 5].map(|()| self.branch());
                self.step([entry], [a.0, c.0]);
                self.step([a.1], [b.0, link.0]);
                self.step([c.1, link.1], [d.0]);
                self.step([b.1, d.1], [exit]);
            }
            Overlap => {
                let merged: [PlaceId; 2] = self.places();
                for _ in 0..2 {
                    let heads: [PlaceId; 2] = self.places();
                    self.step([entry], heads);
                    self.hole(heads[0], merged[0]);
                    self.hole(heads[1], merged[1]);
                }
                self.step(merged, [exit]);
            }
            Jumps => self.jumps(entry, exit),
            Scope => self.scope(entry, exit),
        }
    }

    fn mutex(&mut self, entry: PlaceId, exit: PlaceId) {
        let lock = self.place();
        let (mut heads, mut tails) = (vec![lock], vec![lock]);
        for _ in 0..self.rng.usize(2..4) {
            let ([head, tail], critical) = (self.places(), self.branch());
            self.step([head, lock], [critical.0]);
            self.step([critical.1], [tail, lock]);
            heads.push(head);
            tails.push(tail);
        }
        self.step([entry], heads);
        self.step(tails, [exit]);
    }

    fn semaphore(&mut self, entry: PlaceId, exit: PlaceId) {
        let (pool, size) = (self.place(), self.rng.usize(1..4));
        let (mut heads, mut tails) = (vec![pool; size], vec![pool; size]);
        for _ in 0..self.rng.usize(2..4) {
            let [before, critical, after] = [(); 3].map(|()| self.branch());
            let held = vec![pool; self.rng.usize(1..=size)];
            self.step([&held[..], &[before.1]].concat(), [critical.0]);
            self.step([critical.1], [&held[..], &[after.0]].concat());
            heads.push(before.0);
            tails.push(after.1);
        }
        self.step([entry], heads);
        self.step(tails, [exit]);
    }

    fn task(&mut self, entry: PlaceId, exit: PlaceId) {
        if let Some(lock) = self.around.lock.filter(|_| self.rng.u32(..4) == 0) {
            let busy = self.place();
            self.step([entry, lock], [busy]);
            self.step([busy], [exit, lock]);
        } else {
            self.step([entry], [exit]);
        }
    }

    fn jumps(&mut self, entry: PlaceId, exit: PlaceId) {
        let labels: Vec<PlaceId> = (0..self.rng.usize(2..6)).map(|_| self.place()).collect();
        let mut last = entry;
        for &label in &labels {
            self.hole(last, label);
            let target = labels[self.rng.usize(..labels.len())];
            self.step([label], [target]);
            last = label;
        }
        self.step([last], [exit]);
    }

    fn scope(&mut self, entry: PlaceId, exit: PlaceId) {
        let running = self.place();
        let complete = self.step([running], [exit]);
        let cancel = self.rng.bool().then(|| self.step([running], [exit]));
        self.around.watchers.push((complete, cancel));
        let mut heads = vec![running];
        for _ in 0..self.rng.usize(1..3) {
            let (head, tail) = self.branch();
            self.step([tail], []);
            heads.push(head);
        }
        self.step([entry], heads);
    }

    fn branch(&mut self) -> (PlaceId, PlaceId) {
        let [head, tail] = self.places();
        self.hole(head, tail);
        (head, tail)
    }

    fn hole(&mut self, from: PlaceId, to: PlaceId) {
        self.holes.push((from, to, self.around.clone()));
    }

    fn places<const COUNT: usize>(&mut self) -> [PlaceId; COUNT] {
        [(); COUNT].map(|()| self.place())
    }

    fn place(&mut self) -> PlaceId {
        let place = self.builder.place();
        for &(complete, cancel) in &self.around.watchers {
            self.builder[complete].inhibitors.push((place, 1));
            if let Some(cancel) = cancel {
                self.builder[cancel].resets.push(place);
            }
        }
        place
    }

    fn step(
        &mut self,
        inputs: impl IntoIterator<Item = PlaceId>,
        outputs: impl IntoIterator<Item = PlaceId>,
    ) -> TransitionId {
        self.builder
            .transition(Transition::between(inputs, outputs))
    }
}
