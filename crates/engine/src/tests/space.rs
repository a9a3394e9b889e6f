//! The passes over a stored space, against fixpoints on a list of its edges.

use fastrand::Rng;
use joinwise_net::{Budget, Goal, Net, TransitionId, replay};
use joinwise_testkit::{cases, naive::Graph};

use super::{NAIVE_STATES, depths, nets, on_any_pool};
use crate::{StateSet, StateSpace};

/// A whole space or a prefix of one, with the edges that the net's own firing rule gives it.
struct Case {
    seed: u64,
    net: Net,
    goal: Goal,
    graph: Graph,
    space: StateSpace,
    edges: Vec<Vec<(TransitionId, usize)>>,
}

impl Case {
    fn of(seed: u64) -> Option<Self> {
        let (net, goal) = nets::unrestricted(seed);
        let graph = Graph::of(&net, &goal, NAIVE_STATES)?;
        let states = match seed % 4 {
            0 => graph.markings.len() / 2,
            _ => usize::MAX,
        };
        let space = StateSpace::prefix(&net, &goal.starts, states, &Budget::unlimited()).unwrap();
        let naive_number = |state| graph.index[&space.state(state).marking()];
        let mut numbers = vec![usize::MAX; graph.markings.len()];
        (0..space.len()).for_each(|state| numbers[naive_number(state)] = state);
        let edges_from = |state| match state < space.expanded_count() {
            true => (graph.edges[naive_number(state)].iter())
                .map(|&(step, next)| (step, numbers[next]))
                .collect(),
            false => Vec::new(),
        };
        Some(Self {
            edges: (0..space.len()).map(edges_from).collect(),
            seed,
            net,
            goal,
            graph,
            space,
        })
    }

    fn set(&self, mut holds: impl FnMut(usize) -> bool) -> StateSet {
        let mut set = StateSet::with_capacity(self.space.len());
        set.extend((0..self.space.len()).filter(|&state| holds(state)));
        set
    }

    /// A few targets, and most states.
    fn random_sets(&self) -> (StateSet, StateSet) {
        let mut rng = Rng::with_seed(self.seed);
        let one_in = rng.usize(1..=self.space.len());
        let targets = self.set(|_| rng.usize(..one_in) == 0);
        (targets, self.set(|_| rng.u32(..4) > 0))
    }

    fn leads_into(&self, state: usize, set: &StateSet) -> bool {
        self.edges[state].iter().any(|edge| set.contains(edge.1))
    }

    fn fixpoint(&self, mut set: StateSet, holds: impl Fn(usize, &StateSet) -> bool) -> StateSet {
        loop {
            let next = self.set(|state| holds(state, &set));
            if next == set {
                return set;
            }
            set = next;
        }
    }

    fn can_reach(&self, targets: &StateSet, within: Option<&StateSet>) -> StateSet {
        self.fixpoint(targets.clone(), |state, set| {
            set[state] || within.is_none_or(|it| it[state]) && self.leads_into(state, set)
        })
    }
}

fn for_each_case(count: u64, check: impl Fn(&Case, &Budget)) {
    let all = cases(count).filter_map(Case::of);
    all.for_each(|case| check(&case, &Budget::unlimited()));
}

#[test]
fn states_have_the_same_numbers_on_every_thread_count() {
    for_each_case(500, |Case { net, goal, .. }, budget| {
        on_any_pool(net.place_count() as u64, || {
            let space = StateSpace::build(net, &goal.starts, budget).unwrap();
            let store = &space.store;
            (
                store.markings().to_vec(),
                (0..store.len())
                    .map(|state| store.arrival(state))
                    .collect::<Vec<_>>(),
            )
        });
    });
}

#[test]
fn every_state_has_its_edges_and_a_shortest_run() {
    for_each_case(500, |case, budget| {
        let Case { seed, space, .. } = case;
        let depths = depths(&case.graph, &case.goal.starts);
        for state in 0..space.len() {
            assert_eq!(space.successors(state), case.edges[state], "seed {seed}");
            let run = space.run_to(state, budget).unwrap();
            let end = replay::run(&case.net, &case.goal, &run).unwrap();
            assert_eq!(end, space.state(state).marking(), "seed {seed}");
            assert_eq!(run.steps.len(), depths[case.graph.index[&end]]);
        }
    });
}

#[test]
fn backward_passes_agree_with_their_fixpoints() {
    for_each_case(1000, |case, budget| {
        let Case { seed, space, .. } = case;
        let (targets, within) = &case.random_sets();
        let found = on_any_pool(*seed, || {
            [
                space.pre_image(targets, budget),
                space.can_reach(targets, None, budget),
                space.can_reach(targets, Some(within), budget),
                space.can_stay(within, budget),
            ]
        });
        let is_stuck =
            |state: usize| state < space.expanded_count() && case.edges[state].is_empty();
        let expected = [
            case.set(|state| case.leads_into(state, targets)),
            case.can_reach(targets, None),
            case.can_reach(targets, Some(within)),
            case.fixpoint(within.clone(), |state, set| {
                set[state] && (is_stuck(state) || case.leads_into(state, set))
            }),
        ];
        assert_eq!(found, expected.map(Ok), "seed {seed}");
    });
}

#[test]
fn a_bottom_state_can_be_reached_from_all_that_it_reaches() {
    for_each_case(500, |case, budget| {
        let Case { seed, space, .. } = case;
        if space.len() > 100 || space.expanded_count() < space.len() {
            return;
        }
        let reaching = |target| case.can_reach(&case.set(|state| state == target), None);
        let reach: Vec<_> = (0..space.len()).map(reaching).collect();
        let is_bottom = |at: usize| (0..space.len()).all(|to| !reach[to][at] || reach[at][to]);
        let found = on_any_pool(*seed, || space.bottom_states(budget));
        assert_eq!(found, Ok(case.set(is_bottom)), "seed {seed}");
    });
}

#[test]
fn a_path_is_a_shortest_one_that_stays_within() {
    for_each_case(500, |case, budget| {
        let Case { seed, space, .. } = case;
        let (targets, within) = &case.random_sets();
        let from = *seed as usize % space.len();
        let further = |set: &StateSet| {
            Some(case.set(|state| targets[state] || within[state] && case.leads_into(state, set)))
        };
        let distance = std::iter::successors(Some(targets.clone()), further)
            .take(space.len().min(50))
            .position(|set| case.leads_into(from, &set));
        let path = space.path(from, targets, Some(within), budget).unwrap();
        let between = path.as_ref().map(|path| path.len() - 1);
        assert_eq!(between.filter(|&it| it < 50), distance, "seed {seed}");
        let mut at = from;
        for (index, &edge) in path.iter().flatten().enumerate() {
            assert!(case.edges[at].contains(&edge), "seed {seed}");
            at = edge.1;
            let set = if Some(index) == between {
                targets
            } else {
                within
            };
            assert!(set[at], "seed {seed}");
        }
    });
}

#[test]
fn a_search_stops_at_a_nearest_hit() {
    for_each_case(500, |case, budget| {
        let Case { seed, graph, .. } = case;
        let index = *seed as usize % graph.markings.len();
        let sought = &graph.markings[index];
        let run = on_any_pool(*seed, || {
            let is_sought = |state: crate::State| state.marking() == *sought;
            let found = StateSpace::search(&case.net, &case.goal.starts, budget, is_sought);
            found.unwrap().0.unwrap()
        });
        assert_eq!(&replay::run(&case.net, &case.goal, &run).unwrap(), sought);
        assert_eq!(run.steps.len(), depths(graph, &case.goal.starts)[index]);
    });
}
