//! Sequence flows that an engine cannot tell apart.

use hashbrown::HashMap;
use joinwise_model::{Connector, Finding, Kind, LinkStyle, Shape, wording};

use crate::bpmn::diagram::Diagram;

const EXCLUSIVE: Shape = Shape::Gateway(Connector::Xor);

pub(super) fn duplicates(diagram: &Diagram<'_>) -> Vec<Finding> {
    let (table, wiring) = (diagram.table, &diagram.wiring);
    let mut warnings = Vec::new();
    for (node, facts) in wiring.nodes.iter().enumerate() {
        if facts.outgoing.len() < 2 || *diagram.shape(node) == EXCLUSIVE {
            continue;
        }
        let mut firsts = HashMap::new();
        for flow in facts.outgoing.iter().map(|&it| wiring.flows[it].element) {
            let condition = table.xml[flow.index()].child("conditionExpression");
            let condition = condition.map(|it| wording::one_line(it.text()));
            // A blank condition is like no other.
            let link = table.elements[flow].link();
            let Some(link) = link.filter(|_| condition.as_deref() != Some("")) else {
                continue;
            };
            let first = *firsts.entry((link.to, condition)).or_insert(flow);
            if first != flow {
                let message = format!("{} is drawn twice", table.describe(flow));
                let doubled = wiring.forks(node).then_some(link.to);
                warnings.push(
                    Finding::warning(Kind::DuplicateFlow, message)
                        .on(flow, "the second")
                        .on(first, "the first")
                        .with_help("remove one of the two; they may lie on top of each other")
                        .explaining(Kind::LackOfSynchronization, doubled),
                );
            }
        }
    }
    warnings
}

pub(super) fn ambiguous_choices(diagram: &Diagram<'_>) -> impl Iterator<Item = Finding> {
    let (table, wiring) = (diagram.table, &diagram.wiring);
    let is_choice = move |&node: &usize| {
        *diagram.shape(node) == EXCLUSIVE && diagram.is_executable(diagram.scope(node))
    };
    (0..wiring.nodes.len())
        .filter(is_choice)
        .filter_map(move |node| {
            let flows = wiring.nodes[node]
                .outgoing
                .iter()
                .map(|&it| wiring.flows[it].element);
            let style = |flow: &_| table.elements[*flow].link().map(|link| link.style);
            let bare: Vec<_> = flows
                .filter(|it| style(it) == Some(LinkStyle::Sequence))
                .collect();
            (bare.len() > 1).then(|| {
                let gateway = diagram.element(node);
                let message = format!(
                    "{} has {} flows without a condition, so nothing tells an engine which to take",
                    table.describe(gateway),
                    bare.len()
                );
                let warning = Finding::warning(Kind::AmbiguousChoice, message)
                    .on(gateway, "")
                    .with_help("give each of them a condition, or all but the default flow");
                bare.iter()
                    .fold(warning, |it, &flow| it.on(flow, "has no condition"))
            })
        })
}
