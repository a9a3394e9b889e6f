//! A free-choice net as its clusters: sets of transitions that all need the same places.

use joinwise_net::{Completion, Goal, Net, PlaceId, TransitionId, WeightedPlace};

pub struct Cluster {
    pub places: Vec<PlaceId>,
    pub members: Vec<TransitionId>,
}

pub struct Clusters {
    pub list: Vec<Cluster>,
    /// `None` for an *outlet*: a place that no transition needs.
    of_place: Vec<Option<usize>>,
    of_step: Vec<usize>,
    /// For each transition, its outputs and the places that it reads and so gives back.
    outputs: Vec<Vec<WeightedPlace>>,
}

impl Clusters {
    /// `None` unless the net is plain, every transition needs one token each of some places, any
    /// two need the same places or none in common, and tokens come to rest in outlets only.
    pub fn of(net: &Net, goal: &Goal) -> Option<Self> {
        let mut clusters = Self {
            list: Vec::new(),
            of_place: vec![None; net.place_count()],
            of_step: Vec::with_capacity(net.transition_count()),
            outputs: Vec::with_capacity(net.transition_count()),
        };
        for step in net.transitions() {
            clusters.add(net, step)?;
        }
        let has_one_way_to_end = match &goal.completion {
            // A token that can vanish could be left over for a while, unnoticed by the balance.
            Completion::Exactly(finals) => {
                finals.len() == 1 && clusters.outputs.iter().all(|outputs| !outputs.is_empty())
            }
            Completion::Resting { .. } => true,
        };
        let mut resting = net.places().filter(|&place| goal.may_rest_in(place));
        let rests_in_outlets = resting.all(|place| clusters.of_place(place).is_none());
        (has_one_way_to_end && rests_in_outlets && net.is_plain()).then_some(clusters)
    }

    pub fn of_place(&self, place: PlaceId) -> Option<usize> {
        self.of_place[place.index()]
    }

    pub fn of_step(&self, step: TransitionId) -> usize {
        self.of_step[step.index()]
    }

    pub fn outputs(&self, step: TransitionId) -> &[WeightedPlace] {
        &self.outputs[step.index()]
    }

    fn add(&mut self, net: &Net, step: TransitionId) -> Option<()> {
        let arcs = &net[step];
        let needed = arcs
            .needs()
            .map(|(place, weight)| (weight == 1).then_some(place));
        let mut places: Vec<PlaceId> = needed.collect::<Option<_>>()?;
        places.sort_unstable();
        places.dedup();
        let cluster = match self.of_place(*places.first()?) {
            Some(known) => Some(known).filter(|&known| self.list[known].places == places)?,
            None => self.open(places)?,
        };
        self.list[cluster].members.push(step);
        self.of_step.push(cluster);
        let given_back = arcs.reads.iter().filter(|arc| arcs.takes(arc.0) == 0);
        self.outputs
            .push(arcs.outputs.iter().chain(given_back).copied().collect());
        Some(())
    }

    fn open(&mut self, places: Vec<PlaceId>) -> Option<usize> {
        let index = self.list.len();
        for place in &places {
            if self.of_place[place.index()].replace(index).is_some() {
                return None;
            }
        }
        self.list.push(Cluster {
            places,
            members: Vec::new(),
        });
        Some(index)
    }
}
