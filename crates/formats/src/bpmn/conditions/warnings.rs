//! The wording of `condition_gap` and `dead_branch`.

use joinwise_conditions::{Gap, Value};
use joinwise_model::{ElementId, Finding, Kind, wording};

use crate::bpmn::diagram::Diagram;
use crate::bpmn::warnings::first_activities;
use crate::control::{FlowId, NodeId};

/// A longer condition is cut, since the excerpt points at it.
const QUOTED_CHARS: usize = 80;

pub(super) fn gap(diagram: &Diagram<'_>, node: NodeId, gap: &Gap) -> Finding {
    let literal = |(name, value): &(String, Value)| match value {
        Value::Text(text) => (name.clone(), serde_json::json!(text).to_string()),
        other => (name.clone(), other.to_string()),
    };
    let values: Vec<(String, String)> = gap.values.iter().map(literal).collect();
    let setting = |&at: &usize| format!("`{} = {}`", values[at].0, values[at].1);
    let when = match gap.decisive.len() {
        0 => "whatever the values,".to_owned(),
        _ => format!(
            "for {}",
            wording::list(gap.decisive.iter().map(setting), "and")
        ),
    };
    let split = diagram.element(node);
    let message = format!(
        "{when} no flow out of {} is taken",
        diagram.table.describe(split)
    );
    let mut warning = Finding::warning(Kind::ConditionGap, message)
        .on(split, "an engine stops here")
        .with_help("add a default flow, or widen a condition");
    for &flow in &diagram.wiring.nodes[node].outgoing {
        let flow = diagram.wiring.flows[flow].element;
        warning = warning.on(flow, format!("needs {}", condition(diagram, flow)));
    }
    Finding { values, ..warning }
}

pub(super) fn dead_branch(diagram: &Diagram<'_>, flow: FlowId, shadows: &[FlowId]) -> Finding {
    let element = |&flow: &FlowId| diagram.wiring.flows[flow].element;
    let (dead, shadows) = (element(&flow), shadows.iter().map(element));
    let own = condition(diagram, dead);
    let earlier = wording::list(shadows.clone().map(|it| condition(diagram, it)), "or");
    let (reason, note, help) = match shadows.len() {
        0 => (
            format!("{own} is never true"),
            "is never taken".to_owned(),
            "correct the condition, or remove the flow",
        ),
        _ => (
            format!("{earlier} comes first"),
            format!("needs {own}"),
            "an exclusive gateway takes the first true flow in the file: narrow the earlier condition, or put this flow first",
        ),
    };
    let message = format!(
        "{} is never taken, since {reason}",
        diagram.table.describe(dead)
    );
    let warning = Finding::warning(Kind::DeadBranch, message)
        .on(dead, note)
        .with_help(help)
        .explaining(
            Kind::DeadTransition,
            first_activities(diagram, [diagram.wiring.flows[flow].to]),
        );
    shadows.fold(warning, |warning, it| warning.on(it, "is taken instead"))
}

fn condition(diagram: &Diagram<'_>, flow: ElementId) -> String {
    let xml = diagram.table.xml[flow.index()].child("conditionExpression");
    let text = wording::one_line(xml.map_or("", |it| it.text()));
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
