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
    /// Two parallel branches, of which one waits half way for the other.
    Link,
    /// A choice between two forks, whose branches merge before one join.
    Overlap,
    /// Any number of steps between a few places, like a program with jumps.
    Jumps,
    /// A subprocess, which inhibitor arcs see to be empty and reset arcs may cancel.
    Scope,
}

use Block::{Choice, Jumps, Link, Loop, Mutex, Overlap, Parallel, Scope, Sequence, Weighted};

pub const NESTED: &[Block] = &[Sequence, Choice, Parallel, Loop, Mutex, Weighted];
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

/// A sound net of about `size` transitions, from its first place to its second.
pub fn net(seed: u64, size: usize, blocks: &[Block], nesting: Nesting) -> (Net, Goal) {
    let mut maker = Maker {
        rng: Rng::with_seed(seed),
        builder: NetBuilder::default(),
        holes: Vec::new(),
        watchers: Vec::new(),
    };
    let (source, sink) = (maker.place(), maker.place());
    let mut open = vec![(source, sink, size, Vec::new())];
    while let Some((entry, exit, size, watchers)) = open.pop() {
        maker.watchers = watchers;
        let before = maker.builder.transition_count();
        if size <= 1 {
            maker.step([entry], [exit]);
            continue;
        }
        let block = blocks[maker.rng.usize(..blocks.len())];
        maker.lay_out(block, entry, exit);
        let left = size.saturating_sub(maker.builder.transition_count() - before);
        let shares = maker.share_out(left, nesting);
        let holes = maker.holes.drain(..).zip(shares);
        open.extend(holes.map(|((from, to, watchers), size)| (from, to, size, watchers)));
    }
    let net = maker.builder.build();
    let goal = Goal::workflow(&net, source, sink);
    (net, goal)
}

/// The transitions that complete, and that cancel, each scope around a place.
type Watchers = Vec<(TransitionId, Option<TransitionId>)>;

struct Maker {
    rng: Rng,
    builder: NetBuilder,
    /// The parts of the current block that are still to be filled.
    holes: Vec<(PlaceId, PlaceId, Watchers)>,
    watchers: Watchers,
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
        self.watchers.push((complete, cancel));
        let mut heads = vec![running];
        for _ in 0..self.rng.usize(1..3) {
            let (head, tail) = self.branch();
            self.step([tail], []);
            heads.push(head);
        }
        self.step([entry], heads);
    }

    fn share_out(&mut self, size: usize, nesting: Nesting) -> Vec<usize> {
        let count = self.holes.len();
        if nesting == Nesting::Deep {
            let mut shares = vec![1; count];
            shares[self.rng.usize(..count)] = size.saturating_sub(count - 1);
            return shares;
        }
        let spare = size.saturating_sub(count);
        let mut cuts: Vec<usize> = (1..count).map(|_| self.rng.usize(..=spare)).collect();
        cuts.extend([0, spare]);
        cuts.sort_unstable();
        cuts.windows(2).map(|pair| 1 + pair[1] - pair[0]).collect()
    }

    fn branch(&mut self) -> (PlaceId, PlaceId) {
        let [head, tail] = self.places();
        self.hole(head, tail);
        (head, tail)
    }

    fn hole(&mut self, from: PlaceId, to: PlaceId) {
        self.holes.push((from, to, self.watchers.clone()));
    }

    fn places<const COUNT: usize>(&mut self) -> [PlaceId; COUNT] {
        [(); COUNT].map(|()| self.place())
    }

    fn place(&mut self) -> PlaceId {
        let place = self.builder.place();
        for &(complete, cancel) in &self.watchers {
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
