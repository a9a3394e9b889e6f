//! A collaboration as a BPMN file.

use super::{CODES, Collaboration, Guard, Kind, Trigger};

impl Collaboration {
    pub fn to_bpmn(&self) -> String {
        let mut text = String::from(
            "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>\n<collaboration>\n",
        );
        for (index, (from, to)) in self.messages.iter().enumerate() {
            text +=
                &format!("<messageFlow id='m{index}' sourceRef='n{from}' targetRef='n{to}'/>\n");
        }
        text += "</collaboration>\n";
        for (number, code) in CODES.map(Option::unwrap_or_default).iter().enumerate() {
            for tag in ["error", "escalation"] {
                text += &format!("<{tag} id='{tag}{number}' {tag}Code='{code}'/>");
            }
        }
        text.extend(
            self.all()
                .filter(|&node| self.nodes[node].scope.is_none())
                .map(|node| self.element(node)),
        );
        text + "</definitions>\n"
    }

    /// The node with all that is in it, and the flows that leave it.
    fn element(&self, id: usize) -> String {
        let node = self.nodes[id];
        // An error interrupts, whatever is written.
        let is_misstated = matches!(node.trigger, Trigger::Error(_)) && id.is_multiple_of(2);
        let (tag, mut attributes) = match node.kind {
            Kind::Process => ("process", String::new()),
            Kind::Task => ("task", String::new()),
            Kind::Subprocess { .. } => ("subProcess", String::new()),
            Kind::EventSubprocess => ("subProcess", " triggeredByEvent='true'".to_owned()),
            Kind::And => ("parallelGateway", String::new()),
            Kind::Xor => ("exclusiveGateway", String::new()),
            Kind::Or => ("inclusiveGateway", String::new()),
            Kind::EventBased => ("eventBasedGateway", String::new()),
            Kind::Instantiating { is_parallel } => {
                let kind = if is_parallel { "Parallel" } else { "Exclusive" };
                (
                    "eventBasedGateway",
                    format!(" instantiate='true' eventGatewayType='{kind}'"),
                )
            }
            Kind::Start { interrupts } => (
                "startEvent",
                format!(" isInterrupting='{}'", interrupts && !is_misstated),
            ),
            Kind::Boundary { host, interrupts } => (
                "boundaryEvent",
                format!(
                    " attachedToRef='n{host}' cancelActivity='{}'",
                    interrupts && !is_misstated
                ),
            ),
            Kind::Catch => ("intermediateCatchEvent", String::new()),
            Kind::Throw => ("intermediateThrowEvent", String::new()),
            Kind::End => ("endEvent", String::new()),
        };
        if node.trigger == Trigger::AllMessages {
            attributes += " parallelMultiple='true'";
        }
        let mut content = definition(node.trigger);
        if node.kind == (Kind::Subprocess { repeats: true }) {
            content += "<standardLoopCharacteristics/>";
        }
        content.extend(self.members(id).map(|member| self.element(member)));
        let mut flows = String::new();
        for flow in self.outgoing(id) {
            flows += &self.flow(flow);
            if self.flows[flow].guard == Guard::Default {
                attributes += &format!(" default='f{flow}'");
            }
        }
        format!("<{tag} id='n{id}'{attributes}>{content}</{tag}>\n{flows}")
    }

    fn flow(&self, id: usize) -> String {
        let flow = self.flows[id];
        let condition = if flow.guard == Guard::Condition {
            "<conditionExpression/>"
        } else {
            ""
        };
        let leading_to = |target: &str| {
            format!(
                "<sequenceFlow id='f{id}' sourceRef='n{}' targetRef='{target}'>{condition}</sequenceFlow>\n",
                flow.from
            )
        };
        let target = format!("n{}", flow.to);
        if !flow.is_linked {
            return leading_to(&target);
        }
        let link = format!("<linkEventDefinition name='link{id}'/>");
        leading_to(&format!("throw{id}"))
            + &format!(
                "<intermediateThrowEvent id='throw{id}'>{link}</intermediateThrowEvent>\n\
                 <intermediateCatchEvent id='catch{id}'>{link}</intermediateCatchEvent>\n\
                 <sequenceFlow id='g{id}' sourceRef='catch{id}' targetRef='{target}'/>\n"
            )
    }
}

fn definition(trigger: Trigger) -> String {
    let (name, reference) = match trigger {
        Trigger::None => return String::new(),
        Trigger::Message => ("message", None),
        Trigger::AllMessages => return definition(Trigger::Message).repeat(2),
        Trigger::Timer => ("timer", None),
        Trigger::Terminate => ("terminate", None),
        Trigger::Error(reference) => ("error", reference),
        Trigger::Escalation(reference) => ("escalation", reference),
    };
    let reference = reference.map_or(String::new(), |number| {
        format!(" {name}Ref='{name}{number}'")
    });
    format!("<{name}EventDefinition{reference}/>")
}
