//! What a run did, token by token: who made each one, and who took it.

use hashbrown::HashMap;
use joinwise_model::{ElementId, Model, PlaceRole};
use joinwise_net::{Goal, Marking, PlaceId, Run, Tokens, TransitionId};

/// The position in the run of the step that made a token; `None` for a token of the start.
pub(super) type Maker = Option<usize>;

pub(super) struct History<'a> {
    pub model: &'a Model,
    pub goal: &'a Goal,
    pub start: usize,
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
            start: run.start,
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
        let heirs = self.heirs(Some(first?), Some(second?));
        heirs.iter().rposition(|&heirs| heirs == [true; 2])
    }

    /// The first safe place that the two tokens in `place` both passed since their branches parted,
    /// and who put each of them there.
    pub fn first_meeting(&self, place: PlaceId) -> (PlaceId, Maker, Maker) {
        let mut makers = self.makers(place);
        let (first, second) = (makers.next().flatten(), makers.next().flatten());
        let mut passed = [HashMap::new(), HashMap::new()];
        for (position, heirs) in self.heirs(first, second).into_iter().enumerate() {
            let own = usize::from(heirs[1]);
            for &(maker, from) in self.causes[position]
                .iter()
                .filter(|_| heirs[0] != heirs[1])
            {
                if !self.carries_control(from) || !self.goal.safe.contains(from.index()) {
                    continue;
                } else if let Some(&earlier) = passed[1 - own].get(&from) {
                    return (from, earlier, maker);
                }
                passed[own].insert(from, maker);
            }
        }
        (place, first, second)
    }

    /// For each step, which of two tokens descend from it.
    fn heirs(&self, first: Maker, second: Maker) -> Vec<[bool; 2]> {
        let mut heirs = vec![[false; 2]; self.steps.len()];
        for (token, maker) in [first, second].into_iter().enumerate() {
            maker
                .into_iter()
                .for_each(|maker| heirs[maker][token] = true);
            for position in (0..self.steps.len()).rev() {
                let causes = self.causes[position]
                    .iter()
                    .filter(|it| self.carries_control(it.1));
                for cause in causes.filter_map(|it| it.0) {
                    heirs[cause][token] |= heirs[position][token];
                }
            }
        }
        heirs
    }

    fn carries_control(&self, place: PlaceId) -> bool {
        self.model.origins[place].role != PlaceRole::Bookkeeping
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
