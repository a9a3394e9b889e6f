//! Handlers that nothing can start, and compensations that have no handler to run.

use hashbrown::HashSet;
use joinwise_model::{ElementId, Finding, Kind, Question, Shape, StepRole, Trigger};
use joinwise_net::effort::probes::QUESTIONS_OF_A_KIND;

use super::{NetIndex, Warnings, probe};
use crate::bpmn::diagram::{Catcher, Diagram};
use crate::bpmn::kinds;
use crate::bpmn::table::Table;
use crate::control::NodeId;

pub(super) fn without_trigger(diagram: &Diagram<'_>) -> impl Iterator<Item = Finding> {
    let starts = diagram.wiring.scopes.iter().flat_map(|scope| &scope.starts);
    starts.filter_map(|&start| {
        let Catcher::Start { subprocess } = diagram.catcher(start)? else {
            return None;
        };
        let is_idle = *diagram.shape(start) == Shape::Start(Trigger::None)
            && diagram.xml(start).child("eventDefinitionRef").is_none()
            && diagram.is_executable(diagram.scope(start));
        is_idle.then(|| {
            let handler = diagram.table.describe(diagram.element(subprocess));
            let message =
                format!("nothing can start {handler}, since its start event has no trigger");
            Finding::warning(Kind::IdleHandler, message)
                .on(diagram.element(start), "has no trigger")
                .with_help("make it a message, timer, signal, error or other start event")
        })
    })
}

pub(super) fn add_idle_compensations(
    diagram: &Diagram<'_>,
    net: &NetIndex<'_>,
    warnings: &mut Warnings,
) {
    let throws = compensation_throws(diagram);
    if throws.is_empty() {
        return;
    }
    let table = diagram.table;
    let compensable = compensable(table);
    let by_scope: Vec<Vec<ElementId>> = (diagram.levels.iter())
        .map(|level| level.members.iter().filter(|&&it| diagram.is_activity(it)))
        .map(|members| {
            members
                .map(|&it| diagram.element(it))
                .filter(|it| compensable.contains(it))
                .collect()
        })
        .collect();
    for (count, (throw, only)) in throws.into_iter().enumerate() {
        let event = diagram.element(throw);
        let warning = |reason: &str, help| {
            let message = format!(
                "{} has nothing to compensate: {reason}",
                table.describe(event)
            );
            Finding::warning(Kind::IdleHandler, message)
                .on(event, "")
                .with_help(help)
        };
        let holds_it = |&activity: &ElementId| {
            only.is_none_or(|it| table.outwards(it).any(|around| around == activity))
        };
        let visible = diagram
            .outwards(diagram.scope(throw))
            .flat_map(|scope| &by_scope[scope]);
        let mut candidates = visible.copied().filter(holds_it).peekable();
        if only.is_some_and(|it| !compensable.contains(&it)) || candidates.peek().is_none() {
            warnings.certain.push(warning(
                "no activity that it applies to has a handler",
                "attach a compensation event to the activity, and associate its handler with it",
            ));
        } else if count < QUESTIONS_OF_A_KIND {
            let question = Question::NeverAfter {
                earlier: candidates
                    .flat_map(|it| net.steps_as(it, StepRole::Ends))
                    .collect(),
                later: net.steps_as(event, StepRole::Occurs).collect(),
            };
            let warning = warning(
                "no activity with a handler can have completed before it",
                "throw it later; an interrupted subprocess is compensated only from an event subprocess inside it",
            );
            warnings.probes.push(probe(question, warning));
        }
    }
}

/// Each with the activity that it names, if it names one.
fn compensation_throws(diagram: &Diagram<'_>) -> Vec<(NodeId, Option<ElementId>)> {
    let throw = |node| {
        let definition = diagram
            .definitions(node)
            .iter()
            .find(|it| it.trigger == Trigger::Compensation)?;
        let counts = kinds::is_throw(diagram.shape(node))
            && !diagram.nodes[node].is_compensation
            && diagram.is_executable(diagram.scope(node));
        counts.then(|| (node, diagram.table.target(definition.xml, "activityRef")))
    };
    (0..diagram.nodes.len()).filter_map(throw).collect()
}

/// The activities that have a handler, and all that lies around them.
fn compensable(table: &Table<'_>) -> HashSet<ElementId> {
    let links = table
        .elements
        .links()
        .flat_map(|(_, it)| [(it.from, it.to), (it.to, it.from)]);
    let drawn = links.filter(|&(_, handler)| kinds::is_activity(&table.elements[handler].shape));
    let drawn: HashSet<ElementId> = drawn.map(|(event, _)| event).collect();
    let catches = table
        .flow_nodes()
        .filter(|&(id, _)| table.has(id, Trigger::Compensation));
    let owners = catches.filter_map(|(id, event)| match event.shape {
        Shape::Boundary { host, .. } => drawn.contains(&id).then_some(host),
        Shape::Start(_) => table.outwards(id).nth(2),
        _ => None,
    });
    owners.flat_map(|owner| table.outwards(owner)).collect()
}
