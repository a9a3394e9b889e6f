//! BPMN 2.0.
//!
//! The XML becomes a table of elements, the table a diagram of what carries
//! tokens, and the diagram a net.

mod assumptions;
mod calls;
mod compensation;
mod conditions;
mod counts;
mod diagram;
mod edit;
mod failures;
mod geometry;
mod interface;
mod jumps;
mod kinds;
pub mod linking;
mod messages;
mod references;
mod starts;
mod table;
#[cfg(test)]
mod tests;
mod throws;
mod translate;
mod warnings;
mod ways;

use std::sync::Arc;

use joinwise_model::{Connector, Form, Invalid, Model, Notation, Notion, Source};

use crate::ReadOptions;
use crate::assumptions::List;
use crate::language::{Language, Reader, Refusal, Search, Syntax, file_stem};
use crate::xml::Node;

pub(crate) static LANGUAGE: Language = Language {
    names: &["bpmn"],
    reader: Some(Reader {
        endings: &[
            ("bpmn", Search::Takes),
            ("bpmn2", Search::Takes),
            ("xml", Search::TakesIfModel),
        ],
        syntax: Syntax::Xml {
            roots: &["definitions"],
            read: |source, root, options| Ok(vec![Ok(read(source, root, options)?)]),
            edit: edit::apply,
        },
    }),
    writer: None,
};

pub static NOTATION: Notation = Notation {
    has_generated_ids: true,
    starts_are_alternatives: true,
    link_noun: "sequence flow",
    joins: &[EXCLUSIVE, PARALLEL, INCLUSIVE],
    splits: &[EXCLUSIVE, PARALLEL, EVENT_BASED, INCLUSIVE],
    advice_on_missing_signal: Some(
        "send the message on every path, or wait behind an event-based gateway with a timer",
    ),
    ..Notation::plain("bpmn", Form::Chart)
};

const EXCLUSIVE: (Connector, &str) = (Connector::Xor, "an exclusive gateway");
const PARALLEL: (Connector, &str) = (Connector::And, "a parallel gateway");
const INCLUSIVE: (Connector, &str) = (Connector::Or, "an inclusive gateway");
const EVENT_BASED: (Connector, &str) = (Connector::EventBased, "an event-based gateway");

fn read(source: &Arc<Source>, root: Node<'_>, options: &ReadOptions) -> Result<Model, Refusal> {
    if options.executable && !root.children_named("process").any(kinds::is_executable) {
        let message =
            "there is nothing to check: no process in this file says isExecutable=\"true\"";
        let invalid = Invalid::syntax(root.start_tag(), message);
        return Err(Refusal::Unwanted(
            invalid.with_help("check it without --executable"),
        ));
    }
    let mut table = table::Table::of(root, source, options)?;
    geometry::add(root, &mut table);
    table.elements.add_landmarks();
    let mut diagram = diagram::Diagram::of(&table, options.per_process);
    let mut assumed = List::default();
    let warnings = conditions::apply(&mut diagram, options, &mut assumed)?;
    let translated = translate::translate(&diagram, &options.budget)?;
    let assumptions = assumptions::of(&diagram, root, assumed);
    let found = warnings::of(&diagram, &translated);
    let interface = interface::of(&diagram, root, &found.probes);
    let name = name(root).map_or_else(|| file_stem(source), str::to_owned);
    let jumps = diagram.jumps();
    let narrowed_split = conditions::narrowed_split(&diagram);
    let (kind, goal) = ((&NOTATION, Notion::Bpmn), Ok(translated.goal));
    Ok(Model {
        remarks: [table.warnings, warnings, found.certain].concat(),
        assumptions,
        jumps,
        narrowed_split,
        spare_steps: translated.spare_steps,
        probes: found.probes,
        interface: Some(Arc::new(interface)),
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
