//! What each XRL element is drawn as.

use joinwise_model::{Block, Connector, ElementId, Shape, Trigger, wording};

use crate::draw::geometry::{Size, size};
use crate::draw::glyph::{Glyph, Ring};
use crate::draw::layout::labels;
use crate::draw::text::shortened;
use crate::draw::view::View;

pub struct Part {
    pub element: Option<ElementId>,
    pub form: Form,
    /// Indices of later parts.
    pub children: Vec<usize>,
}

pub enum Form {
    /// One node. Its children are the events that hang below it.
    Single(Figure),
    Series,
    Fork(Fork),
}

pub struct Figure {
    pub glyph: Glyph,
    pub words: String,
    pub is_dead_end: bool,
}

pub struct Fork {
    pub title: String,
    /// `None` where the frame has one child and nothing to decide.
    pub split: Option<Glyph>,
    /// `None` also where the children are never joined.
    pub join: Option<Glyph>,
    pub bypass: Option<Bypass>,
}

/// A line past all the children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bypass {
    /// A side of a condition that has no child.
    Skip,
    /// A loop: the way past its body above, and the way back to its top below.
    Back,
    /// Control goes straight on, and the children are never joined.
    Through,
}

impl Figure {
    pub fn size(&self) -> Size {
        match self.glyph {
            Glyph::Event(_) => size(28.0, 28.0),
            Glyph::Task => {
                let roomy = self.glyph.natural_size(&self.words);
                size(roomy.width, roomy.height - 10.0)
            }
            glyph => glyph.natural_size(&self.words),
        }
    }

    pub fn label_below(&self) -> Option<Size> {
        labels::outside_size(&self.words).filter(|_| !self.glyph.holds_text())
    }
}

/// The root comes first, and every part before its children.
pub fn of(view: &View) -> Vec<Part> {
    let roots = view.all_members(None).iter().take(1);
    let mut parts: Vec<Part> = roots.map(|&root| part(view, root)).collect();
    let mut index = 0;
    while let Some(parent) = parts.get(index) {
        let children = parent.element.map_or(Vec::new(), |id| children(view, id));
        parts[index].children = (parts.len()..parts.len() + children.len()).collect();
        parts.extend(children);
        index += 1;
    }
    parts
}

fn part(view: &View, id: ElementId) -> Part {
    let element = &view.elements[id];
    let words = view.words(id);
    let single = |glyph, words: &str, is_dead_end| {
        Form::Single(Figure {
            glyph,
            words: words.to_owned(),
            is_dead_end,
        })
    };
    let form = match element.shape {
        Shape::Task => single(Glyph::Task, &words, false),
        Shape::Event => single(Glyph::Tag, &words, false),
        Shape::Block(Block::State) => single(Glyph::Object, "state", false),
        Shape::Block(Block::EventRef) => {
            single(Glyph::event(Ring::Double, Trigger::Signal), &words, false)
        }
        Shape::Block(Block::Stop) => single(Glyph::event(Ring::Thick, Trigger::None), "stop", true),
        Shape::Block(Block::Terminate) => single(
            Glyph::event(Ring::Thick, Trigger::Terminate),
            "terminate",
            true,
        ),
        Shape::Block(
            Block::Route | Block::Sequence | Block::True | Block::False | Block::Timeout,
        ) => Form::Series,
        _ => Form::Fork(fork(view, id)),
    };
    Part {
        element: Some(id),
        form,
        children: Vec::new(),
    }
}

fn fork(view: &View, id: ElementId) -> Fork {
    use Connector::{And, Complex, EventBased, Xor};
    let element = &view.elements[id];
    let members = view.all_members(Some(id));
    let has = |side| {
        members
            .iter()
            .any(|&it| view.elements[it].block() == Some(side))
    };
    let diamond = |connector| Some(Glyph::Gateway(Some(connector)));
    let bypass = match element.block() {
        Some(Block::Condition) if !has(Block::True) || !has(Block::False) => Some(Bypass::Skip),
        Some(Block::WhileDo) => Some(Bypass::Back),
        Some(Block::ParallelNoSync) => Some(Bypass::Through),
        _ => None,
    };
    let (split, join) = match element.block() {
        _ if members.len() == 1 && bypass.is_none() => (None, None),
        Some(Block::Choice | Block::Condition | Block::WhileDo) => (diamond(Xor), diamond(Xor)),
        Some(Block::ParallelNoSync) => (diamond(And), None),
        Some(Block::ParallelPartSync) => (
            diamond(And),
            diamond(element.routing.map_or(Complex, |it| it.join)),
        ),
        Some(Block::WaitAny) => (diamond(EventBased), diamond(Xor)),
        Some(Block::WaitAll) if has(Block::Timeout) => {
            (diamond(EventBased), Some(Glyph::Gateway(None)))
        }
        Some(Block::ParallelSync | Block::WaitAll) => (diamond(And), diamond(And)),
        _ => (Some(Glyph::Gateway(None)), Some(Glyph::Gateway(None))),
    };
    let title = match wording::one_line(&view.words(id)) {
        condition if condition.is_empty() => element.noun.to_owned(),
        condition => format!("{}: {}", element.noun, shortened(&condition, 80)),
    };
    Fork {
        title,
        split,
        join,
        bypass,
    }
}

/// With the nodes that the element itself adds, and one node for each stretch that is left out.
fn children(view: &View, id: ElementId) -> Vec<Part> {
    let added = |glyph, words: &str| Part {
        element: None,
        form: Form::Single(Figure {
            glyph,
            words: words.to_owned(),
            is_dead_end: false,
        }),
        children: Vec::new(),
    };
    let element = &view.elements[id];
    let mut children = Vec::from_iter(match element.block() {
        Some(Block::Route) => Some(added(Glyph::event(Ring::Thin, Trigger::None), "")),
        Some(Block::True | Block::False) => Some(added(Glyph::Tag, element.noun)),
        Some(Block::Timeout) => {
            let words = format!("timeout {}", view.words(id));
            Some(added(
                Glyph::event(Ring::Double, Trigger::Timer),
                words.trim(),
            ))
        }
        _ => None,
    });
    let both_hidden = |&a: &ElementId, &b: &ElementId| !view.is_shown(a) && !view.is_shown(b);
    for stretch in view.all_members(Some(id)).chunk_by(both_hidden) {
        children.push(match view.is_shown(stretch[0]) {
            true => part(view, stretch[0]),
            false => added(
                Glyph::Gap,
                &format!("{} more", wording::grouped(stretch.len() as u64)),
            ),
        });
    }
    if element.block() == Some(Block::Route) {
        children.push(added(Glyph::event(Ring::Thick, Trigger::None), ""));
    }
    children
}
