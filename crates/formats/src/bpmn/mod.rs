//! BPMN 2.0.
//!
//! The XML becomes a [table](table) of elements, the table a [diagram](diagram) of what carries
//! tokens, and the diagram a net.

mod counts;
mod diagram;
pub(crate) mod edit;
mod geometry;
mod kinds;
mod messages;
mod remarks;
mod table;
#[cfg(test)]
mod tests;
mod throws;
mod translate;

use std::sync::Arc;

use joinwise_model::{Language, Model, Notion, Source};

use crate::ReadOptions;
use crate::read::{Refusal, file_stem};
use crate::xml::Node;

pub(crate) fn read(
    source: &Arc<Source>,
    root: Node<'_>,
    options: &ReadOptions,
) -> Result<Model, Refusal> {
    let mut table = table::Table::of(root, source, &options.budget)?;
    geometry::add(root, &mut table);
    table.elements.add_landmarks();
    let diagram = diagram::Diagram::of(&table, options.per_process);
    let translated = translate::translate(&diagram, &options.budget)?;
    let assumptions = remarks::assumptions(&diagram);
    let probes = remarks::probes(&diagram, &translated);
    let name = name(root).map_or_else(|| file_stem(source), str::to_owned);
    let (kind, goal) = ((Language::Bpmn, Notion::Bpmn), Ok(translated.goal));
    Ok(Model {
        remarks: table.warnings,
        assumptions,
        probes,
        ..Model::new(name, kind, source, table.elements, translated.net, goal)
    })
}

fn name(root: Node<'_>) -> Option<&str> {
    let mut processes = root.children_named("process");
    let whole = match (processes.next(), processes.next()) {
        (only, None) => only,
        _ => root.child("collaboration"),
    };
    (whole.into_iter().chain([root])).find_map(|node| kinds::attribute(node, "name"))
}
