//! What code outside a language's folder may know of it: its words, its shapes and the edits that
//! it allows. Nobody asks which language a model is in.

use crate::{Connector, Side};

#[derive(Debug)]
pub struct Notation {
    /// The name under which the registry finds the language's reader and editor again.
    pub language: &'static str,
    pub form: Form,
    pub symbols: Symbols,
    /// Models are drawn in tools that make up the ids, so an id tells its author nothing.
    pub has_generated_ids: bool,
    /// A task can say how it joins and splits, with no gateway beside it.
    pub tasks_have_connectors: bool,
    /// A case takes one start event of each process. Otherwise it starts in all at once.
    pub starts_are_alternatives: bool,
    /// What control passes along: "sequence flow", "arc".
    pub link_noun: &'static str,
    /// The connectors that an edit may write, the plainest first, each with its words: "a merge
    /// node".
    pub joins: &'static [(Connector, &'static str)],
    pub splits: &'static [(Connector, &'static str)],
    /// What to do about a wait for a message or event that never comes.
    pub advice_on_missing_signal: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Places and transitions. The user wrote the net itself, so its nodes have the user's names.
    Net,
    /// Tasks and connectors, with links between them.
    Chart,
    /// Blocks inside blocks, with no links.
    Blocks,
}

/// How connectors, starts and ends are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbols {
    /// Diamonds with a sign, and rings.
    Gateways,
    /// Bars, empty diamonds, and dots.
    Bars,
}

impl Notation {
    /// A language with nothing particular, to fill in the rest of another.
    pub const fn plain(language: &'static str, form: Form) -> Self {
        const AS_NODES: &[(Connector, &str)] = &[
            (Connector::Xor, "a place"),
            (Connector::And, "a transition"),
        ];
        let is_net = matches!(form, Form::Net);
        Self {
            language,
            form,
            symbols: Symbols::Gateways,
            has_generated_ids: false,
            tasks_have_connectors: false,
            starts_are_alternatives: false,
            link_noun: if is_net { "arc" } else { "edge" },
            joins: if is_net { AS_NODES } else { &[] },
            splits: if is_net { AS_NODES } else { &[] },
            advice_on_missing_signal: None,
        }
    }

    pub fn is_net(&self) -> bool {
        self.form == Form::Net
    }

    pub fn connectors(&self, side: Side) -> impl Iterator<Item = Connector> + use<> {
        let known = side.pick(self.joins, self.splits);
        known.iter().map(|&(connector, _)| connector)
    }

    /// With its article: "a parallel gateway".
    pub fn words_for(&self, connector: Connector, side: Side) -> &'static str {
        let mut known = side.pick(self.joins, self.splits).iter();
        let found = known.find(|&&(other, _)| other == connector);
        found.map_or(side.pick("a join", "a split"), |&(_, words)| words)
    }
}
