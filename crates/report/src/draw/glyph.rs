//! How each kind of element looks, in the notation of its language.

use joinwise_model::{Connector, Element, Shape, Subtype, Symbols, Trigger};

use super::geometry::{Outline, Size, size};
use super::text::{self, Text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Glyph {
    Place,
    Transition,
    SilentTransition,
    Task,
    /// A subprocess whose contents are not drawn inside it.
    Collapsed,
    Subprocess,
    Pool,
    /// A pool with nothing in it.
    BlackBox,
    Lane,
    /// An empty diamond has no connector.
    Gateway(Option<Connector>),
    Event(Event),
    /// UML's fork or join.
    Bar,
    Initial,
    FlowFinal,
    Object,
    Document,
    Store,
    Annotation,
    /// The titled frame of an XRL element.
    Block,
    /// The room that an XRL sequence takes, which shows only when it is highlighted.
    Series,
    /// A word in a capsule: an XRL event, or a side of a condition.
    Tag,
    /// Stands for XRL elements that are left out.
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub ring: Ring,
    pub trigger: Trigger,
    pub is_throw: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ring {
    Thin,
    Thick,
    Double,
    Dashed,
}

pub fn is_call(element: &Element) -> bool {
    element.subtype == Some(Subtype::Call)
}

impl Glyph {
    pub fn event(ring: Ring, trigger: Trigger) -> Self {
        Self::Event(Event {
            ring,
            trigger,
            is_throw: ring == Ring::Thick,
        })
    }

    /// `is_open` says that its contents are drawn inside it.
    pub fn of(element: &Element, symbols: Symbols, is_open: bool) -> Self {
        match (&element.shape, symbols) {
            (Shape::Gateway(Connector::And), Symbols::Bars) => Self::Bar,
            (Shape::Gateway(_), Symbols::Bars) => Self::Gateway(None),
            (Shape::Start(_), Symbols::Bars) => Self::Initial,
            (Shape::End(Trigger::None), Symbols::Bars) => Self::FlowFinal,
            (Shape::Data, Symbols::Bars) => Self::Object,
            (Shape::Place, _) => Self::Place,
            (Shape::Transition { is_silent: true }, _) => Self::SilentTransition,
            (Shape::Transition { .. }, _) => Self::Transition,
            (Shape::Task | Shape::Subprocess { .. }, _) if is_open => Self::Subprocess,
            (Shape::Task, _) => Self::Task,
            (Shape::Subprocess { .. }, _) => Self::Collapsed,
            (Shape::Gateway(connector), _) => Self::Gateway(Some(*connector)),
            (Shape::Start(trigger), _) => Self::event(Ring::Thin, *trigger),
            (Shape::End(trigger), _) => Self::event(Ring::Thick, *trigger),
            (&Shape::Intermediate { trigger, is_throw }, _) => Self::Event(Event {
                ring: Ring::Double,
                trigger,
                is_throw,
            }),
            (
                Shape::Boundary {
                    trigger,
                    is_interrupting: true,
                    ..
                },
                _,
            ) => Self::event(Ring::Double, *trigger),
            (Shape::Boundary { trigger, .. }, _) => Self::event(Ring::Dashed, *trigger),
            (Shape::Data, _) if element.subtype == Some(Subtype::Store) => Self::Store,
            (Shape::Data, _) => Self::Document,
            (Shape::Annotation, _) => Self::Annotation,
            (Shape::Pool, _) if is_open => Self::Pool,
            (Shape::Pool, _) => Self::BlackBox,
            (Shape::Lane, _) => Self::Lane,
            (Shape::Block(_), _) => Self::Block,
            (Shape::Event | Shape::Link(_), _) => Self::Tag,
        }
    }

    pub fn outline(self) -> Outline {
        match self {
            Self::Place | Self::Event(_) | Self::Initial | Self::FlowFinal => Outline::Circle,
            Self::Gateway(_) => Outline::Diamond,
            _ => Outline::Box,
        }
    }

    /// Other nodes lie inside it, and edges may cross it.
    pub fn is_container(self) -> bool {
        matches!(
            self,
            Self::Subprocess | Self::Pool | Self::Lane | Self::Block | Self::Series
        )
    }

    /// Its label goes inside, if it fits.
    pub fn holds_text(self) -> bool {
        use Glyph::*;
        matches!(
            self,
            Transition | Task | Collapsed | BlackBox | Object | Annotation | Tag | Gap
        )
    }

    /// The size where the file gives none.
    pub fn natural_size(self, label: &str) -> Size {
        let around_text = |least: Size, padding: Size| {
            let text = Text::wrap_loosely(label, text::NORMAL, 104.0).size();
            size(
                least.width.max((text.width + padding.width).ceil()),
                least.height.max((text.height + padding.height).ceil()),
            )
        };
        match self {
            Self::Place => size(30.0, 30.0),
            Self::SilentTransition => size(12.0, 30.0),
            Self::Gateway(_) => size(42.0, 42.0),
            Self::Event(_) => size(32.0, 32.0),
            Self::Initial | Self::FlowFinal => size(24.0, 24.0),
            Self::Bar => size(7.0, 56.0),
            Self::Document | Self::Store => size(36.0, 46.0),
            Self::Transition => around_text(size(32.0, 32.0), size(18.0, 14.0)),
            Self::Tag | Self::Gap => around_text(size(36.0, 20.0), size(14.0, 5.0)),
            Self::Collapsed => around_text(size(96.0, 64.0), size(24.0, 40.0)),
            _ => around_text(size(84.0, 50.0), size(24.0, 22.0)),
        }
    }
}
