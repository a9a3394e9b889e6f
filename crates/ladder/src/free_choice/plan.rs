//! Two graph searches: the way out of each cluster, and the way in.

use std::collections::VecDeque;

use joinwise_net::{Goal, Net, PlaceId, TransitionId};

use super::clusters::Clusters;

/// For each cluster, one *exit*: a member that gives only to resting outlets and to clusters that
/// got their exit earlier. So exits form no cycle.
///
/// Every member of a cluster without an exit gives to another such cluster, or to an outlet where
/// no token may rest. These places form a trap: once one is marked, no final marking is reachable.
pub struct Exits {
    of_cluster: Vec<Option<TransitionId>>,
    /// Exits lead from a greater height to a smaller.
    pub height: Vec<usize>,
    is_trap: Vec<bool>,
}

impl Exits {
    pub fn of(net: &Net, goal: &Goal, clusters: &Clusters) -> Self {
        let mut exits = Self {
            of_cluster: vec![None; clusters.list.len()],
            height: vec![0; clusters.list.len()],
            is_trap: net.places().map(|place| !goal.may_rest_in(place)).collect(),
        };
        let mut givers = vec![Vec::new(); net.place_count()];
        let mut unsettled = vec![0; net.transition_count()];
        for step in net.transitions() {
            for (place, _) in clusters
                .outputs(step)
                .iter()
                .filter(|arc| exits.is_trap(arc.0))
            {
                givers[place.index()].push(step);
                unsettled[step.index()] += 1;
            }
        }
        let mut ready: VecDeque<_> = net
            .transitions()
            .filter(|step| unsettled[step.index()] == 0)
            .collect();
        let mut height = 0;
        while let Some(step) = ready.pop_front() {
            let cluster = clusters.of_step(step);
            if exits.of_cluster[cluster].is_some() {
                continue;
            }
            height += 1;
            (exits.of_cluster[cluster], exits.height[cluster]) = (Some(step), height);
            for place in &clusters.list[cluster].places {
                exits.is_trap[place.index()] = false;
                for &giver in &givers[place.index()] {
                    unsettled[giver.index()] -= 1;
                    ready.extend((unsettled[giver.index()] == 0).then_some(giver));
                }
            }
        }
        exits
    }

    pub fn of_cluster(&self, cluster: usize) -> Option<TransitionId> {
        self.of_cluster[cluster]
    }

    pub fn is_trap(&self, place: PlaceId) -> bool {
        self.is_trap[place.index()]
    }
}

/// How a token can travel from a start to each cluster, by the fewest steps.
pub struct Approaches {
    /// The transitions that some path leads to, nearest first.
    pub steps: Vec<TransitionId>,
    entries: Vec<Option<Entry>>,
}

#[derive(Clone, Copy)]
enum Entry {
    Start(usize),
    Step(TransitionId),
}

impl Approaches {
    pub fn of(goal: &Goal, clusters: &Clusters) -> Self {
        let mut approaches = Self {
            steps: Vec::new(),
            entries: vec![None; clusters.list.len()],
        };
        for (index, start) in goal.starts.iter().enumerate() {
            for (place, _) in start.marked() {
                approaches.enter(clusters, place, Entry::Start(index));
            }
        }
        let mut next = 0;
        while let Some(&step) = approaches.steps.get(next) {
            for &(place, _) in clusters.outputs(step) {
                approaches.enter(clusters, place, Entry::Step(step));
            }
            next += 1;
        }
        approaches
    }

    pub fn reaches(&self, cluster: usize) -> bool {
        self.entries[cluster].is_some()
    }

    /// A start, and the transitions that move one of its tokens to `last`, with `last` at the end.
    pub fn path(
        &self,
        clusters: &Clusters,
        last: TransitionId,
    ) -> Option<(usize, Vec<TransitionId>)> {
        let mut path = vec![last];
        loop {
            match self.entries[clusters.of_step(*path.last()?)]? {
                Entry::Step(step) => path.push(step),
                Entry::Start(start) => {
                    path.reverse();
                    return Some((start, path));
                }
            }
        }
    }

    fn enter(&mut self, clusters: &Clusters, place: PlaceId, entry: Entry) {
        if let Some(cluster) = clusters
            .of_place(place)
            .filter(|&cluster| !self.reaches(cluster))
        {
            self.entries[cluster] = Some(entry);
            self.steps.extend(&clusters.list[cluster].members);
        }
    }
}
