//! A formula in terms of `EX`, `EU` and `EG` alone, as a list in which operands come first.
//!
//! The other operators are their duals: what holds on all paths is what fails on none.

use crate::formula::{Formula, Paths};

/// Operands are indices into the list, so one that is needed twice is labelled once.
pub(super) enum Node<'a> {
    /// A formula about one state.
    Proposition(&'a Formula),
    Not(usize),
    Any(Vec<usize>),
    ExistsNext(usize),
    /// `EF` has no first operand.
    ExistsUntil(Option<usize>, usize),
    ExistsGlobally(usize),
}

/// The last node is the whole formula.
pub(super) struct Normal<'a>(pub Vec<Node<'a>>);

impl<'a> Normal<'a> {
    pub fn of(formula: &'a Formula) -> Self {
        let mut normal = Self(Vec::new());
        normal.add(formula);
        normal
    }

    fn add(&mut self, formula: &'a Formula) -> usize {
        match formula {
            _ if formula.is_propositional() => self.push(Node::Proposition(formula)),
            Formula::Not(inner) => self.add_negated(inner),
            Formula::Any(parts) => {
                let parts = parts.iter().map(|part| self.add(part)).collect();
                self.push(Node::Any(parts))
            }
            Formula::All(parts) => {
                let parts = parts.iter().map(|part| self.add_negated(part)).collect();
                self.push_negated(Node::Any(parts))
            }
            Formula::Iff(sides) => {
                let [left, right] = sides.each_ref().map(|side| self.add(side));
                let [not_left, not_right] = [left, right].map(|side| self.push(Node::Not(side)));
                let both = self.push_negated(Node::Any(vec![not_left, not_right]));
                let neither = self.push_negated(Node::Any(vec![left, right]));
                self.push(Node::Any(vec![both, neither]))
            }
            Formula::Next(paths, inner) => self.modal(*paths, inner, Node::ExistsNext),
            Formula::Finally(paths @ Paths::Some, inner)
            | Formula::Globally(paths @ Paths::All, inner) => {
                self.modal(*paths, inner, |target| Node::ExistsUntil(None, target))
            }
            Formula::Finally(paths, inner) | Formula::Globally(paths, inner) => {
                self.modal(*paths, inner, Node::ExistsGlobally)
            }
            Formula::Until(paths, sides) => self.until(*paths, sides),
            _ => unreachable!("only rules count, and they count atoms"),
        }
    }

    fn modal(&mut self, paths: Paths, inner: &'a Formula, exists: fn(usize) -> Node<'a>) -> usize {
        if paths == Paths::Some {
            let inner = self.add(inner);
            return self.push(exists(inner));
        }
        let failing = self.add_negated(inner);
        self.push_negated(exists(failing))
    }

    fn until(&mut self, paths: Paths, sides: &'a [Formula; 2]) -> usize {
        let [meanwhile, target] = sides.each_ref().map(|side| self.add(side));
        if paths == Paths::Some {
            return self.push(Node::ExistsUntil(Some(meanwhile), target));
        }
        let short_of_target = self.push(Node::Not(target));
        let neither = self.push_negated(Node::Any(vec![meanwhile, target]));
        let gives_out = self.push(Node::ExistsUntil(Some(short_of_target), neither));
        let never_arrives = self.push(Node::ExistsGlobally(short_of_target));
        self.push_negated(Node::Any(vec![gives_out, never_arrives]))
    }

    fn add_negated(&mut self, formula: &'a Formula) -> usize {
        let inner = self.add(formula);
        self.push(Node::Not(inner))
    }

    fn push_negated(&mut self, node: Node<'a>) -> usize {
        let inner = self.push(node);
        self.push(Node::Not(inner))
    }

    fn push(&mut self, node: Node<'a>) -> usize {
        self.0.push(node);
        self.0.len() - 1
    }
}
