//! Labels: the values that PNML attaches to a node or an arc.

use joinwise_model::{Finding, Invalid, Kind, Span, wording::quote};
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

/// A label on which the firing of transitions depends, under each name that tools give it.
pub(super) struct Setting {
    names: &'static [&'static str],
    what: &'static str,
}

pub(super) const MARKING: Setting = Setting {
    names: &["initialMarking", "marking", "tokens"],
    what: "token count",
};
pub(super) const FINAL_MARKING: Setting = Setting {
    names: &["finalMarking"],
    what: "token count",
};
pub(super) const CAPACITY: Setting = Setting {
    names: &["capacity"],
    what: "capacity",
};
pub(super) const WEIGHT: Setting = Setting {
    names: &["inscription", "weight", "multiplicity"],
    what: "weight",
};
pub(super) const ARC_TYPE: Setting = Setting {
    names: &["arctype", "type"],
    what: "arc type",
};

impl Setting {
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.names
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    }

    /// 0 if `owner` does not state it.
    pub(super) fn count(&self, owner: Node<'_>) -> Result<Tokens, Invalid> {
        Ok(self
            .read(owner, |label| label.count(self.what))?
            .unwrap_or(0))
    }

    /// What is present is never taken as absent: it is read, and all that states it must agree.
    pub(super) fn read<'a, T: PartialEq>(
        &self,
        owner: Node<'a>,
        parse: impl Fn(Label<'a>) -> Result<T, Invalid>,
    ) -> Result<Option<T>, Invalid> {
        let mut stated: Vec<_> = in_attributes(owner, |name| self.is_named(name)).collect();
        for label in owner.children().filter(|child| self.is_named(child.name())) {
            let before = stated.len();
            stated.extend(contents(label));
            if stated.len() == before && has_more(label) {
                let message = format!(
                    "the {} in this <{}> cannot be read",
                    self.what,
                    label.name()
                );
                let help = format!("write it as <{0}><text>...</text></{0}>", self.names[0]);
                return Err(Invalid::syntax(label.start_tag(), message).with_help(help));
            }
        }
        let Some((&first, others)) = stated.split_first() else {
            return Ok(None);
        };
        let value = parse(first)?;
        for &other in others {
            if parse(other)? != value {
                let [one, another] = [first, other].map(|label| quote(label.text));
                let message = format!("the {} is given both as {one} and as {another}", self.what);
                let finding = Finding::error(Kind::Syntax, message);
                return Err(finding.at(other.span, "").at(first.span, "").into());
            }
        }
        Ok(Some(value))
    }
}

/// The label holds something besides its look and an empty value.
fn has_more(label: Node<'_>) -> bool {
    let is_filled = |node: Node<'_>| {
        let mut own = node
            .attributes()
            .iter()
            .filter(|it| !it.name.starts_with("xml"));
        own.any(|it| !it.value.trim().is_empty()) || !node.text().is_empty()
    };
    let parts = label
        .children()
        .filter(|child| !matches!(child.name(), "graphics" | "toolspecific"));
    is_filled(label) || parts.flat_map(Node::descendants).any(is_filled)
}

fn in_attributes<'a>(
    owner: Node<'a>,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Label<'a>> {
    let wanted = owner
        .attributes()
        .iter()
        .filter(move |it| is_wanted(it.name));
    let span = owner.start_tag();
    let labels = wanted.map(move |it| Label {
        text: it.value.trim(),
        span,
    });
    labels.filter(|label| !label.text.is_empty())
}

pub(super) fn text<'a>(owner: Node<'a>, name: &str) -> Option<&'a str> {
    label(owner, name).map(|label| label.text)
}

/// The standard has `<text>`, its forerunners `<value>`, and some tools an attribute or bare text.
fn contents(label: Node<'_>) -> impl Iterator<Item = Label<'_>> {
    let holders = label
        .children()
        .filter(|child| matches!(child.name(), "text" | "value"));
    let texts = holders.chain([label]).map(|holder| Label {
        text: holder.text(),
        span: holder.span(),
    });
    let attributes = in_attributes(label, |name| {
        matches!(name, "value" | "text" | "tokens" | "weight")
    });
    texts
        .filter(|label| !label.text.is_empty())
        .chain(attributes)
}

pub(super) fn content(label: Node<'_>) -> Option<Label<'_>> {
    contents(label).next()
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
