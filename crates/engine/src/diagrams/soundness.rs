//! Holds the reachable markings against a goal: each of its clauses says that some set is empty.

use joinwise_net::{Answer, Change, Completion, Fault, Goal, Guard, Limit, PlaceId, Run, Tokens};

use super::forest::Node;
use super::reachable::Reachable;

impl Reachable<'_> {
    /// Dead groups are reported only of a net that has no other fault.
    pub fn decide(&mut self, goal: &Goal) -> Result<Answer, Limit> {
        Ok(self.fault(goal)?.map_or(Answer::Sound, Answer::Unsound))
    }

    fn fault(&mut self, goal: &Goal) -> Result<Option<Fault>, Limit> {
        for (start, marking) in goal.starts.iter().enumerate() {
            if let Some(place) = goal.overfull_place(marking) {
                let steps = Vec::new();
                let run = Run { start, steps };
                return Ok(Some(Fault::Unsafe { run, place }));
            }
        }
        self.saturate()?;
        if let Some(place) = self.seen.overfilled {
            let run = self.overfilling(place)?;
            return Ok(Some(Fault::Unsafe { run, place }));
        }
        let endings = match &goal.completion {
            Completion::Exactly(finals) => finals.iter().map(|end| self.exactly(end)).collect(),
            Completion::Resting { places, .. } => {
                let most =
                    |place: PlaceId| Tokens::MAX * Tokens::from(places.contains(place.index()));
                vec![self.condition(|place| (0, most(place)))]
            }
        };
        let finals = self.enabling(&endings)?;
        let improper = self.improper(goal, finals)?;
        if let Some(run) = self.run_into(improper)? {
            return Ok(Some(Fault::Improper(run)));
        }
        let completing = self.leading_to(&endings)?;
        let hopeless = self.forest.difference(0, self.all, completing)?;
        let stuck = self.stuck(hopeless)?;
        if let Some(run) = self.run_into(stuck)? {
            return Ok(Some(Fault::Deadlock(run)));
        }
        if let Some(run) = self.run_into(hopeless)? {
            return Ok(Some(Fault::Livelock(run)));
        }
        let dead = goal.groups_outside(&self.seen.fired);
        Ok((!dead.is_empty()).then_some(Fault::Dead(dead)))
    }

    fn improper(&mut self, goal: &Goal, finals: Node) -> Result<Node, Limit> {
        if goal.must_end_dead() {
            let stuck = self.stuck(finals)?;
            return self.forest.difference(0, finals, stuck);
        }
        let ends = goal.finals().iter();
        let covers: Vec<_> = ends
            .map(|end| self.condition(|place| (end[place], Tokens::MAX)))
            .collect();
        let covering = self.enabling(&covers)?;
        self.forest.difference(0, covering, finals)
    }

    /// A run whose last step puts a second token in `place`, as one has been seen to.
    fn overfilling(&mut self, place: PlaceId) -> Result<Run, Limit> {
        let net = self.net;
        for &producer in net.producers(place) {
            let rule = net.rule(producer);
            let needed = match rule.change_to(place) {
                Change::Add(2..) | Change::Set(2..) => 0,
                Change::Add(1) => 1,
                _ => continue,
            };
            let link = self.condition(|other| {
                let Guard { least, most, .. } = rule.guard_on(other);
                (least.max(if other == place { needed } else { 0 }), most)
            });
            let before = self.enabling(&[link])?;
            if let Some(mut run) = self.run_into(before)? {
                run.steps.push(producer);
                return Ok(run);
            }
        }
        unreachable!("saturation fires only in reachable markings");
    }
}
