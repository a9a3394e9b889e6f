//! The DOT syntax: statements, over the words of [`tokens`].

pub(crate) mod edit;
mod tokens;
pub(crate) mod write;

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Invalid, Span, wording};
use joinwise_net::Budget;
use winnow::Parser;
use winnow::combinator::opt;

use super::attributes;
use super::draft::{Attribute, Draft, DraftEdge, DraftNode, Word};
use crate::control::check_budget;
use crate::limits;

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Draft, Invalid> {
    let mut reader = Reader {
        text,
        rest: text,
        end: 0,
        budget,
        draft: Draft::default(),
        positions: HashMap::new(),
        has_statement: Vec::new(),
        mentions: Vec::new(),
    };
    reader.skip(0);
    reader.graph()?;
    Ok(reader.draft)
}

struct Reader<'a> {
    text: &'a str,
    /// Starts with a token, never with a blank.
    rest: &'a str,
    /// Where the last token ended.
    end: usize,
    budget: &'a Budget,
    draft: Draft,
    positions: HashMap<String, usize>,
    /// By node.
    has_statement: Vec<bool>,
    /// The nodes that the current outermost statement names, each time that it does.
    mentions: Vec<Word>,
}

/// One side of an arrow: a node, a list of nodes or a subgraph.
struct Side {
    /// Of [`Reader::mentions`].
    mentions: Range<usize>,
    span: Span,
    is_subgraph: bool,
}

