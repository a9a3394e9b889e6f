//! Sequence flows, message flows and associations. Only `sourceRef` and `targetRef` connect.

use joinwise_model::{Connector, ElementId, Finding, Invalid, Kind, Link, LinkStyle, Shape};

use super::{Exchange, Table};
use crate::bpmn::kinds::attribute;
use crate::xml::Node;

impl<'a> Table<'a> {
    fn flow_node(&self, node: Node<'_>, name: &str) -> Option<ElementId> {
        let is_flow_node = |&found: &ElementId| self.elements[found].routing.is_some();
        self.target(node, name).filter(is_flow_node)
    }

    fn add_link(&mut self, xml: Node<'a>, noun: &'static str, link: Link) -> ElementId {
        let parent = self.elements[link.from].parent;
        let parent = parent.filter(|_| link.style != LinkStyle::Message);
        self.push(xml, noun, Shape::Link(link), parent)
    }

    pub(super) fn add_sequence_flow(&mut self, flow: Node<'a>) -> Result<(), Invalid> {
        let ends = ["sourceRef", "targetRef"].map(|end| self.flow_node(flow, end));
        let [Some(from), Some(to)] = ends else {
            self.leave_out(flow, ends);
            return Ok(());
        };
        if self.elements[from].parent != self.elements[to].parent {
            let message = format!(
                "the sequence flow from {} to {} crosses the border of a pool or subprocess",
                self.describe(from),
                self.describe(to)
            );
            let help = "connect pools by a message flow, and a subprocess at its border";
            return Err(Invalid::syntax(flow.start_tag(), message).with_help(help));
        }
        let default = attribute(self.xml[from.index()], "default");
        let style = if default.is_some() && default == attribute(flow, "id") {
            LinkStyle::Default
        } else if flow.child("conditionExpression").is_some() {
            LinkStyle::Conditional
        } else {
            LinkStyle::Sequence
        };
        let source = &mut self.elements[from];
        if let Some(routing) = &mut source.routing
            && style != LinkStyle::Sequence
            && !matches!(source.shape, Shape::Gateway(_))
        {
            routing.split = Connector::Or;
        }
        self.add_link(flow, "sequence flow", Link { from, to, style });
        Ok(())
    }

    pub(super) fn add_message_flow(&mut self, flow: Node<'a>) {
        let ends = ["sourceRef", "targetRef"].map(|end| self.target(flow, end));
        let [Some(from), Some(to)] = ends else {
            return self.fed_from_nowhere.extend(ends[1]);
        };
        let style = LinkStyle::Message;
        let link = self.add_link(flow, "message flow", Link { from, to, style });
        for (end, exchange, verb) in [
            (from, Exchange::Send, "send"),
            (to, Exchange::Receive, "receive"),
        ] {
            if self.elements[end].routing.is_some() && !self.can(end, exchange) {
                let message = format!(
                    "{} cannot {verb} a message, so its message flow counts as one at the pool's border",
                    self.describe(end)
                );
                let warning = Finding::warning(Kind::IgnoredFlow, message).on(link, "");
                self.warnings
                    .push(warning.with_help("connect the flow to an activity or a message event"));
            }
        }
    }

    pub(super) fn add_association(&mut self, association: Node<'a>) {
        let activity = || self.target(association.parent()?, "id");
        let data = |end| self.find(association, association.child(end)?.text());
        let ends = match association.name() {
            "dataInputAssociation" => [data("sourceRef"), activity()],
            "dataOutputAssociation" => [activity(), data("targetRef")],
            _ => ["sourceRef", "targetRef"].map(|end| self.target(association, end)),
        };
        let is_node = |&end: &ElementId| self.elements[end].link().is_none();
        if let [Some(from), Some(to)] = ends.map(|end| end.filter(is_node)) {
            let style = LinkStyle::Association;
            self.add_link(association, "association", Link { from, to, style });
        }
    }

    fn leave_out(&mut self, flow: Node<'a>, ends: [Option<ElementId>; 2]) {
        let (message, known) = match ends {
            [Some(from), _] => (
                format!("from {} leads to no flow node", self.describe(from)),
                from,
            ),
            [_, Some(to)] => (
                format!("to {} comes from no flow node", self.describe(to)),
                to,
            ),
            _ => {
                let message = "a sequence flow with two loose ends is left out";
                let warning = Finding::warning(Kind::IgnoredFlow, message);
                return self.warnings.push(warning.at(flow.start_tag(), ""));
            }
        };
        let warning = Finding::warning(
            Kind::IgnoredFlow,
            format!("a sequence flow {message}, and is left out"),
        );
        let warning = warning
            .at(flow.start_tag(), "has a loose end")
            .on(known, "");
        self.warnings
            .push(warning.with_help("connect both its ends"));
    }
}
