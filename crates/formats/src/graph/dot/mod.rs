//! The DOT syntax: statements, as Graphviz reads them.

mod cursor;
mod edges;
pub(crate) mod edit;
mod subgraphs;
#[cfg(test)]
mod tests;
mod tokens;
pub(crate) mod write;

use std::ops::Range;

use encoding_rs::Encoding;
use hashbrown::{HashMap, HashSet};
use joinwise_model::{Invalid, Span};
use joinwise_net::Budget;

use self::cursor::Cursor;
use self::edges::{Edges, Look};
use self::subgraphs::{Defaults, ROOT, Subgraphs};
use super::attributes;
use super::draft::{Attribute, Draft, DraftEdge, DraftNode, Word};
use crate::control::check_budget;
use crate::limits;

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Draft, Invalid> {
    let mut reader = Reader::new(text, budget);
    reader.graph()?;
    reader.edges.finish(&mut reader.draft);
    Ok(reader.draft)
}

/// The encoding that the graph's `charset` names.
pub(super) fn charset(text: &str, budget: &Budget) -> Option<&'static Encoding> {
    let mut reader = Reader::new(text, budget);
    // A fault is reported once the text has been decoded rightly.
    let _ = reader.graph();
    match reader.charset?.to_ascii_lowercase().as_str() {
        "latin-1" => Some(encoding_rs::WINDOWS_1252),
        "big-5" => Some(encoding_rs::BIG5),
        label => Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding),
    }
}

struct Reader<'a> {
    text: Cursor<'a>,
    budget: &'a Budget,
    draft: Draft,
    edges: Edges,
    subgraphs: Subgraphs,
    charset: Option<String>,
    positions: HashMap<String, usize>,
    /// By node.
    has_statement: Vec<bool>,
    /// Each time that the file names a node: its position, and where.
    mentions: Vec<(usize, Span)>,
}

/// Where a statement stands.
struct Scope {
    subgraph: usize,
    depth: usize,
    defaults: Defaults,
}

