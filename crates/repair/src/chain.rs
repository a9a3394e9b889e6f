//! The operations that lead from the user's model to an edited one, and the models on the way.
//!
//! Every element keeps one identity along a chain. So an operation can be refused for taking back an
//! earlier one, be made again without those before it, and be told in the names of the user's file.

use std::sync::Arc;

use joinwise_model::{ElementId, Model, Shape};

use super::matching;
use super::operation::Operation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Identity {
    /// An element of the user's model.
    Original(ElementId),
    /// The `nth` element that the stage with this number adds.
    Added { stage: usize, nth: usize },
}

impl Identity {
    pub fn original(self) -> Option<ElementId> {
        match self {
            Self::Original(element) => Some(element),
            Self::Added { .. } => None,
        }
    }
}

/// The user's model, or what an operation made of the stage before.
pub(super) struct Stage {
    /// It stays the same when earlier stages are left out.
    pub number: usize,
    pub model: Arc<Model>,
    /// By element.
    pub identities: Vec<Identity>,
}

impl Stage {
    pub fn find(&self, identity: Identity) -> Option<ElementId> {
        let position = self.identities.iter().position(|&it| it == identity);
        position.map(ElementId::new)
    }
}

#[derive(Clone)]
pub(super) struct Chain {
    /// One more than the operations.
    pub stages: Vec<Arc<Stage>>,
    /// Each names the elements of the stage with its index.
    pub operations: Vec<Operation>,
}

impl Chain {
    pub fn empty(model: &Arc<Model>) -> Self {
        let identities = model.elements.iter().map(|(id, _)| Identity::Original(id));
        let first = Stage {
            number: 0,
            model: Arc::clone(model),
            identities: identities.collect(),
        };
        Self {
            stages: vec![Arc::new(first)],
            operations: Vec::new(),
        }
    }

    pub fn original(&self) -> &Model {
        &self.stages[0].model
    }

    pub fn last(&self) -> &Stage {
        &self.stages[self.operations.len()]
    }

    /// `model` is what `operation` makes of the last stage.
    pub fn then(&self, operation: Operation, model: Model) -> Self {
        self.with_stage(self.last().number + 1, operation, model)
    }

    fn with_stage(&self, number: usize, operation: Operation, model: Model) -> Self {
        let (before, mut nth) = (self.last(), 0);
        let identity = |known: Option<ElementId>| match known {
            Some(element) => before.identities[element.index()],
            None => {
                nth += 1;
                Identity::Added { stage: number, nth }
            }
        };
        let matches = matching::of(&before.model, &operation, &model);
        let stage = Stage {
            number,
            identities: matches.into_iter().map(identity).collect(),
            model: Arc::new(model),
        };
        let mut longer = self.clone();
        longer.stages.push(Arc::new(stage));
        longer.operations.push(operation);
        longer
    }

    /// The same but for one operation, unless a later one builds on it. `apply` makes an operation.
    pub fn without(
        &self,
        index: usize,
        apply: impl Fn(&Model, &Operation) -> Option<Model>,
    ) -> Option<Self> {
        let mut shorter = self.clone();
        shorter.stages.truncate(index + 1);
        shorter.operations.truncate(index);
        for later in index + 1..self.operations.len() {
            let mut operation = self.operations[later].clone();
            for element in operation.elements_mut() {
                let identity = self.stages[later].identities[element.index()];
                *element = shorter.last().find(identity)?;
            }
            let model = apply(&shorter.last().model, &operation)?;
            shorter = shorter.with_stage(self.stages[later + 1].number, operation, model);
        }
        Some(shorter)
    }

    /// Whether `next` alters what the chain has made or altered, which one edit could have done.
    pub fn is_revised_by(&self, next: &Operation) -> bool {
        let (
            original,
            Stage {
                model, identities, ..
            },
        ) = (self.original(), self.last());
        let was = |element: ElementId| identities[element.index()].original();
        let is_altered = |element| {
            let earlier = self.operations.iter().zip(&self.stages);
            let mut altered = earlier.filter_map(|(operation, stage)| {
                Some(stage.identities[operation.altered(&stage.model)?.index()])
            });
            was(element).is_none() || altered.any(|it| it == identities[element.index()])
        };
        match *next {
            Operation::ChangeKind { node, side, .. }
                if model.elements[node].shape == Shape::Task =>
            {
                was(node)
                    .is_none_or(|old| original.connector(old, side) != model.connector(node, side))
            }
            Operation::AddLink { from, to } => was(from)
                .zip(was(to))
                .is_some_and(|(from, to)| original.connects(from, to)),
            // A later edit may lead a new link through a further connector, or add to a new node.
            Operation::InsertGateway {
                node,
                side,
                ref links,
                ..
            } => is_altered(node) && links == model.links(node, side),
            Operation::SplitPlace { .. } | Operation::AddMessage { .. } => false,
            _ => is_altered(next.elements()[0]),
        }
    }
}
