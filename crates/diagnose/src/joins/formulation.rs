//! The relaxed 0/1 formulation, whose solutions are exactly the instances.
//!
//! Each edge is a literal. The only free ones leave a choice; every other literal is a function of
//! those upstream of it. So a solution fixes one choice at each split that is reached, and nothing
//! else. A join passes control on only with the right number of arrivals, which the paper's
//! inequalities ORJ2 to ORJ4 do not say, but its prose does.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use joinwise_model::{Connector, Kind, LinkStyle};
use joinwise_net::{Budget, Limit};
use rustsat::types::Lit;

use super::graph::{Graph, Node, NodeId};
use super::instance::Instance;
use crate::solver::Solver;

#[derive(Clone, Copy)]
pub(super) struct NodeLiterals {
    /// It runs, and passes control on.
    pub passes: Lit,
    pub too_few: Lit,
    pub too_many: Lit,
    /// No join upstream of it is faulty.
    pub is_unharmed: Lit,
}

pub(super) struct Formulation {
    pub solver: Solver,
    pub nodes: Vec<NodeLiterals>,
    pub edges: Vec<Lit>,
    /// No join is faulty.
    pub is_correct: Lit,
    /// Every process reaches an end.
    pub ends: Lit,
    /// Some terminating end is reached.
    pub terminates: Lit,
}

impl Formulation {
    pub fn of(graph: &Graph, budget: &Budget) -> Result<Self, Limit> {
        let solver = Solver::new(budget);
        let truth = solver.truth;
        let mut this = Self {
            solver,
            nodes: Vec::with_capacity(graph.node_count()),
            edges: vec![truth; graph.edge_count()],
            is_correct: truth,
            ends: truth,
            terminates: truth,
        };
        for (id, node) in graph.nodes() {
            budget.check()?;
            let literals = this.encode_join(graph, id)?;
            this.nodes.push(literals);
            this.encode_split(graph, node, literals.passes)?;
        }
        this.encode_outcomes(graph);
        Ok(this)
    }

    pub fn fault(&self, join: NodeId, kind: Kind) -> Lit {
        let literals = self.nodes[join.index()];
        match kind {
            Kind::Deadlock => literals.too_few,
            _ => literals.too_many,
        }
    }

    /// An instance in which all of `assumptions` hold.
    pub fn instance(&mut self, assumptions: &[Lit]) -> Result<Option<Instance>, Limit> {
        Ok(self.solver.solve(assumptions)?.then(|| {
            let mut active = FixedBitSet::with_capacity(self.edges.len());
            active
                .extend((0..self.edges.len()).filter(|&edge| self.solver.holds(self.edges[edge])));
            Instance(active)
        }))
    }

    fn encode_join(&mut self, graph: &Graph, id: NodeId) -> Result<NodeLiterals, Limit> {
        let Self {
            solver,
            nodes,
            edges,
            ..
        } = self;
        let node = &graph[id];
        let arrivals: Vec<Lit> = node
            .incoming
            .iter()
            .map(|edge| edges[edge.index()])
            .collect();
        let before = graph.predecessors(id).map(|from| nodes[from.index()]);
        let is_unharmed =
            solver.all(before.flat_map(|from| [from.is_unharmed, !from.too_few, !from.too_many]));
        let is_reached = match id {
            Graph::ROOT => solver.truth,
            _ => solver.at_least(1, &arrivals)?,
        };
        let never = !solver.truth;
        let Some(needed) = node.arrivals_needed().filter(|_| node.is_join()) else {
            return Ok(NodeLiterals {
                passes: is_reached,
                too_few: never,
                too_many: never,
                is_unharmed,
            });
        };
        let (enough, too_few) = if needed == 1 {
            (is_reached, never)
        } else {
            let enough = solver.at_least(needed, &arrivals)?;
            (enough, solver.all([is_reached, !enough]))
        };
        let too_many = solver.at_least(needed + 1, &arrivals)?;
        let passes = solver.all([enough, !too_many]);
        Ok(NodeLiterals {
            passes,
            too_few,
            too_many,
            is_unharmed,
        })
    }

    fn encode_split(&mut self, graph: &Graph, node: &Node, passes: Lit) -> Result<(), Limit> {
        let Self { solver, edges, .. } = self;
        let is_free = |style| node.split != Connector::Or || style == LinkStyle::Conditional;
        let mut free = Vec::new();
        for &edge in &node.outgoing {
            edges[edge.index()] = passes;
            if node.is_choice() && is_free(graph[edge].style) {
                let taken = solver.fresh();
                solver.require([!taken, passes]);
                edges[edge.index()] = taken;
                free.push(taken);
            }
        }
        match node.edges_taken() {
            _ if !node.is_choice() => {}
            Some(count) => {
                let enough = solver.at_least(count, &free)?;
                let too_many = solver.at_least(count + 1, &free)?;
                solver.require([!passes, enough]);
                solver.require([!too_many]);
            }
            None => {
                let otherwise = solver.all(free.iter().map(|&taken| !taken).chain([passes]));
                for &edge in &node.outgoing {
                    if graph[edge].style == LinkStyle::Default {
                        edges[edge.index()] = otherwise;
                    }
                }
                let taken = node.outgoing.iter().map(|edge| edges[edge.index()]);
                solver.require(taken.chain([!passes]));
            }
        }
        Ok(())
    }

    fn encode_outcomes(&mut self, graph: &Graph) {
        let Self { solver, nodes, .. } = self;
        self.is_correct = solver.all(
            nodes
                .iter()
                .flat_map(|node| [!node.too_few, !node.too_many]),
        );
        let last = graph
            .nodes()
            .filter(|(_, node)| node.element.is_some() && node.outgoing.is_empty());
        let terminating = last.clone().filter(|(_, node)| node.terminates);
        self.terminates = solver.any(terminating.map(|(id, _)| nodes[id.index()].passes));
        let mut ends: BTreeMap<_, Vec<Lit>> = BTreeMap::new();
        for (id, node) in last {
            ends.entry(node.process)
                .or_default()
                .push(nodes[id.index()].passes);
        }
        let each: Vec<Lit> = ends.into_values().map(|ends| solver.any(ends)).collect();
        self.ends = solver.all(each);
    }
}