/// One side of an arrow: a node, a list of nodes or a subgraph.
struct Side {
    /// Of [`Reader::mentions`].
    mentions: Range<usize>,
    span: Span,
    subgraph: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, budget: &'a Budget) -> Self {
        Self {
            text: Cursor::new(text),
            budget,
            draft: Draft::default(),
            edges: Edges::default(),
            subgraphs: Subgraphs::new(),
            charset: None,
            positions: HashMap::new(),
            has_statement: Vec::new(),
            mentions: Vec::new(),
        }
    }

    fn graph(&mut self) -> Result<(), Invalid> {
        let start = self.text.offset();
        self.edges.is_strict = self.text.keyword("strict");
        if !self.text.keyword("digraph") {
            return Err(self.text.expected("'digraph'"));
        }
        self.draft.name = self.text.word().map(|name| name.text);
        self.draft.span = Span::new(start, self.text.end);
        self.body(ROOT, Defaults::default(), 1)?;
        self.draft.end = self.text.end - 1;
        self.text.symbol(";");
        if !self.text.rest.is_empty() {
            return Err(self.text.expected("the end of the file after the graph"));
        }
        Ok(())
    }

    fn body(
        &mut self,
        subgraph: usize,
        mut defaults: Defaults,
        depth: usize,
    ) -> Result<(), Invalid> {
        limits::check_nesting(depth, Span::at(self.text.offset()))?;
        defaults.set(&self.subgraphs.all[subgraph].own_defaults);
        let mut scope = Scope {
            subgraph,
            depth,
            defaults,
        };
        self.text.require("{")?;
        while !self.text.symbol("}") {
            check_budget(self.budget, Span::at(self.text.offset()))?;
            let mut given = Defaults::default();
            if self.text.keyword("node") {
                given.node = self.node_attributes()?;
            } else if self.text.keyword("edge") {
                given.edge = Look::of(&self.attributes()?);
            } else {
                if !self.text.symbol(";") && !self.settings(&scope)? {
                    self.statement(&scope)?;
                }
                continue;
            }
            scope.defaults.set(&given);
            self.subgraphs.all[subgraph].own_defaults.set(&given);
        }
        Ok(())
    }

    /// A statement such as `rankdir=LR` or `graph [charset=latin1]`, if one is next.
    fn settings(&mut self, scope: &Scope) -> Result<bool, Invalid> {
        let before = self.text;
        let settings = if self.text.keyword("graph") {
            self.attributes()?
        } else if let Some(name) = self.text.word()
            && self.text.symbol("=")
        {
            let value = self.text.required_word("a value")?;
            vec![Attribute { name, value }]
        } else {
            self.text = before;
            return Ok(false);
        };
        if let Some(charset) = edges::last(&settings, "charset").filter(|_| scope.subgraph == ROOT)
        {
            self.charset = Some(charset.to_owned());
        }
        Ok(true)
    }

    fn statement(&mut self, scope: &Scope) -> Result<(), Invalid> {
        let mut sides = vec![self.side(scope, "a node, an edge or '}'")?];
        while self.text.symbol("->") {
            check_budget(self.budget, Span::at(self.text.offset()))?;
            sides.push(self.side(scope, "a node after '->'")?);
        }
        if self.text.rest.starts_with("--") {
            return Err(self
                .text
                .expected("'->'")
                .with_help("a workflow's edges have a direction"));
        }
        match &sides[..] {
            [only] if only.subgraph.is_some() => _ = self.attributes()?,
            [only] => self.declare(only)?,
            chain => self.connect(chain, &scope.defaults.edge)?,
        }
        Ok(())
    }

    /// A subgraph stands for each of its nodes once, those from earlier openings too.
    fn nodes(&self, side: &Side) -> Vec<Word> {
        let ranges = match side.subgraph {
            Some(subgraph) => &self.subgraphs.all[subgraph].mentions,
            None => std::slice::from_ref(&side.mentions),
        };
        let mut seen = HashSet::new();
        let mentions = ranges
            .iter()
            .flat_map(|range| &self.mentions[range.clone()]);
        let distinct = mentions.filter(|(node, _)| side.subgraph.is_none() || seen.insert(*node));
        let word = |&(node, span): &(usize, Span)| Word {
            text: self.draft.nodes[node].id.text.clone(),
            span,
        };
        distinct.map(word).collect()
    }

    fn side(&mut self, scope: &Scope, what: &str) -> Result<Side, Invalid> {
        let (start, first) = (self.text.offset(), self.mentions.len());
        let mut subgraph = None;
        if self.text.keyword("subgraph") || self.text.rest.starts_with('{') {
            let name = self.text.word().map(|name| name.text);
            let opened = *subgraph.insert(self.subgraphs.open(scope.subgraph, name));
            self.body(opened, scope.defaults.clone(), scope.depth + 1)?;
            self.subgraphs.all[opened]
                .mentions
                .push(first..self.mentions.len());
        } else {
            self.mention(&scope.defaults.node, what)?;
            while self.text.symbol(",") {
                self.mention(&scope.defaults.node, "a node after ','")?;
            }
        }
        Ok(Side {
            mentions: first..self.mentions.len(),
            span: Span::new(start, self.text.end),
            subgraph,
        })
    }

    /// A node's id and port. Its first mention makes the node, with the defaults that hold there.
    fn mention(&mut self, defaults: &[Attribute], what: &str) -> Result<(), Invalid> {
        let id = self.text.required_word(what)?;
        while self.text.symbol(":") {
            self.text.required_word("a port")?;
        }
        let new = self.draft.nodes.len();
        let position = *self.positions.entry_ref(&id.text).or_insert(new);
        if position == new {
            self.has_statement.push(false);
            self.draft.nodes.push(DraftNode {
                id: id.clone(),
                attributes: for_node(defaults, &id).collect(),
                span: id.span,
            });
            limits::check_nodes(self.draft.nodes.len(), id.span)?;
        }
        self.mentions.push((position, id.span));
        Ok(())
    }

    fn declare(&mut self, side: &Side) -> Result<(), Invalid> {
        let attributes = self.node_attributes()?;
        let gives_kind = attributes
            .iter()
            .any(|attribute| attribute.name.text == "kind");
        for &(position, span) in &self.mentions[side.mentions.clone()] {
            check_budget(self.budget, span)?;
            let node = &mut self.draft.nodes[position];
            node.attributes.extend(for_node(&attributes, &node.id));
            if !std::mem::replace(&mut self.has_statement[position], true) || gives_kind {
                node.span = Span::new(side.span.start, self.text.end);
            }
        }
        Ok(())
    }

    fn connect(&mut self, chain: &[Side], defaults: &Look) -> Result<(), Invalid> {
        let attributes = self.attributes()?;
        attributes::refuse_on_edge(&attributes)?;
        let (look, key) = (Look::of(&attributes), edges::last(&attributes, "key"));
        for (left, right) in chain.iter().zip(&chain[1..]) {
            let span = Span::new(left.span.start, right.span.end);
            let (sources, targets) = (self.nodes(left), self.nodes(right));
            let added = sources.len().saturating_mul(targets.len());
            limits::check_nodes(self.edges.len().saturating_add(added), span)?;
            for from in &sources {
                check_budget(self.budget, span)?;
                for to in &targets {
                    let edge = DraftEdge {
                        id: None,
                        from: from.clone(),
                        to: to.clone(),
                        label: None,
                        span,
                    };
                    self.edges.add(edge, key, &look, defaults);
                }
            }
        }
        Ok(())
    }

    /// Without those that say only how to draw what is visible.
    fn node_attributes(&mut self) -> Result<Vec<Attribute>, Invalid> {
        let mut written = self.attributes()?;
        written.retain(|it| it.name.text == "style" || attributes::may_matter(&it.name.text));
        Ok(written)
    }

    fn attributes(&mut self) -> Result<Vec<Attribute>, Invalid> {
        let mut attributes = Vec::new();
        while self.text.symbol("[") {
            while !self.text.symbol("]") {
                let name = self.text.required_word("an attribute or ']'")?;
                check_budget(self.budget, name.span)?;
                self.text.require("=")?;
                let value = self.text.required_word("a value")?;
                attributes.push(Attribute { name, value });
                let _ = self.text.symbol(",") || self.text.symbol(";");
            }
        }
        Ok(attributes)
    }
}

fn for_node<'a>(attributes: &'a [Attribute], id: &'a Word) -> impl Iterator<Item = Attribute> + 'a {
    attributes.iter().cloned().map(|mut attribute| {
        if attribute.name.text == "label" {
            attribute.value.text = tokens::label(&attribute.value.text, &id.text);
        }
        attribute
    })
}