impl Reader<'_> {
    fn graph(&mut self) -> Result<(), Invalid> {
        let start = self.offset();
        let is_strict = self.keyword("strict");
        if !self.keyword("digraph") {
            return Err(self.expected("'digraph'"));
        }
        self.draft.name = self.word().map(|name| name.text);
        self.draft.span = Span::new(start, self.end);
        self.body(Vec::new(), 1)?;
        self.draft.end = self.end - 1;
        self.symbol(";");
        if !self.rest.is_empty() {
            return Err(self.expected("the end of the file after the graph"));
        }
        if is_strict {
            let mut seen = HashSet::new();
            let edges = &mut self.draft.edges;
            edges.retain(|edge| seen.insert((edge.from.text.clone(), edge.to.text.clone())));
        }
        Ok(())
    }

    fn body(&mut self, mut defaults: Vec<Attribute>, depth: usize) -> Result<(), Invalid> {
        limits::check_nesting(depth, Span::at(self.offset()))?;
        self.require("{")?;
        while !self.symbol("}") {
            check_budget(self.budget, Span::at(self.offset()))?;
            if self.keyword("node") {
                for attribute in self.node_attributes()? {
                    defaults.retain(|default| default.name.text != attribute.name.text);
                    defaults.push(attribute);
                }
            } else if self.keyword("edge") || self.keyword("graph") {
                self.attributes()?;
            } else if !self.symbol(";") && !self.setting()? {
                self.statement(&defaults, depth)?;
            }
        }
        Ok(())
    }

    /// Skips a statement such as `rankdir=LR`.
    fn setting(&mut self) -> Result<bool, Invalid> {
        let before = self.rest;
        if self.word().is_some() && self.symbol("=") {
            return self.required_word("a value").map(|_| true);
        }
        self.rest = before;
        Ok(false)
    }

    fn statement(&mut self, defaults: &[Attribute], depth: usize) -> Result<(), Invalid> {
        let mut sides = vec![self.side(defaults, depth, "a node, an edge or '}'")?];
        while self.symbol("->") {
            check_budget(self.budget, Span::at(self.offset()))?;
            sides.push(self.side(defaults, depth, "a node after '->'")?);
        }
        if self.rest.starts_with("--") {
            return Err(self
                .expected("'->'")
                .with_help("a workflow's edges have a direction"));
        }
        match &sides[..] {
            [only] if only.is_subgraph => _ = self.attributes()?,
            [only] => self.declare(only)?,
            chain => self.connect(chain)?,
        }
        if depth == 1 {
            self.mentions.clear();
        }
        Ok(())
    }

    /// A subgraph stands for each of its nodes once.
    fn nodes(&self, side: &Side) -> Vec<Word> {
        let mut seen = HashSet::new();
        let mentions = self.mentions[side.mentions.clone()].iter();
        let distinct = mentions.filter(|node| !side.is_subgraph || seen.insert(&node.text));
        distinct.cloned().collect()
    }

    fn side(&mut self, defaults: &[Attribute], depth: usize, what: &str) -> Result<Side, Invalid> {
        let start = self.offset();
        let is_subgraph = self.keyword("subgraph") || self.rest.starts_with('{');
        let first = self.mentions.len();
        if is_subgraph {
            self.word();
            self.body(defaults.to_vec(), depth + 1)?;
        } else {
            self.mention(defaults, what)?;
            while self.symbol(",") {
                self.mention(defaults, "a node after ','")?;
            }
        }
        let span = Span::new(start, self.end);
        Ok(Side {
            mentions: first..self.mentions.len(),
            span,
            is_subgraph,
        })
    }

    /// A node's id and port. Its first mention makes the node, with the defaults that hold there.
    fn mention(&mut self, defaults: &[Attribute], what: &str) -> Result<(), Invalid> {
        let id = self.required_word(what)?;
        while self.symbol(":") {
            self.required_word("a port")?;
        }
        if !self.positions.contains_key(&id.text) {
            self.positions
                .insert(id.text.clone(), self.draft.nodes.len());
            self.has_statement.push(false);
            self.draft.nodes.push(DraftNode {
                id: id.clone(),
                attributes: for_node(defaults, &id).collect(),
                span: id.span,
            });
            limits::check_nodes(self.draft.nodes.len(), id.span)?;
        }
        self.mentions.push(id);
        Ok(())
    }

    fn declare(&mut self, side: &Side) -> Result<(), Invalid> {
        let attributes = self.node_attributes()?;
        let gives_kind = attributes
            .iter()
            .any(|attribute| attribute.name.text == "kind");
        for id in &self.mentions[side.mentions.clone()] {
            check_budget(self.budget, id.span)?;
            let position = self.positions[&id.text];
            let node = &mut self.draft.nodes[position];
            node.attributes.extend(for_node(&attributes, id));
            if !std::mem::replace(&mut self.has_statement[position], true) || gives_kind {
                node.span = Span::new(side.span.start, self.end);
            }
        }
        Ok(())
    }

    fn connect(&mut self, chain: &[Side]) -> Result<(), Invalid> {
        let attributes = self.attributes()?;
        attributes::refuse_on_edge(&attributes)?;
        let label = attributes
            .iter()
            .rfind(|attribute| attribute.name.text == "label");
        let label = label.map(|attribute| tokens::label(&attribute.value.text, ""));
        for (left, right) in chain.iter().zip(&chain[1..]) {
            let span = Span::new(left.span.start, right.span.end);
            let (sources, targets) = (self.nodes(left), self.nodes(right));
            let added = sources.len().saturating_mul(targets.len());
            limits::check_nodes(self.draft.edges.len().saturating_add(added), span)?;
            for from in &sources {
                check_budget(self.budget, span)?;
                self.draft.edges.extend(targets.iter().map(|to| DraftEdge {
                    id: None,
                    from: from.clone(),
                    to: to.clone(),
                    label: label.clone(),
                    span,
                }));
            }
        }
        Ok(())
    }

    /// Without those that only say how to draw.
    fn node_attributes(&mut self) -> Result<Vec<Attribute>, Invalid> {
        let mut written = self.attributes()?;
        written.retain(|attribute| attributes::may_matter(&attribute.name.text));
        Ok(written)
    }

    fn attributes(&mut self) -> Result<Vec<Attribute>, Invalid> {
        let mut attributes = Vec::new();
        while self.symbol("[") {
            while !self.symbol("]") {
                let name = self.required_word("an attribute or ']'")?;
                check_budget(self.budget, name.span)?;
                self.require("=")?;
                let value = self.required_word("a value")?;
                attributes.push(Attribute { name, value });
                let _ = self.symbol(",") || self.symbol(";");
            }
        }
        Ok(attributes)
    }

    fn word(&mut self) -> Option<Word> {
        let (start, mut input) = (self.offset(), self.rest);
        let text = tokens::id.parse_next(&mut input).ok()?;
        self.skip(self.rest.len() - input.len());
        let span = Span::new(start, self.end);
        Some(Word { text, span })
    }

    fn required_word(&mut self, what: &str) -> Result<Word, Invalid> {
        self.word().ok_or_else(|| self.expected(what))
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let is_next = tokens::bare
            .parse_peek(self.rest)
            .is_ok_and(|(_, word)| word.eq_ignore_ascii_case(keyword));
        is_next.then(|| self.skip(keyword.len())).is_some()
    }

    fn symbol(&mut self, symbol: &str) -> bool {
        let is_next = self.rest.starts_with(symbol);
        is_next.then(|| self.skip(symbol.len())).is_some()
    }

    fn require(&mut self, symbol: &str) -> Result<(), Invalid> {
        let is_there = self.symbol(symbol).then_some(());
        is_there.ok_or_else(|| self.expected(&wording::quote(symbol)))
    }

    /// Moves past a token of this length, and past the blanks after it.
    fn skip(&mut self, length: usize) {
        self.end = self.offset() + length;
        self.rest = &self.rest[length..];
        let _ = tokens::blank.parse_next(&mut self.rest);
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn expected(&self, what: &str) -> Invalid {
        let mut input = self.rest;
        let word = opt(tokens::id.take()).parse_next(&mut input).ok().flatten();
        let found = word.unwrap_or(&self.rest[..self.rest.ceil_char_boundary(1)]);
        let span = Span::new(self.offset(), self.offset() + found.len());
        let message = match found {
            "" => format!("the file ends where {what} is expected"),
            "\"" | "<" => "this string is never closed".to_owned(),
            "/" if self.rest.starts_with("/*") => "this comment is never closed".to_owned(),
            _ => format!("expected {what}, found {}", wording::quote(found)),
        };
        let invalid = Invalid::syntax(span, message);
        match found {
            "-" | "." if self.end == span.start => {
                invalid.with_help("put a name with such a character in double quotes")
            }
            _ => invalid,
        }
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
