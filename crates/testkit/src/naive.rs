//! Soundness straight from its definition, on a stored graph of whole markings.

use std::collections::HashMap;

use joinwise_net::{Answer, Fault, Goal, Marking, Net, TransitionId, replay};

/// The reachable markings in breadth-first order. Those with an overfull safe place have no edges.
pub struct Graph {
    pub markings: Vec<Marking>,
    pub edges: Vec<Vec<(TransitionId, usize)>>,
    pub index: HashMap<Marking, usize>,
}

impl Graph {
    /// `None` if there are more than `max_states` markings.
    pub fn of(net: &Net, goal: &Goal, max_states: usize) -> Option<Self> {
        Some(Self::prefix(net, goal, max_states)).filter(Self::is_whole)
    }

    /// Stops once there are more than `max_states` markings. The last ones then have no edges.
    pub fn prefix(net: &Net, goal: &Goal, max_states: usize) -> Self {
        let mut graph = Self {
            markings: Vec::new(),
            edges: Vec::new(),
            index: HashMap::new(),
        };
        for start in &goal.starts {
            graph.intern(start.clone());
        }
        while let Some(marking) = graph.markings.get(graph.edges.len()).cloned() {
            if graph.markings.len() > max_states {
                break;
            }
            let mut edges = Vec::new();
            if goal.overfull_place(&marking).is_none() {
                for transition in net.enabled(&marking) {
                    let mut next = marking.clone();
                    if net.fire(&mut next, transition).is_err() {
                        return graph;
                    }
                    edges.push((transition, graph.intern(next)));
                }
            }
            graph.edges.push(edges);
        }
        graph
    }

    pub fn is_whole(&self) -> bool {
        self.edges.len() == self.markings.len()
    }

    /// For each marking, whether one that satisfies `is_target` is reachable from it.
    pub fn can_reach(&self, is_target: impl Fn(&Marking) -> bool) -> Vec<bool> {
        let mut reaches: Vec<bool> = self.markings.iter().map(is_target).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (state, edges) in self.edges.iter().enumerate().rev() {
                if !reaches[state] && edges.iter().any(|&(_, next)| reaches[next]) {
                    reaches[state] = true;
                    has_changed = true;
                }
            }
        }
        reaches
    }

    fn intern(&mut self, marking: Marking) -> usize {
        *self.index.entry(marking).or_insert_with_key(|marking| {
            self.markings.push(marking.clone());
            self.markings.len() - 1
        })
    }
}

/// Each clause of a [`Goal`], decided.
pub struct Truth {
    pub graph: Graph,
    pub can_complete: Vec<bool>,
    pub is_safe: bool,
    pub option_to_complete: bool,
    pub proper_completion: bool,
    /// Indexed by transition.
    pub fires: Vec<bool>,
    pub dead_groups: Vec<usize>,
}

impl Truth {
    /// `None` if there are more than `max_states` markings.
    pub fn of(net: &Net, goal: &Goal, max_states: usize) -> Option<Self> {
        let graph = Graph::of(net, goal, max_states)?;
        let is_overfull = |marking: &Marking| goal.overfull_place(marking).is_some();
        // What lies past an overfull marking is not explored, so it is not known to be hopeless.
        let can_complete =
            graph.can_reach(|marking| goal.is_final(marking) || is_overfull(marking));
        let mut fires = vec![false; net.transition_count()];
        for (transition, _) in graph.edges.iter().flatten() {
            fires[transition.index()] = true;
        }
        let is_dead =
            |&group: &usize| !goal.must_fire[group].iter().any(|step| fires[step.index()]);
        Some(Self {
            is_safe: !graph.markings.iter().any(is_overfull),
            option_to_complete: can_complete.iter().all(|&can| can),
            proper_completion: !graph
                .markings
                .iter()
                .any(|marking| goal.is_improper(net, marking)),
            dead_groups: (0..goal.must_fire.len()).filter(is_dead).collect(),
            graph,
            can_complete,
            fires,
        })
    }

    pub fn is_sound(&self) -> bool {
        self.is_safe
            && self.option_to_complete
            && self.proper_completion
            && self.dead_groups.is_empty()
    }

    /// Panics unless `answer` is the true verdict and all that its fault claims is so.
    #[track_caller]
    pub fn assert_agrees(&self, net: &Net, goal: &Goal, answer: &Answer, case: &str) {
        let fault = match answer {
            Answer::Sound => return assert!(self.is_sound(), "{case}: wrongly sound"),
            Answer::Unknown(limit) => panic!("{case}: unknown on a finite net: {limit}"),
            Answer::Unsound(fault) => fault,
        };
        assert!(!self.is_sound(), "{case}: wrongly unsound: {fault:?}");
        assert_eq!(replay::fault(net, goal, fault), Ok(()), "{case}: {fault:?}");
        match fault {
            Fault::Livelock(run) => {
                let end = replay::run(net, goal, run).expect("the run has just replayed");
                let has_way_out = self
                    .graph
                    .index
                    .get(&end)
                    .is_some_and(|&state| self.can_complete[state]);
                assert!(
                    !(self.is_safe && has_way_out),
                    "{case}: the livelock has a way out"
                );
            }
            Fault::Dead(groups) => {
                let are_dead = groups.iter().all(|group| self.dead_groups.contains(group));
                assert!(are_dead, "{case}: one of the groups {groups:?} can fire");
            }
            _ => {}
        }
    }
}
