//! The elements that order their children.

use joinwise_model::{ElementId, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Tokens, Transition};

use super::Translator;

impl Translator<'_> {
    pub(super) fn sequence(&mut self, id: ElementId, mut entry: PlaceId, exit: PlaceId) {
        let steps: Vec<_> = self.route.steps(id).collect();
        let Some(&last) = steps.last() else {
            let arcs = Transition::between([entry], [exit]);
            self.step(id, "skip", StepRole::Silent, arcs);
            return;
        };
        for (&step, &next) in steps.iter().zip(&steps[1..]) {
            let between = self.entry(next);
            self.ends[step.index()] = Some((entry, between));
            if !self.outlook[step].may_complete {
                self.cut_off.push(between);
                self.note_if_cut_off(next, step);
            }
            entry = between;
        }
        self.ends[last.index()] = Some((entry, exit));
    }

    /// The children run as parallel branches that each hold one lock throughout.
    pub(super) fn any_sequence(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        let turn = self.place(id, "turn", PlaceRole::Bookkeeping);
        let mut split = Transition::between([entry], [turn]);
        let mut join = Transition::between([turn], [exit]);
        for &child in self.route.children(id) {
            let queued = self.place(child, "queued", PlaceRole::Ready);
            let leaving = self.place(child, "leaving", PlaceRole::Bookkeeping);
            let finished = self.place(child, "finished", PlaceRole::Finished);
            let take = Transition::between([queued, turn], [self.connect(child, leaving)]);
            self.step(id, "pick", StepRole::Chooses(vec![child]), take);
            let release = Transition::between([leaving], [finished, turn]);
            self.step(id, "release", StepRole::Silent, release);
            split = split.giving([queued]);
            join = join.taking([finished]);
        }
        self.step(id, "split", StepRole::Routes, split);
        self.join(id, join);
    }

    pub(super) fn choice(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        for &child in self.route.children(id) {
            let arcs = Transition::between([entry], [self.connect(child, exit)]);
            self.step(id, "pick", StepRole::Chooses(vec![child]), arcs);
        }
    }

    pub(super) fn condition(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        for side in [true, false] {
            let branches = self.route.side(id, side);
            let entries = match branches[..] {
                [] => vec![exit],
                [only] => vec![self.connect(only, exit)],
                _ => self.joined(id, &branches, exit),
            };
            let arcs = Transition::between([entry], entries);
            self.step(id, &side.to_string(), StepRole::Chooses(branches), arcs);
        }
    }

    pub(super) fn parallel_sync(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        let entries = self.joined(id, self.route.children(id), exit);
        let arcs = Transition::between([entry], entries);
        self.step(id, "split", StepRole::Routes, arcs);
    }

    pub(super) fn parallel_no_sync(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        let mut split = Transition::between([entry], [exit]);
        for &child in self.route.children(id) {
            let ended = self.place(child, "ended", PlaceRole::Bookkeeping);
            split = split.giving([self.connect(child, ended)]);
        }
        self.step(id, "split", StepRole::Routes, split);
    }

    /// Branches arrive in one place. The join takes `number` of them, once, and issues a pass for
    /// each of the others, which lets it go when it arrives.
    pub(super) fn partial_join(
        &mut self,
        id: ElementId,
        number: usize,
        entry: PlaceId,
        exit: PlaceId,
    ) {
        let branches = self.route.children(id);
        let some_may_vanish = self.outlook.count(branches, |branch| branch.may_vanish) > 0;
        let arrived = self.place(id, "arrived", PlaceRole::Holds);
        let open = self.counter(id, "open", self.outlook[id].may_vanish);
        let passes = self.counter(id, "passes", some_may_vanish);

        let mut split = Transition::between([entry], [open.place]);
        for &branch in branches {
            split = split.giving([self.connect(branch, arrived)]);
        }
        self.step(id, "split", StepRole::Routes, split);

        let join = Transition {
            inputs: vec![(arrived, number as Tokens)],
            outputs: vec![
                (exit, 1),
                (passes.place, (branches.len() - number) as Tokens),
            ],
            ..Transition::default()
        };
        self.join(id, open.counted_down_by(join));
        let late = passes.counted_down_by(Transition::between([arrived], []));
        self.step(id, "late", StepRole::Silent, late);
    }

    pub(super) fn while_do(&mut self, id: ElementId, entry: PlaceId, exit: PlaceId) {
        let leave = Transition::between([entry], [exit]);
        self.step(id, "exit", StepRole::Chooses(Vec::new()), leave);
        for &body in self.route.children(id) {
            let arcs = Transition::between([entry], [self.connect(body, entry)]);
            let repeat = self.step(id, "repeat", StepRole::Chooses(vec![body]), arcs);
            if self.outlook.piles_up_work(self.route, id) {
                self.repeats.push(repeat);
            }
        }
    }

    /// Joins `branches` before `exit`, and returns their entries.
    fn joined(&mut self, id: ElementId, branches: &[ElementId], exit: PlaceId) -> Vec<PlaceId> {
        let (mut entries, mut arrivals) = (Vec::new(), Vec::new());
        for &branch in branches {
            let finished = self.place(branch, "finished", PlaceRole::Finished);
            entries.push(self.connect(branch, finished));
            arrivals.push(finished);
        }
        self.join(id, Transition::between(arrivals, [exit]));
        entries
    }

    fn join(&mut self, id: ElementId, arcs: Transition) {
        let join = self.step(id, "join", StepRole::Routes, arcs);
        self.note_if_never_joined(id, join);
    }
}
