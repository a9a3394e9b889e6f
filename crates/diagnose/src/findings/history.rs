//! What a run did, token by token: who made each one, and who took it.

use joinwise_model::{ElementId, Model, PlaceRole};
use joinwise_net::{Goal, Marking, PlaceId, Run, Tokens, TransitionId};

/// The position in the run of the step that made a token; `None` for a token of the start.
pub(super) type Maker = Option<usize>;

pub(super) struct History<'a> {
    pub model: &'a Model,
    pub goal: &'a Goal,
    pub steps: &'a [TransitionId],
    pub end: Marking,
    /// For each place, who made the tokens that it holds at the end, oldest first.
    holdings: Vec<Vec<(Maker, Tokens)>>,
    /// For each step, who made the tokens that it took, and where they lay.
    causes: Vec<Vec<(Maker, PlaceId)>>,
    last_taker: Vec<Option<usize>>,
}

impl<'a> History<'a> {
    pub fn of(model: &'a Model, goal: &'a Goal, run: &'a Run) -> Self {
        let start = &goal.starts[run.start];
        let mut history = Self {
            model,
            goal,
            steps: &run.steps,
            end: start.clone(),
            holdings: vec![Vec::new(); model.net.place_count()],
            causes: Vec::with_capacity(run.steps.len()),
            last_taker: vec![None; model.net.place_count()],
        };
        for (place, count) in start.marked() {
            history.holdings[place.index()].push((None, count));
        }
        for (position, &step) in run.steps.iter().enumerate() {
            history.record(position, step);
        }
        history
    }

    /// The marked places that a user can see, less those in which a finished case may leave tokens.
    pub fn stuck_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        self.end.marked().map(|(place, _)| place).filter(|&place| {
            self.model.origins[place].role != PlaceRole::Bookkeeping
                && !self.goal.may_rest_in(place)
        })
    }

    /// Who made the tokens in `place` at the end, oldest first; a step that made several comes twice.
    pub fn makers(&self, place: PlaceId) -> impl Iterator<Item = Maker> + '_ {
        let batches = self.holdings[place.index()].iter();
        batches.flat_map(|&(maker, count)| std::iter::repeat_n(maker, count.min(2) as usize))
    }

    pub fn causes(&self, position: usize) -> &[(Maker, PlaceId)] {
        &self.causes[position]
    }

    /// The last step that lowered the count of `place`.
    pub fn last_taker(&self, place: PlaceId) -> Option<usize> {
        self.last_taker[place.index()]
    }

    pub fn element_at(&self, position: usize) -> ElementId {
        self.model.origins[self.steps[position]].element
    }

    /// The latest step that both tokens descend from: where their branches parted.
    pub fn fork_of(&self, first: Maker, second: Maker) -> Option<usize> {
        const BOTH: u8 = 0b11;
        let mut descends = vec![0u8; self.steps.len()];
        descends[first?] |= 0b01;
        descends[second?] |= 0b10;
        for position in (0..self.steps.len()).rev() {
            if descends[position] == BOTH {
                return Some(position);
            }
            for &(cause, place) in &self.causes[position] {
                let carries_control = self.model.origins[place].role != PlaceRole::Bookkeeping;
                if let Some(cause) = cause.filter(|_| carries_control) {
                    descends[cause] |= descends[position];
                }
            }
        }
        None
    }

    fn record(&mut self, position: usize, step: TransitionId) {
        let arcs = &self.model.net[step];
        let mut causes = Vec::new();
        for &(place, weight) in &arcs.inputs {
            self.take(place, weight, &mut causes);
            if arcs.gives(place) < weight {
                self.last_taker[place.index()] = Some(position);
            }
        }
        for &place in &arcs.resets {
            if self.end[place] > 0 {
                self.take(place, self.end[place], &mut Vec::new());
                self.last_taker[place.index()] = Some(position);
            }
        }
        for &(place, weight) in &arcs.outputs {
            self.end[place] += weight;
            self.holdings[place.index()].push((Some(position), weight));
        }
        self.causes.push(causes);
    }

    /// Takes the newest tokens. Tokens in one place are alike, so any order is a true account.
    fn take(&mut self, place: PlaceId, mut wanted: Tokens, causes: &mut Vec<(Maker, PlaceId)>) {
        self.end[place] -= wanted;
        let batches = &mut self.holdings[place.index()];
        while wanted > 0
            && let Some((maker, count)) = batches.pop()
        {
            causes.push((maker, place));
            batches.extend((count > wanted).then(|| (maker, count - wanted)));
            wanted = wanted.saturating_sub(count);
        }
    }
}
