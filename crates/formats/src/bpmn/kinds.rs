//! What BPMN's tags and attributes mean.

use joinwise_model::{Connector, Repetition, Shape, Subtype, Trigger};

use super::references::{Reference, References};
use crate::xml::Node;

/// Trimmed; an empty attribute counts as absent.
pub(super) fn attribute<'a>(node: Node<'a>, name: &str) -> Option<&'a str> {
    Some(node.attribute(name)?.trim()).filter(|value| !value.is_empty())
}

pub(super) fn flag(node: Node<'_>, name: &str) -> Option<bool> {
    let value = attribute(node, name)?;
    Some(value == "1" || value.eq_ignore_ascii_case("true"))
}

/// Its collection may be empty, or its loop's condition false from the start.
pub(super) fn may_not_run(activity: Node<'_>) -> bool {
    activity.children().any(|marker| match marker.name() {
        "standardLoopCharacteristics" => flag(marker, "testBefore") == Some(true),
        name => name == "multiInstanceLoopCharacteristics",
    })
}

/// The noun and the shape of a flow node. An event's trigger, and a boundary event's host, are
/// filled in later.
pub(super) fn flow_node(node: Node<'_>) -> Option<(&'static str, Shape)> {
    let intermediate = |is_throw| Shape::Intermediate {
        trigger: Trigger::None,
        is_throw,
    };
    let is_event_triggered = flag(node, "triggeredByEvent") == Some(true);
    let subprocess = || Shape::Subprocess {
        is_expanded: node.children().any(|child| child.attribute("id").is_some()),
        is_event_triggered,
    };
    Some(match node.name() {
        "task" => ("task", Shape::Task),
        "userTask" => ("user task", Shape::Task),
        "manualTask" => ("manual task", Shape::Task),
        "serviceTask" => ("service task", Shape::Task),
        "scriptTask" => ("script task", Shape::Task),
        "businessRuleTask" => ("business rule task", Shape::Task),
        "sendTask" => ("send task", Shape::Task),
        "receiveTask" => ("receive task", Shape::Task),
        "callActivity" => ("call activity", Shape::Task),
        "subProcess" if is_event_triggered => ("event subprocess", subprocess()),
        "subProcess" => ("subprocess", subprocess()),
        "transaction" => ("transaction", subprocess()),
        "adHocSubProcess" => ("ad-hoc subprocess", subprocess()),
        "exclusiveGateway" => ("exclusive gateway", Shape::Gateway(Connector::Xor)),
        "parallelGateway" => ("parallel gateway", Shape::Gateway(Connector::And)),
        "inclusiveGateway" => ("inclusive gateway", Shape::Gateway(Connector::Or)),
        "complexGateway" => ("complex gateway", Shape::Gateway(Connector::Complex)),
        "eventBasedGateway" => ("event-based gateway", Shape::Gateway(Connector::EventBased)),
        "startEvent" => ("start event", Shape::Start(Trigger::None)),
        "endEvent" => ("end event", Shape::End(Trigger::None)),
        "intermediateCatchEvent" => ("catch event", intermediate(false)),
        "intermediateThrowEvent" | "implicitThrowEvent" => ("throw event", intermediate(true)),
        "boundaryEvent" => ("boundary event", intermediate(false)),
        _ => return None,
    })
}

/// What is drawn, but takes no part in the flow of control.
pub(super) fn artifact(node: Node<'_>) -> Option<(&'static str, Shape)> {
    Some(match node.name() {
        "dataObjectReference" | "dataObject" => ("data object", Shape::Data),
        "dataStoreReference" => ("data store", Shape::Data),
        "textAnnotation" => ("annotation", Shape::Annotation),
        _ => return None,
    })
}

pub(super) fn subtype(node: Node<'_>) -> Option<Subtype> {
    Some(match node.name() {
        "userTask" => Subtype::UserTask,
        "manualTask" => Subtype::ManualTask,
        "serviceTask" => Subtype::ServiceTask,
        "scriptTask" => Subtype::ScriptTask,
        "businessRuleTask" => Subtype::BusinessRuleTask,
        "sendTask" => Subtype::SendTask,
        "receiveTask" => Subtype::ReceiveTask,
        "transaction" => Subtype::Transaction,
        "callActivity" => Subtype::Call,
        "adHocSubProcess" => Subtype::AdHoc,
        "dataObjectReference" | "dataObject" => Subtype::Document,
        "dataStoreReference" => Subtype::Store,
        _ => return None,
    })
}

pub(super) fn repetition(activity: Node<'_>) -> Option<Repetition> {
    activity.children().find_map(|child| match child.name() {
        "standardLoopCharacteristics" => Some(Repetition::Loop),
        "multiInstanceLoopCharacteristics" => Some(match flag(child, "isSequential") {
            Some(true) => Repetition::SequentialInstances,
            _ => Repetition::ParallelInstances,
        }),
        _ => None,
    })
}

/// One of the things that an event catches or throws.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub trigger: Trigger,
    pub xml: Node<'a>,
    /// Which error, escalation or signal.
    pub reference: Option<Reference<'a>>,
    /// What the reference names, if that lies in this file.
    referent: Option<Node<'a>>,
}

impl<'a> Definition<'a> {
    pub fn of(node: Node<'a>, references: &References<'a>) -> Option<Self> {
        let trigger = match node.name().strip_suffix("EventDefinition")? {
            "message" => Trigger::Message,
            "timer" => Trigger::Timer,
            "signal" => Trigger::Signal,
            "conditional" => Trigger::Conditional,
            "error" => Trigger::Error,
            "escalation" => Trigger::Escalation,
            "cancel" => Trigger::Cancel,
            "compensate" => Trigger::Compensation,
            "link" => Trigger::Link,
            "terminate" => Trigger::Terminate,
            _ => return None,
        };
        let written = match trigger {
            Trigger::Error => attribute(node, "errorRef"),
            Trigger::Escalation => attribute(node, "escalationRef"),
            Trigger::Signal => attribute(node, "signalRef"),
            _ => None,
        };
        let reference = written.map(|text| references.parse(node, text));
        Some(Self {
            trigger,
            xml: node,
            reference,
            referent: reference.and_then(|it| references.root_element(it)),
        })
    }

    /// What an engine knows it by: the code of an error or escalation, or the name of a signal.
    pub fn code(&self) -> Option<&'a str> {
        let name = match self.trigger {
            Trigger::Error => "errorCode",
            Trigger::Escalation => "escalationCode",
            _ => "name",
        };
        attribute(self.referent?, name)
    }

    /// Its code, or else the id that it refers to.
    pub fn name(&self) -> Option<&'a str> {
        self.code().or(self.reference.map(|it| it.id))
    }

    pub fn is_known_to_lack_code(&self) -> bool {
        self.referent.is_some() && self.code().is_none()
    }
}

pub(super) fn is_executable(process: Node<'_>) -> bool {
    flag(process, "isExecutable") == Some(true)
}

pub(super) fn is_activity(shape: &Shape) -> bool {
    matches!(shape, Shape::Task | Shape::Subprocess { .. })
}

pub(super) fn is_throw(shape: &Shape) -> bool {
    matches!(
        shape,
        Shape::End(_) | Shape::Intermediate { is_throw: true, .. }
    )
}
