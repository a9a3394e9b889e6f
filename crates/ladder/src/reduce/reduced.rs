//! What is left of a net when no rule applies, and the way back to the user's net.

use fixedbitset::FixedBitSet;
use joinwise_net::{
    Budget, Completion, Fault, Goal, Limit, Marking, Net, NetBuilder, PlaceId, Run, Transition,
    TransitionId,
};

use super::arcs::ArcKind::{Give, Inhibit, Read, Reset, Take};
use super::draft::{Draft, Place};
use super::recipe::{RecipeId, Recipes, Representatives};

pub struct Reduced {
    pub net: Net,
    pub goal: Goal,
    /// The user's groups that no token can reach, whatever else is wrong.
    pub starved: Vec<usize>,
    /// The user's place behind each place.
    places: Vec<PlaceId>,
    /// The recipe of each transition.
    steps: Vec<RecipeId>,
    recipes: Recipes,
    /// What has become of each of the user's groups.
    fates: Vec<Fate>,
}

#[derive(Clone, Copy)]
enum Fate {
    Fires,
    Dead,
    /// That of this group of the reduced goal.
    Shared(usize),
}

impl Reduced {
    pub(super) fn new(draft: Draft, starved: Vec<usize>, budget: &Budget) -> Result<Self, Limit> {
        let places: Vec<PlaceId> = draft.live_places().collect();
        let steps: Vec<RecipeId> = draft.live_steps().map(|step| draft[step].recipe).collect();
        let (set_of_group, sets) =
            draft
                .recipes
                .representatives(&steps, &draft.goal.must_fire, budget)?;
        let (must_fire, fates) = distinct_groups(&set_of_group, sets);
        Ok(Self {
            net: remaining_net(&draft, &places),
            goal: remaining_goal(&draft, &places, must_fire),
            starved,
            places,
            steps,
            recipes: draft.recipes,
            fates,
        })
    }

    pub fn original_place(&self, place: PlaceId) -> PlaceId {
        self.places[place.index()]
    }

    /// The user's groups that are dead, if `dead` are and the reduced net has no other fault.
    pub fn dead_groups(&self, dead: &[usize]) -> Vec<usize> {
        let mut is_dead = FixedBitSet::with_capacity(self.goal.must_fire.len());
        is_dead.extend(dead.iter().copied());
        let shares_fate = |&group: &usize| match self.fates[group] {
            Fate::Fires => false,
            Fate::Dead => true,
            Fate::Shared(reduced) => is_dead.contains(reduced),
        };
        (0..self.fates.len()).filter(shares_fate).collect()
    }

    /// The same claim in the user's ids, or `None` if its run would be too long to store. Its
    /// kind may be off: steps that a rule put off or removed can still be enabled at its end.
    pub fn lift(&self, fault: &Fault) -> Option<Fault> {
        let run = |run: &Run| {
            let steps = self.expand(&run.steps)?;
            Some(Run {
                start: run.start,
                steps,
            })
        };
        Some(match fault {
            Fault::Unsafe {
                run: witness,
                place,
            } => Fault::Unsafe {
                run: run(witness)?,
                place: self.original_place(*place),
            },
            Fault::Improper(witness) => Fault::Improper(run(witness)?),
            Fault::Deadlock(witness) => Fault::Deadlock(run(witness)?),
            Fault::Livelock(witness) => Fault::Livelock(run(witness)?),
            Fault::Unbounded {
                run: witness,
                cycle,
            } => Fault::Unbounded {
                run: run(witness)?,
                cycle: self.expand(cycle)?,
            },
            Fault::Dead(groups) => Fault::Dead(self.dead_groups(groups)),
        })
    }

    fn expand(&self, steps: &[TransitionId]) -> Option<Vec<TransitionId>> {
        let recipes: Vec<RecipeId> = steps.iter().map(|step| self.steps[step.index()]).collect();
        self.recipes.expand(&recipes)
    }
}

fn distinct_groups(
    set_of_group: &[usize],
    mut sets: Vec<Representatives>,
) -> (Vec<Vec<TransitionId>>, Vec<Fate>) {
    let mut groups = Vec::new();
    let mut fate_of_set = vec![None; sets.len()];
    let fate = |&set: &usize| {
        *fate_of_set[set].get_or_insert_with(|| match sets[set].take() {
            None => Fate::Fires,
            Some(representatives) if representatives.is_empty() => Fate::Dead,
            Some(representatives) => {
                groups.push(representatives);
                Fate::Shared(groups.len() - 1)
            }
        })
    };
    let fates = set_of_group.iter().map(fate).collect();
    (groups, fates)
}

fn remaining_net(draft: &Draft, places: &[PlaceId]) -> Net {
    let mut builder = NetBuilder::default();
    let mut renamed = vec![PlaceId::new(0); draft.places.len()];
    for &place in places {
        renamed[place.index()] = builder.place();
        builder.set_capacity(renamed[place.index()], draft[place].capacity);
    }
    for step in draft.live_steps() {
        let arcs = |kind| {
            let ends = draft[step].arcs[kind].iter();
            ends.map(|(place, weight)| (renamed[place.index()], weight))
        };
        builder.transition(Transition {
            inputs: arcs(Take).collect(),
            outputs: arcs(Give).collect(),
            reads: arcs(Read).collect(),
            inhibitors: arcs(Inhibit).collect(),
            resets: arcs(Reset).map(|arc| arc.0).collect(),
        });
    }
    builder.build()
}

fn remaining_goal(draft: &Draft, places: &[PlaceId], must_fire: Vec<Vec<TransitionId>>) -> Goal {
    let project = |markings: &[Marking]| -> Vec<Marking> {
        let counts = |marking: &Marking| {
            places
                .iter()
                .map(|&place| marking[place])
                .collect::<Vec<_>>()
        };
        markings.iter().map(counts).map(Marking::from).collect()
    };
    let those = |has: fn(&Place) -> bool| {
        let mut set = FixedBitSet::with_capacity(places.len());
        set.extend((0..places.len()).filter(|&index| has(&draft[places[index]])));
        set
    };
    Goal {
        starts: project(&draft.goal.starts),
        completion: match &draft.goal.completion {
            Completion::Exactly(finals) => Completion::Exactly(project(finals)),
            Completion::Resting { must_be_dead, .. } => Completion::Resting {
                places: those(|place| place.may_rest),
                must_be_dead: *must_be_dead,
            },
        },
        safe: those(|place| place.is_safe),
        must_fire,
    }
}
