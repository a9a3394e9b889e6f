//! What the conditions of executable processes say about their splits: warnings, and limits on the
//! flows that a split takes.
//!
//! Each split is decided by itself, since any task before it may have written any variable.

#[cfg(test)]
mod tests;
mod warnings;

use hashbrown::HashSet;
use joinwise_conditions::{Condition, Gap, Group, Split, TooHard};
use joinwise_model::{Connector, ElementId, Finding, Invalid, LinkStyle, Shape};

use super::diagram::Diagram;
use super::kinds::attribute;
use crate::ReadOptions;
use crate::assumptions::List;
use crate::control::{FlowId, NodeId, Taken, check_budget};

/// The flows out of one gateway or activity.
#[derive(Default)]
struct Ways {
    /// In the order of the file. The default flow is not among them, whatever it says.
    conditional: Vec<FlowId>,
    /// In step with `conditional`.
    conditions: Vec<Condition>,
    bare: Vec<FlowId>,
    default: Option<FlowId>,
}

/// What was proved of one split.
#[derive(Default)]
struct Decision {
    gap: Option<Gap>,
    /// Each flow that is never taken, and the earlier flows that come first.
    dead: Vec<(FlowId, Vec<FlowId>)>,
    groups: Vec<Group>,
    has_opaque_part: bool,
    is_partial: bool,
}

/// Narrows the diagram's splits, and gives the warnings.
pub(super) fn apply(
    diagram: &mut Diagram<'_>,
    options: &ReadOptions,
    assumptions: &mut List,
) -> Result<Vec<Finding>, Invalid> {
    let all_ways: Vec<Ways> = (0..diagram.nodes.len())
        .map(|node| Ways::of(diagram, node))
        .collect();
    let mut found = Vec::new();
    for (node, ways) in all_ways.iter().enumerate() {
        let (element, is_inclusive) = (diagram.element(node), is_inclusive(diagram, node));
        let mut decision = Decision::default();
        if !ways.conditions.is_empty() {
            decision.is_partial |= decision.prove(ways, is_inclusive, options).is_err();
            check_budget(&options.budget, diagram.table.elements[element].head)?;
        }
        (decision.gap).take_if(|_| is_settled_before(diagram, &all_ways, node));
        found.extend(
            decision
                .gap
                .iter()
                .map(|gap| warnings::gap(diagram, node, gap)),
        );
        let dead = decision.dead.iter();
        found.extend(dead.map(|(flow, shadows)| warnings::dead_branch(diagram, *flow, shadows)));
        if decision.is_partial {
            assumptions.add(
                "conditions that are too intricate to decide can be true or false",
                element,
            );
        } else if decision.has_opaque_part && options.executable {
            assumptions.add("a part of a condition that is not understood can be true or false, and leaves no gap", element);
        }
        match options.executable {
            true => decision.impose(diagram, node, ways),
            false => decision.keep_apart(diagram, node),
        }
    }
    Ok(found)
}

/// The first split that [`apply`] has narrowed.
pub(super) fn narrowed_split(diagram: &Diagram<'_>) -> Option<ElementId> {
    let wiring = &diagram.wiring;
    let narrowed = (0..wiring.nodes.len()).find(|&id| {
        let node = &wiring.nodes[id];
        let is_narrowed = |&flow: &FlowId| match wiring.flows[flow].taken {
            Taken::Alone | Taken::Never => true,
            Taken::Always => matches!(diagram.shape(id), Shape::Gateway(_)),
            Taken::Optionally | Taken::ByDefault => false,
        };
        node.can_stick || !node.groups.is_empty() || node.outgoing.iter().any(is_narrowed)
    });
    narrowed.map(|node| diagram.element(node))
}

fn is_inclusive(diagram: &Diagram<'_>, node: NodeId) -> bool {
    *diagram.shape(node) != Shape::Gateway(Connector::Xor)
}

impl Ways {
    /// None at a node that no engine reads conditions at.
    fn of(diagram: &Diagram<'_>, node: NodeId) -> Self {
        let mut ways = Self::default();
        let decides = matches!(
            diagram.shape(node),
            Shape::Gateway(Connector::Xor | Connector::Or | Connector::Complex)
        );
        if !(decides || diagram.is_activity(node)) || !diagram.is_executable(diagram.scope(node)) {
            return ways;
        }
        for &flow in &diagram.wiring.nodes[node].outgoing {
            let element = diagram.wiring.flows[flow].element;
            let style = diagram.table.elements[element]
                .link()
                .map(|link| link.style);
            match diagram.table.xml[element.index()].child("conditionExpression") {
                _ if style == Some(LinkStyle::Default) => ways.default = Some(flow),
                None => ways.bare.push(flow),
                Some(xml) => {
                    let inherited = || attribute(xml.ancestors().last()?, "expressionLanguage");
                    let language = attribute(xml, "language").or_else(inherited);
                    let is_feel = language.is_some_and(|it| it.to_lowercase().contains("feel"));
                    ways.conditional.push(flow);
                    ways.conditions.push(Condition::parse(xml.text(), is_feel));
                }
            }
        }
        ways
    }

