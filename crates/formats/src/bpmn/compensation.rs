//! Compensation handlers, which take no part in the flow of control.

use joinwise_model::{ElementId, Shape, Trigger};

use super::diagram::Diagram;
use super::kinds::{self, flag};
use crate::control::NodeId;

impl Diagram<'_> {
    pub(super) fn mark_compensation(&mut self) {
        let table = self.table;
        let catches = |event: ElementId| {
            table.has(event, Trigger::Compensation)
                && !kinds::is_throw(&table.elements[event].shape)
        };
        let mut handlers = Vec::new();
        for (id, element) in table.flow_nodes() {
            let is_marked = flag(table.xml[id.index()], "isForCompensation") == Some(true);
            match element.shape {
                Shape::Start(_) if catches(id) => handlers.extend(element.parent),
                Shape::Boundary { .. } if catches(id) => handlers.push(id),
                _ => handlers.extend(is_marked.then_some(id)),
            }
        }
        // Some tools leave out `isForCompensation`, and only draw the line to the handler.
        let is_boundary = |event| matches!(table.elements[event].shape, Shape::Boundary { .. });
        let links = table.elements.links().map(|(_, link)| link);
        let drawn = links.filter(|link| catches(link.from) && is_boundary(link.from));
        handlers.extend(drawn.map(|link| link.to));
        let mut pending: Vec<NodeId> = handlers
            .iter()
            .filter_map(|it| self.node_of[it.index()])
            .collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut self.nodes[node].is_compensation, true) {
                pending.extend(
                    self.nodes[node]
                        .inner
                        .iter()
                        .flat_map(|&inner| &self.levels[inner].members),
                );
            }
        }
    }
}
