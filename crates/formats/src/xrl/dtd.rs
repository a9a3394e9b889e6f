//! The document type of XRL as a table. A test holds it against `xrl/xrl.dtd`.

pub(super) struct Declaration {
    pub tag: &'static str,
    pub content: Content,
    pub count: Count,
    pub attributes: &'static [AttributeRule],
}

/// Which children an element may have.
#[derive(Clone, Copy)]
pub(super) struct Content {
    pub has_routing: bool,
    pub others: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Count {
    Any,
    One,
    AtMostOne,
    AtLeastOne,
}

pub(super) struct AttributeRule {
    pub name: &'static str,
    pub value: Value,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    Text,
    Id,
    IdRef,
    Token,
    Tokens,
    OneOf(&'static [&'static str]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Optional,
    Required,
    /// Required, and control flow depends on it.
    Essential,
}

pub(super) const ROUTING: [&str; 13] = [
    "task",
    "sequence",
    "any_sequence",
    "choice",
    "condition",
    "parallel_sync",
    "parallel_no_sync",
    "parallel_part_sync",
    "wait_all",
    "wait_any",
    "while_do",
    "stop",
    "terminate",
];

impl Content {
    pub fn tags(self) -> impl Iterator<Item = &'static str> {
        let routing = ROUTING.into_iter().filter(move |_| self.has_routing);
        routing.chain(self.others.iter().copied())
    }
}

pub(super) fn declaration(tag: &str) -> Option<&'static Declaration> {
    DECLARATIONS.iter().find(|declared| declared.tag == tag)
}

#[rustfmt::skip]
pub(super) const DECLARATIONS: &[Declaration] = {
    use {Count::*, Presence::*, Value::*};
    const STEPS: Content = Content { has_routing: true, others: &[] };
    const STATUS: Value = OneOf(&["ready", "running", "enabled", "disabled", "aborted", "null"]);
    const fn only(others: &'static [&'static str]) -> Content {
        Content { has_routing: false, others }
    }
    macro_rules! element {
        ($tag:literal, $count:ident, $content:expr $(, $name:literal $presence:ident $value:expr)*) => {
            Declaration {
                tag: $tag,
                content: $content,
                count: $count,
                attributes: &[$(AttributeRule { name: $name, value: $value, presence: $presence }),*],
            }
        };
    }
    &[
        element!("route", One, STEPS,
            "name" Required Id, "created_by" Optional Text, "date" Optional Text),
        element!("task", Any, only(&["event"]),
            "name" Required Id, "address" Required Text, "role" Optional Text,
            "doc_read" Optional Tokens, "doc_update" Optional Tokens, "doc_create" Optional Tokens,
            "result" Optional Text, "status" Optional STATUS,
            "start_time" Optional Token, "end_time" Optional Token, "notify" Optional Text),
        element!("event", Any, only(&[]), "name" Essential Id),
        element!("sequence", AtLeastOne, Content { has_routing: true, others: &["state"] }),
        element!("state", AtLeastOne, only(&["event"])),
        element!("any_sequence", AtLeastOne, STEPS),
        element!("choice", AtLeastOne, STEPS),
        element!("condition", Any, only(&["true", "false"]), "condition" Required Text),
        element!("true", One, STEPS),
        element!("false", One, STEPS),
        element!("parallel_sync", AtLeastOne, STEPS),
        element!("parallel_no_sync", AtLeastOne, STEPS),
        element!("parallel_part_sync", AtLeastOne, STEPS, "number" Essential Token),
        element!("wait_all", AtLeastOne, only(&["event_ref", "timeout"])),
        element!("wait_any", AtLeastOne, only(&["event_ref", "timeout"])),
        element!("event_ref", Any, only(&[]), "name" Essential IdRef),
        element!("timeout", AtMostOne, STEPS,
            "time" Required Text, "type" Optional OneOf(&["relative", "s_relative", "absolute"])),
        element!("while_do", One, STEPS, "condition" Required Text),
        element!("stop", Any, only(&[])),
        element!("terminate", Any, only(&[])),
    ]
};
