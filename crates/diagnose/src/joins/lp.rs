//! The basic 0/1 program in the CPLEX LP format. Its solutions are the correct instances, so it is
//! feasible exactly when the model is weakly correct.

use std::fmt::Write;

use joinwise_model::{Connector, LinkStyle, Model};

use super::Declined;
use super::graph::{EdgeId, Graph, NodeId};

/// Variables are numbered, and carry as much of the user's id as the format allows.
pub fn linear_program(model: &Model) -> Result<String, Declined> {
    let graph = Graph::of(model)?;
    let mut program = Program {
        model,
        graph: &graph,
        text: String::new(),
    };
    program.objective();
    program.text += "Subject To\n";
    for (node, _) in graph.nodes() {
        program.join(node);
        program.split(node);
    }
    program.text += "Binary\n";
    let nodes = graph.nodes().map(|(node, _)| program.node(node));
    let variables: Vec<String> = nodes
        .chain(graph.edges().map(|(edge, _)| program.edge(edge)))
        .collect();
    Ok(format!("{} {}\nEnd\n", program.text, variables.join("\n ")))
}

type Term = (i64, String);

struct Program<'a> {
    model: &'a Model,
    graph: &'a Graph,
    text: String,
}

impl Program<'_> {
    fn objective(&mut self) {
        self.text += "\\ A variable is 1 when its node (n) or edge (e) is active.\n";
        self.text += "\\ Each solution is an instance in which no join is faulty.\nMaximize\n";
        let last = self
            .graph
            .nodes()
            .filter(|(_, node)| node.outgoing.is_empty());
        let ends: Vec<Term> = last.map(|(node, _)| (1, self.node(node))).collect();
        self.row("ends", ends, "");
    }

    fn join(&mut self, id: NodeId) {
        let node = &self.graph[id];
        let name = format!("join{}", id.index());
        match node.arrivals_needed() {
            _ if id == Graph::ROOT => self.row("start", vec![(1, self.node(id))], " = 1"),
            Some(count) => self.balance(&name, &node.incoming, count, id, " = 0"),
            None => {
                self.balance(&name, &node.incoming, 1, id, " >= 0");
                for &edge in &node.incoming {
                    self.balance(&format!("{name}_{}", edge.index()), &[edge], 1, id, " <= 0");
                }
            }
        }
    }

    fn split(&mut self, id: NodeId) {
        let graph = self.graph;
        let node = &graph[id];
        let name = format!("split{}", id.index());
        if node.split != Connector::Or {
            if let Some(count) = node.edges_taken().filter(|&count| count > 0) {
                self.balance(&name, &node.outgoing, count, id, " = 0");
            }
            return;
        }
        let with = |style| {
            node.outgoing
                .iter()
                .copied()
                .filter(move |&edge| graph[edge].style == style)
        };
        let always = with(LinkStyle::Sequence).map(|edge| (vec![edge], " = 0"));
        let default = with(LinkStyle::Default).next();
        let optional = with(LinkStyle::Conditional)
            .map(|edge| (default.into_iter().chain([edge]).collect(), " <= 0"));
        let otherwise = default.into_iter().flat_map(|edge| {
            [
                (vec![edge], " <= 0"),
                (
                    with(LinkStyle::Conditional).chain([edge]).collect(),
                    " >= 0",
                ),
            ]
        });
        let some = [(node.outgoing.clone(), " >= 0")];
        for (index, (edges, bound)) in always
            .chain(optional)
            .chain(otherwise)
            .chain(some)
            .enumerate()
        {
            self.balance(&format!("{name}_{index}"), &edges, 1, id, bound);
        }
    }

    /// The sum of `edges`, less `count` times the node.
    fn balance(&mut self, name: &str, edges: &[EdgeId], count: usize, node: NodeId, bound: &str) {
        let edges = edges.iter().map(|&edge| (1, self.edge(edge)));
        let terms = edges.chain([(-(count as i64), self.node(node))]).collect();
        self.row(name, terms, bound);
    }

    fn row(&mut self, name: &str, terms: Vec<Term>, bound: &str) {
        /// Keeps a line within the format's 510 characters.
        const TERMS_PER_LINE: usize = 4;
        // Writing to a string cannot fail.
        let _ = write!(self.text, " {name}:");
        for (index, (factor, variable)) in terms.into_iter().enumerate() {
            let gap = if index > 0 && index % TERMS_PER_LINE == 0 {
                "\n   "
            } else {
                " "
            };
            let _ = match factor {
                1 => write!(self.text, "{gap}+ {variable}"),
                -1 => write!(self.text, "{gap}- {variable}"),
                _ => write!(self.text, "{gap}- {} {variable}", -factor),
            };
        }
        let _ = writeln!(self.text, "{bound}");
    }

    fn node(&self, node: NodeId) -> String {
        format!("n{}_{}", node.index(), self.word(node))
    }

    fn edge(&self, id: EdgeId) -> String {
        let edge = self.graph[id];
        format!(
            "e{}_{}_{}",
            id.index(),
            self.word(edge.from),
            self.word(edge.to)
        )
    }

    fn word(&self, node: NodeId) -> String {
        let id = self.graph[node]
            .element
            .map_or("case", |element| &self.model.elements[element].id);
        let plain = |letter: char| {
            if letter.is_ascii_alphanumeric() {
                letter
            } else {
                '_'
            }
        };
        id.chars().take(40).map(plain).collect()
    }
}
