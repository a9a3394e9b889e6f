//! The elements of a model as its author sees them, in one table for every language.
//!
//! Messages, drawings, join diagnosis and repair all work from this table.

use std::ops::{Index, IndexMut};

use joinwise_net::{Tokens, index_type};

use crate::{Block, Span, Subtype};

index_type!(
    /// An element of one model.
    ElementId
);

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// The id in the user's file, or one made up where the language has none.
    pub id: String,
    /// The id is made up, so a message points at the line instead.
    pub is_anonymous: bool,
    pub label: Option<String>,
    /// What the language calls it: "parallel gateway", "wait_all", "place". For display only.
    pub noun: &'static str,
    pub shape: Shape,
    pub subtype: Option<Subtype>,
    /// How tokens merge into and leave a node of a graph, a BPMN model or a UML activity, whether
    /// that is written or implied. `None` where connectors do not tell the whole story.
    pub routing: Option<Routing>,
    /// The loop or multi-instance marker of a BPMN activity.
    pub repetition: Option<Repetition>,
    /// The pool, subprocess or block around it.
    pub parent: Option<ElementId>,
    /// A labelled neighbour to name it by, where it has no label and a tool made up its id.
    pub landmark: Option<ElementId>,
    /// The whole of its text.
    pub span: Span,
    /// The part that a message underlines, such as its start tag.
    pub head: Span,
    pub geometry: Geometry,
}

impl Element {
    pub fn new(id: impl Into<String>, noun: &'static str, shape: Shape, span: Span) -> Self {
        Self {
            id: id.into(),
            is_anonymous: false,
            label: None,
            noun,
            shape,
            subtype: None,
            routing: None,
            repetition: None,
            parent: None,
            landmark: None,
            span,
            head: span,
            geometry: Geometry::default(),
        }
    }

    /// The label if it has one, else the id.
    pub fn name(&self) -> &str {
        let label = self
            .label
            .as_deref()
            .filter(|label| !label.trim().is_empty());
        label.unwrap_or(&self.id)
    }

    /// It has no label, and an id such as `Gateway_06tqqfq`, which its author has never seen.
    pub fn is_nameless(&self) -> bool {
        let is_generated =
            self.id.len() >= 12 && self.id.contains(|sign: char| sign.is_ascii_digit());
        self.label.is_none() && (self.is_anonymous || is_generated)
    }

    /// It is drawn, but takes no part in the flow of control.
    pub fn is_decoration(&self) -> bool {
        matches!(self.shape, Shape::Lane | Shape::Annotation)
            || matches!(self.subtype, Some(Subtype::Document | Subtype::Store))
    }

    pub fn block(&self) -> Option<Block> {
        match self.shape {
            Shape::Block(block) => Some(block),
            _ => None,
        }
    }

    pub fn link(&self) -> Option<&Link> {
        match &self.shape {
            Shape::Link(link) => Some(link),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Place,
    Transition {
        is_silent: bool,
    },
    Task,
    Subprocess {
        is_expanded: bool,
        is_event_triggered: bool,
    },
    Gateway(Connector),
    Start(Trigger),
    End(Trigger),
    Intermediate {
        trigger: Trigger,
        is_throw: bool,
    },
    Boundary {
        trigger: Trigger,
        host: ElementId,
        is_interrupting: bool,
    },
    /// A UML object node or a BPMN data object.
    Data,
    Annotation,
    /// A BPMN process or participant.
    Pool,
    Lane,
    /// An XRL element other than a task or an event; its noun is its tag, and its children follow
    /// it in the table, in document order.
    Block(Block),
    /// An XRL event, under the task or `state` that declares it.
    Event,
    Link(Link),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connector {
    And,
    Xor,
    Or,
    Discriminator,
    MOfN(u32),
    EventBased,
    Complex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routing {
    pub join: Connector,
    pub split: Connector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    Loop,
    ParallelInstances,
    SequentialInstances,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    None,
    Message,
    Timer,
    Signal,
    Conditional,
    Error,
    Escalation,
    Cancel,
    Compensation,
    Link,
    /// Also a UML activity final node.
    Terminate,
    Multiple,
}

/// An arc, an edge or a flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: ElementId,
    pub to: ElementId,
    pub style: LinkStyle,
}

impl Link {
    pub fn carries_control(&self) -> bool {
        !matches!(self.style, LinkStyle::Message | LinkStyle::Association)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkStyle {
    Sequence,
    Conditional,
    Default,
    Message,
    /// Drawn, but carries no token.
    Association,
    Arc {
        kind: ArcKind,
        weight: Tokens,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArcKind {
    Normal,
    Read,
    Inhibitor,
    Reset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// From the top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Where the file draws an element, as far as it says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// A bare position is a centre, with no width and no height.
    pub bounds: Option<Bounds>,
    pub label: Option<Bounds>,
    /// A BPMN flow's whole path, or an arc's bends.
    pub waypoints: Vec<Point>,
    /// Which diagram, page or subprocess plane the coordinates belong to.
    pub sheet: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Elements(Vec<Element>);

impl Elements {
    pub fn push(&mut self, element: Element) -> ElementId {
        self.0.push(element);
        ElementId::new(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ElementId, &Element)> + Clone {
        self.0
            .iter()
            .enumerate()
            .map(|(index, element)| (ElementId::new(index), element))
    }

    pub fn links(&self) -> impl DoubleEndedIterator<Item = (ElementId, &Link)> + Clone {
        self.iter()
            .filter_map(|(id, element)| Some((id, element.link()?)))
    }

    /// Gives each nameless node a labelled one to go by: its activity, the one before it, or for a
    /// start event the one after it.
    pub fn add_landmarks(&mut self) {
        for index in 0..self.len() {
            let pairs = match self.0[index].shape {
                Shape::Boundary { host, .. } => [Some((ElementId::new(index), host)), None],
                Shape::Link(link) if !link.carries_control() => continue,
                Shape::Link(Link { from, to, .. }) => {
                    let is_start = matches!(self[from].shape, Shape::Start(_));
                    [Some((to, from)), is_start.then_some((from, to))]
                }
                _ => continue,
            };
            for (node, neighbour) in pairs.into_iter().flatten() {
                if self[node].is_nameless() && self[neighbour].label.is_some() {
                    self[node].landmark.get_or_insert(neighbour);
                }
            }
        }
    }

    /// Scans the table, so it suits a single look-up.
    pub fn find(&self, id: &str) -> Option<ElementId> {
        self.0
            .iter()
            .position(|element| element.id == id)
            .map(ElementId::new)
    }
}

impl Index<ElementId> for Elements {
    type Output = Element;

    fn index(&self, id: ElementId) -> &Element {
        &self.0[id.index()]
    }
}

impl IndexMut<ElementId> for Elements {
    fn index_mut(&mut self, id: ElementId) -> &mut Element {
        &mut self.0[id.index()]
    }
}
