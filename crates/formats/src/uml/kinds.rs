//! The kinds of node in an activity, and how each passes tokens on.

use joinwise_model::{Connector, Routing, Shape, Trigger};

use super::xmi::{self, Index};
use crate::xml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeKind {
    Action,
    /// A structured node or an expansion region, whose contents are an activity in small.
    Structured,
    /// A loop, conditional or sequence node. Its clauses order its contents, not its edges.
    Opaque,
    Initial,
    Fork,
    Join,
    Decision,
    Merge,
    FlowFinal,
    ActivityFinal,
    Object,
    Parameter,
    Pin,
}

impl NodeKind {
    /// `None` for what is no activity node by its type.
    pub(super) fn of(node: Node<'_>, index: &Index<'_>) -> Option<Self> {
        let Some(uml_type) = xmi::uml_type(node) else {
            return Self::of_tag(node.name());
        };
        Some(match uml_type {
            "InitialNode" => Self::Initial,
            "ForkNode" => Self::Fork,
            "JoinNode" => Self::Join,
            "DecisionNode" => Self::Decision,
            "MergeNode" => Self::Merge,
            "FlowFinalNode" => Self::FlowFinal,
            "ActivityFinalNode" | "FinalNode" | "FinalState" => Self::ActivityFinal,
            "CentralBufferNode" | "DataStoreNode" | "ObjectNode" => Self::Object,
            "ActivityParameterNode" => Self::Parameter,
            "StructuredActivityNode" | "ExpansionRegion" => Self::Structured,
            "LoopNode" | "ConditionalNode" | "SequenceNode" => Self::Opaque,
            "ExpansionNode" => Self::Pin,
            "Pseudostate" => return Self::of_pseudostate(node, index),
            _ if uml_type.ends_with("Pin") => Self::Pin,
            _ if uml_type.ends_with("Action") => Self::Action,
            _ => return None,
        })
    }

    /// Eclipse leaves a type out where the tag implies it.
    fn of_tag(tag: &str) -> Option<Self> {
        match tag {
            "structuredNode" => Some(Self::Structured),
            "argument"
            | "result"
            | "input"
            | "output"
            | "inputValue"
            | "outputValue"
            | "target"
            | "request"
            | "object"
            | "value"
            | "insertAt"
            | "removeAt"
            | "first"
            | "second"
            | "exception"
            | "collection"
            | "replyValue"
            | "returnInformation"
            | "structuredNodeInput"
            | "structuredNodeOutput"
            | "loopVariableInput" => Some(Self::Pin),
            _ => None,
        }
    }

    /// Visual Paradigm stores control nodes as those of a state machine.
    fn of_pseudostate(node: Node<'_>, index: &Index<'_>) -> Option<Self> {
        Some(match node.attribute("kind").unwrap_or("initial") {
            "initial" => Self::Initial,
            "fork" => Self::Fork,
            "join" => Self::Join,
            "junction" | "choice" => Self::Decision,
            "final" if index.is_drawn_as_flow_final(node) => Self::FlowFinal,
            "final" | "terminate" => Self::ActivityFinal,
            _ => return None,
        })
    }

    /// It begins, runs and ends, and must be able to.
    pub(super) fn is_action(self) -> bool {
        matches!(self, Self::Action | Self::Structured | Self::Opaque)
    }

    /// With no incoming edge, it gets a token as its activity starts.
    pub(super) fn can_start(self) -> bool {
        self.is_action() || matches!(self, Self::Initial | Self::Parameter)
    }

    pub(super) fn routing(self) -> Routing {
        let (join, split) = match self {
            Self::Action | Self::Structured | Self::Opaque | Self::Fork | Self::Join => {
                (Connector::And, Connector::And)
            }
            Self::Initial => (Connector::Xor, Connector::And),
            _ => (Connector::Xor, Connector::Xor),
        };
        Routing { join, split }
    }

    pub(super) fn look(self) -> (&'static str, Shape) {
        let expanded = Shape::Subprocess {
            is_expanded: true,
            is_event_triggered: false,
        };
        match self {
            Self::Action => ("action", Shape::Task),
            Self::Structured => ("structured node", expanded),
            Self::Opaque => ("structured node", Shape::Task),
            Self::Initial => ("initial node", Shape::Start(Trigger::None)),
            Self::Fork => ("fork node", Shape::Gateway(Connector::And)),
            Self::Join => ("join node", Shape::Gateway(Connector::And)),
            Self::Decision => ("decision node", Shape::Gateway(Connector::Xor)),
            Self::Merge => ("merge node", Shape::Gateway(Connector::Xor)),
            Self::FlowFinal => ("flow final node", Shape::End(Trigger::None)),
            Self::ActivityFinal => ("activity final node", Shape::End(Trigger::Terminate)),
            Self::Object => ("object node", Shape::Data),
            Self::Parameter => ("parameter node", Shape::Data),
            Self::Pin => ("pin", Shape::Data),
        }
    }
}
