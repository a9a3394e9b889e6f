//! A repaired model together with what the repair took away, so that one drawing shows both.

use hashbrown::HashMap;
use joinwise_model::{Edit, ElementId, Elements, Form, Model, Repair, Shape};

use super::view::View;
use super::{Drawing, operators};

pub struct Revision<'a> {
    repaired: &'a Model,
    /// Those of the repaired model, and then those that are gone.
    elements: Elements,
    /// One for each edit.
    pub edits: Vec<Marks>,
}

#[derive(Default)]
pub struct Marks {
    /// What is new or has changed.
    pub fresh: Vec<ElementId>,
    pub gone: Vec<ElementId>,
}

impl<'a> Revision<'a> {
    pub fn new(original: &Model, repair: &'a Repair) -> Self {
        let mut elements = repair.model.elements.clone();
        let kept =
            (elements.iter().zip(&repair.originals)).filter_map(|((id, _), &old)| Some((old?, id)));
        let mut successors: HashMap<ElementId, ElementId> = kept.collect();
        // A block's place in the table is its place in the route, so none can be put back.
        let has_gone = original.notation.form != Form::Blocks;
        let removed = repair.edits.iter().flat_map(|edit| &edit.removed);
        let mut removed: Vec<ElementId> = removed.copied().filter(|_| has_gone).collect();
        removed.sort_by_key(|&id| original.elements[id].link().is_some());
        let mut gone = HashMap::new();
        for id in removed {
            let mut element = original.elements[id].clone();
            let successor = |old| successors.get(&old).copied();
            (element.parent, element.landmark) = (element.parent.and_then(successor), None);
            if let Shape::Link(link) = &mut element.shape {
                let Some(ends) = successor(link.from).zip(successor(link.to)) else {
                    continue;
                };
                (link.from, link.to) = ends;
                // The flow that takes its place has its label.
                element.label = None;
            }
            let added = elements.push(element);
            successors.insert(id, added);
            gone.insert(id, added);
        }
        let marks = |edit: &Edit| {
            let changed = edit.changed.iter().map(|&(_, repaired)| repaired);
            Marks {
                fresh: changed.chain(edit.added.iter().copied()).collect(),
                gone: Vec::from_iter(edit.removed.iter().filter_map(|it| gone.get(it).copied())),
            }
        };
        Self {
            repaired: &repair.model,
            elements,
            edits: repair.edits.iter().map(marks).collect(),
        }
    }

    /// Past `allowance` nodes, as far as it is near the edits.
    pub fn drawing(&self, allowance: usize) -> Drawing<'_> {
        let marked = self.edits.iter().flat_map(Marks::elements);
        let focus: Vec<ElementId> = marked.collect();
        let mut view = View::new(&self.elements, self.repaired.notation, &focus, allowance);
        view.operators = operators::of(self.repaired);
        Drawing::showing(view)
    }
}

impl Marks {
    pub fn elements(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.fresh.iter().chain(&self.gone).copied()
    }
}