    fn has_fallback(&self) -> bool {
        self.default.is_some() || !self.bare.is_empty()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.conditions.iter().flat_map(Condition::names)
    }
}

impl Decision {
    /// What is proved before the effort runs out is kept.
    fn prove(
        &mut self,
        ways: &Ways,
        is_inclusive: bool,
        options: &ReadOptions,
    ) -> Result<(), TooHard> {
        let mut split = Split::of(&ways.conditions, &options.budget)?;
        self.has_opaque_part = split.has_opaque_part();
        let mut is_dead = vec![false; ways.conditions.len()];
        for (position, &flow) in ways.conditional.iter().enumerate() {
            let shadows = match is_inclusive {
                true => (!split.can_hold(position)?).then(Vec::new),
                false => split.shadows(position)?,
            };
            if let Some(shadows) = shadows {
                is_dead[position] = true;
                self.dead.push((
                    flow,
                    shadows.iter().map(|&at| ways.conditional[at]).collect(),
                ));
            }
        }
        if !ways.has_fallback() {
            self.gap = split.gap()?;
        }
        if is_inclusive {
            for mut part in split.independent_parts() {
                part.retain(|&position| !is_dead[position]);
                let exact = options.executable.then(|| split.outcomes(&part));
                self.is_partial |= exact == Some(Err(TooHard));
                let group = exact
                    .and_then(Result::ok)
                    .or_else(|| split.compatible_sets(&part).ok());
                self.is_partial |= group.is_none();
                self.groups
                    .extend(group.map(|it| it.renamed(&ways.conditional)));
            }
        }
        Ok(())
    }

    /// Conditions only keep flows from being taken together.
    fn keep_apart(self, diagram: &mut Diagram<'_>, node: NodeId) {
        if is_inclusive(diagram, node) {
            for &(flow, _) in &self.dead {
                diagram.wiring.flows[flow].taken = Taken::Alone;
            }
            set_groups(diagram, node, self.groups);
        }
    }

    /// Conditions decide, as on an engine.
    fn impose(self, diagram: &mut Diagram<'_>, node: NodeId, ways: &Ways) {
        let is_inclusive_gateway = is_inclusive(diagram, node) && !diagram.is_activity(node);
        let wiring = &mut diagram.wiring;
        for &(flow, _) in &self.dead {
            wiring.flows[flow].taken = Taken::Never;
        }
        for &flow in ways.bare.iter().filter(|_| is_inclusive_gateway) {
            wiring.flows[flow].taken = Taken::Always;
            if let Some(default) = ways.default {
                wiring.flows[default].taken = Taken::Never;
            }
        }
        let has_no_way =
            !self.dead.is_empty() && self.dead.len() == wiring.nodes[node].outgoing.len();
        wiring.nodes[node].can_stick = self.gap.is_some() || has_no_way;
        set_groups(diagram, node, self.groups);
    }
}

/// The optional flows that no group constrains make one free group.
fn set_groups(diagram: &mut Diagram<'_>, node: NodeId, mut groups: Vec<Group>) {
    groups.retain(|group| !group.is_free());
    if groups.is_empty() {
        return;
    }
    let wiring = &mut diagram.wiring;
    let bound: HashSet<FlowId> = groups.iter().flat_map(|it| &it.flows).copied().collect();
    let is_free =
        |flow: &FlowId| wiring.flows[*flow].taken == Taken::Optionally && !bound.contains(flow);
    let free: Vec<FlowId> = wiring.nodes[node]
        .outgoing
        .iter()
        .copied()
        .filter(is_free)
        .collect();
    groups.extend((!free.is_empty()).then(|| Group::free(free)));
    wiring.nodes[node].groups = groups;
}

/// Whether another split reads one of this gateway's variables, with only gateways in between. The
/// values of a gap may then never get here.
fn is_settled_before(diagram: &Diagram<'_>, all_ways: &[Ways], gateway: NodeId) -> bool {
    let wiring = &diagram.wiring;
    let names: HashSet<&str> = all_ways[gateway].names().collect();
    let (mut seen, mut pending) = (HashSet::<NodeId>::from([gateway]), vec![gateway]);
    while let Some(node) = pending.pop() {
        if node != gateway && all_ways[node].names().any(|name| names.contains(name)) {
            return true;
        }
        if matches!(diagram.shape(node), Shape::Gateway(_)) {
            let sources = wiring.nodes[node]
                .incoming
                .iter()
                .map(|&flow| wiring.flows[flow].from);
            pending.extend(sources.filter(|&source| seen.insert(source)));
        }
    }
    false
}
