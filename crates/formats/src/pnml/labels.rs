//! Labels: the values that PNML attaches to a node or an arc.

use joinwise_model::{Invalid, Span};
use joinwise_net::Tokens;

use crate::petri;
use crate::xml::Node;

#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// A child of this name, or else an attribute, unless it is empty.
pub(super) fn label<'a>(owner: Node<'a>, name: &str) -> Option<Label<'a>> {
    owner.child(name).and_then(content).or_else(|| {
        let text = owner.attribute(name)?;
        let span = owner.start_tag();
        (!text.is_empty()).then_some(Label { text, span })
    })
}

pub(super) fn text<'a>(owner: Node<'a>, name: &str) -> Option<&'a str> {
    label(owner, name).map(|label| label.text)
}

/// The standard has `<text>`, its forerunners `<value>`, and some tools an attribute or bare text.
pub(super) fn content(label: Node<'_>) -> Option<Label<'_>> {
    let mut children = label.children();
    let holder = children.find(|child| matches!(child.name(), "text" | "value"));
    let text = match holder {
        Some(holder) => holder.text(),
        None => (label.attribute("value").or(label.attribute("text"))).unwrap_or(label.text()),
    };
    let span = holder.unwrap_or(label).span();
    (!text.is_empty()).then_some(Label { text, span })
}

/// The `<toolspecific>` children that this tool wrote.
pub(super) fn of_tool<'a>(owner: Node<'a>, tool: &str) -> impl Iterator<Item = Node<'a>> {
    owner
        .children_named("toolspecific")
        .filter(move |child| child.attribute("tool") == Some(tool))
}

/// The value of an attribute that must be there.
pub(super) fn required<'a>(node: Node<'a>, name: &str) -> Result<&'a str, Invalid> {
    let value = node.attribute(name);
    value.filter(|value| !value.is_empty()).ok_or_else(|| {
        let message = format!("this <{}> has no {name}", node.name());
        Invalid::syntax(node.start_tag(), message)
    })
}

impl<'a> Label<'a> {
    pub(super) fn count(self, what: &str) -> Result<Tokens, Invalid> {
        petri::parse_count(self.without_colour(), what, self.span)
    }

    pub(super) fn weight(self) -> Result<Tokens, Invalid> {
        petri::parse_weight(self.without_colour(), self.span)
    }

    /// From PIPE's "Default,1,Red,0", each colour whose count is not 0, with that count.
    pub(super) fn colours(self) -> Option<Vec<(&'a str, &'a str)>> {
        self.text.find(',')?;
        let parts: Vec<&str> = self.text.split(',').map(str::trim).collect();
        let (pairs, rest) = parts.as_chunks::<2>();
        let is_colour = |name: &str| name.chars().any(char::is_alphabetic);
        let is_list = rest.is_empty() && pairs.iter().all(|[name, _]| is_colour(name));
        let used = pairs.iter().filter(|[_, count]| *count != "0");
        is_list.then(|| used.map(|&[name, count]| (name, count)).collect())
    }

    fn without_colour(self) -> &'a str {
        match self.colours().as_deref() {
            Some([]) => "0",
            Some([(_, count)]) => count,
            _ => self.text,
        }
    }
}
