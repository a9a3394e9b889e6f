//! Plays an instance on the model's net, knowing only the origins of its places and steps.
//!
//! A step is allowed unless it belongs to a node that the instance does not reach, or puts a token
//! on an edge that the instance does not take. Of the allowed steps, one that marks more edges goes
//! first, so a split takes all the edges that the instance has.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinwise_model::{ElementId, Kind, Model, PlaceRole};
use joinwise_net::{Fault, Goal, Marking, PlaceId, Run, TransitionId, replay};

use super::faults::JoinFault;
use super::graph::{EdgeId, Graph, NodeId};
use super::instance::Instance;

pub(super) struct Player<'a> {
    model: &'a Model,
    goal: &'a Goal,
    graph: &'a Graph,
    /// For each transition, its node and the edges that it marks.
    steps: Vec<(Option<NodeId>, Vec<EdgeId>)>,
}

struct Game {
    marking: Marking,
    run: Run,
    overfull: Option<PlaceId>,
}

impl<'a> Player<'a> {
    pub fn new(model: &'a Model, graph: &'a Graph) -> Option<Self> {
        let node_of = by_element(model, graph.nodes().map(|(id, node)| (node.element, id)));
        let edge_of = by_element(model, graph.edges().map(|(id, edge)| (edge.link, id)));
        let step = |transition: TransitionId| {
            let outputs = model.net[transition]
                .outputs
                .iter()
                .map(|&(place, _)| &model.origins[place]);
            let marked = outputs.filter(|origin| origin.role != PlaceRole::Bookkeeping);
            (
                node_of[model.origins[transition].element.index()],
                marked
                    .filter_map(|origin| edge_of[origin.element.index()])
                    .collect(),
            )
        };
        Some(Self {
            model,
            goal: model.goal.as_ref().ok()?,
            graph,
            steps: model.net.transitions().map(step).collect(),
        })
    }

    /// A replayed run that shows a root cause, unless the net gets away with it.
    pub fn witness(&self, fault: &JoinFault) -> Option<Run> {
        let JoinFault {
            join,
            kind,
            instance,
            ..
        } = fault;
        let upstream = self.graph.upstream(*join);
        let is_upstream = |node: NodeId| upstream.contains(node.index());
        let mut game = self.start()?;
        self.play(&mut game, instance, is_upstream);
        let shown = if *kind == Kind::Deadlock {
            self.play(&mut game, instance, |_| true);
            self.play_out(&mut game);
            Fault::Deadlock(game.run)
        } else {
            self.overfill(&mut game, *join);
            match game.overfull {
                Some(place) => Fault::Unsafe {
                    run: game.run,
                    place,
                },
                None => Fault::Deadlock(game.run),
            }
        };
        replay::fault(&self.model.net, self.goal, &shown).ok()?;
        shown.run().cloned()
    }

    /// A replayed run through all of a correct instance, to a final marking.
    pub fn completion(&self, instance: &Instance) -> Option<Run> {
        let mut game = self.start()?;
        self.play(&mut game, instance, |_| true);
        let end = replay::run(&self.model.net, self.goal, &game.run).ok()?;
        self.goal.is_final(&end).then_some(game.run)
    }

    fn start(&self) -> Option<Game> {
        Some(Game {
            marking: self.goal.starts.first()?.clone(),
            run: Run::default(),
            overfull: None,
        })
    }

    /// Fires the instance's steps at the nodes in `scope`.
    fn play(&self, game: &mut Game, instance: &Instance, scope: impl Fn(NodeId) -> bool) {
        let graph = self.graph;
        let passes: Vec<bool> = graph
            .nodes()
            .map(|(id, _)| {
                scope(id) && instance.arrivals(graph, id) > 0 && instance.fault(graph, id).is_none()
            })
            .collect();
        self.fire_all(game, false, |node, marked| {
            node.is_none_or(|node| passes[node.index()])
                && marked.iter().all(|&edge| instance.has(edge))
        });
    }

    /// Lets the tokens that other faulty joins hold back run on, wherever they may.
    fn play_out(&self, game: &mut Game) {
        self.fire_all(game, false, |node, _| {
            node.is_none_or(|node| !self.graph[node].terminates)
        });
    }

    /// Fires the join for every arrival. An m-of-n join may instead be left with a surplus token.
    fn overfill(&self, game: &mut Game, join: NodeId) {
        // Where the join also chooses, the tokens collide only if they go the same way.
        let way = self.graph[join].outgoing.first();
        self.fire_all(game, true, |node, marked| {
            node == Some(join) && (marked.is_empty() || way.is_some_and(|way| marked.contains(way)))
        });
        self.fire_all(game, true, |node, _| node == Some(join));
        if game.overfull.is_none() {
            self.play_out(game);
        }
    }

    /// Fires allowed steps until none is enabled, upstream nodes first.
    fn fire_all(
        &self,
        game: &mut Game,
        until_overfull: bool,
        is_allowed: impl Fn(Option<NodeId>, &[EdgeId]) -> bool,
    ) {
        /// Tokens can double at every join, and a task may have a loop marker.
        const MOST_FIRINGS: u8 = 4;
        let net = &self.model.net;
        let mut firings = vec![0; net.transition_count()];
        let entry = |step: TransitionId, firings: u8| {
            let (node, marked) = &self.steps[step.index()];
            let is_last = node.is_some_and(|node| self.graph[node].terminates);
            (firings < MOST_FIRINGS && is_allowed(*node, marked)).then_some(Reverse((
                is_last,
                *node,
                Reverse(marked.len()),
                firings,
                step,
            )))
        };
        let mut open: BinaryHeap<_> = net
            .transitions()
            .filter_map(|step| entry(step, 0))
            .collect();
        while let Some(Reverse((.., step))) = open.pop() {
            if firings[step.index()] == MOST_FIRINGS || !net.is_enabled(&game.marking, step) {
                continue;
            }
            if (until_overfull && game.overfull.is_some())
                || net.fire(&mut game.marking, step).is_err()
            {
                return;
            }
            game.run.steps.push(step);
            firings[step.index()] += 1;
            let arcs = &net[step];
            let given = arcs.outputs.iter().map(|arc| arc.0);
            let is_overfull = |place: &PlaceId| {
                game.marking[*place] > 1 && self.goal.safe.contains(place.index())
            };
            game.overfull = given.clone().find(is_overfull).filter(|_| until_overfull);
            let fed = given.flat_map(|place| net.consumers(place).iter().chain(net.readers(place)));
            let emptied = arcs
                .inputs
                .iter()
                .map(|arc| arc.0)
                .chain(arcs.resets.iter().copied());
            let woken = fed
                .chain(emptied.flat_map(|place| net.inhibited(place)))
                .chain([&step]);
            open.extend(woken.filter_map(|&next| entry(next, firings[next.index()])));
        }
    }
}

fn by_element<T: Copy>(
    model: &Model,
    items: impl Iterator<Item = (Option<ElementId>, T)>,
) -> Vec<Option<T>> {
    let mut table = vec![None; model.elements.len()];
    for (element, item) in items {
        if let Some(element) = element {
            table[element.index()] = Some(item);
        }
    }
    table
}
