//! The JSON syntax. Values stay raw until they are needed, and a raw value is a slice of the file,
//! which gives each its span.

use joinwise_model::{Invalid, Span};
use joinwise_net::Budget;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::attributes::is_slip_for;
use super::draft::{Attribute, Draft, DraftEdge, DraftNode, Word};
use crate::control::check_budget;
use crate::limits;

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Draft, Invalid> {
    check_nesting(text)?;
    let json = Json { text };
    let root: &RawValue = json.decode(text)?;
    let graph = json.object(root, "a workflow graph")?;
    let mut draft = Draft {
        name: json
            .optional(&graph, "name")?
            .map(|name| name.text)
            .filter(|name| !name.is_empty()),
        span: Span::new(graph.span.start, graph.span.start + 1),
        ..Draft::default()
    };
    for node in json.list(&graph, "nodes")? {
        check_budget(budget, json.span(node))?;
        draft.nodes.push(json.node(node)?);
    }
    if draft.nodes.iter().any(super::attributes::has_known_kind) {
        for edge in json.list(&graph, "edges")? {
            check_budget(budget, json.span(edge))?;
            draft.edges.push(json.edge(edge)?);
        }
    }
    Ok(draft)
}

/// serde_json skips over a raw value without counting its depth.
fn check_nesting(text: &str) -> Result<(), Invalid> {
    let (mut depth, mut is_quoted) = (0usize, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' if !is_quoted => {
                depth += 1;
                limits::check_nesting(depth, Span::new(offset, offset + 1))?;
            }
            b']' | b'}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// What other languages allow and JSON does not, where that is the fault at `offset`.
fn habit_at(text: &str, offset: usize) -> Option<&'static str> {
    let (before, rest) = text.split_at(offset);
    Some(match rest.chars().next()? {
        ']' | '}' if before.trim_end().ends_with(',') => "no comma may follow the last item",
        '/' | '#' => "it allows no comments",
        '`' => "remove the Markdown fence around it",
        '\'' | '“' | '”' => "strings need straight double quotes",
        _ => return None,
    })
}

#[derive(Clone, Copy)]
struct Json<'a> {
    text: &'a str,
}

struct Object<'a> {
    what: &'static str,
    span: Span,
    /// Without those that are null.
    members: Vec<(Word, &'a RawValue)>,
}

impl<'a> Json<'a> {
    fn node(self, raw: &'a RawValue) -> Result<DraftNode, Invalid> {
        let object = self.object(raw, "a node")?;
        let attribute = |(name, value): &(Word, &'a RawValue)| {
            let (name, value) = (name.clone(), self.word(value)?);
            Ok(Attribute { name, value })
        };
        Ok(DraftNode {
            id: self.scalar(self.required(&object, "id")?, "id")?,
            attributes: object
                .members
                .iter()
                .map(attribute)
                .collect::<Result<_, Invalid>>()?,
            span: object.span,
        })
    }

    fn edge(self, raw: &'a RawValue) -> Result<DraftEdge, Invalid> {
        let object = self.object(raw, "an edge")?;
        Ok(DraftEdge {
            id: self.optional(&object, "id")?.map(|id| id.text),
            from: self.scalar(self.required(&object, "from")?, "from")?,
            to: self.scalar(self.required(&object, "to")?, "to")?,
            label: self.optional(&object, "label")?.map(|label| label.text),
            span: object.span,
        })
    }

    fn object(self, raw: &'a RawValue, what: &'static str) -> Result<Object<'a>, Invalid> {
        let span = self.span(raw);
        if !raw.get().starts_with('{') {
            let message = format!("this is not {what}, which is a JSON object");
            return Err(Invalid::syntax(Span::at(span.start), message));
        }
        let Members(pairs) = self.decode(raw.get())?;
        let mut names = hashbrown::HashSet::new();
        let mut members = Vec::new();
        for (name, value) in pairs {
            let name = self.word(name)?;
            if !names.insert(name.text.clone()) {
                let message = format!("{what} has \"{}\" twice", name.text);
                return Err(Invalid::syntax(name.span, message));
            }
            if value.get() != "null" {
                members.push((name, value));
            }
        }
        Ok(Object {
            what,
            span,
            members,
        })
    }

    fn list(self, object: &Object<'a>, name: &str) -> Result<Vec<&'a RawValue>, Invalid> {
        let raw = self.required(object, name)?;
        let start = Span::at(self.span(raw).start);
        if !raw.get().starts_with('[') {
            return Err(Invalid::syntax(start, format!("\"{name}\" must be a list")));
        }
        let items: Vec<&RawValue> = self.decode(raw.get())?;
        limits::check_nodes(items.len(), start)?;
        Ok(items)
    }

    fn required(self, object: &Object<'a>, name: &str) -> Result<&'a RawValue, Invalid> {
        object.member(name).ok_or_else(|| {
            let message = format!("{} needs \"{name}\"", object.what);
            let mut written = object.members.iter().map(|member| &member.0);
            match written.find(|word| is_slip_for(&word.text, name)) {
                Some(slip) => Invalid::syntax(slip.span, message)
                    .with_help(format!("did you mean \"{name}\"?")),
                None => Invalid::syntax(Span::at(object.span.start), message),
            }
        })
    }

    fn optional(self, object: &Object<'a>, name: &str) -> Result<Option<Word>, Invalid> {
        object
            .member(name)
            .map(|raw| self.scalar(raw, name))
            .transpose()
    }

    fn scalar(self, raw: &'a RawValue, name: &str) -> Result<Word, Invalid> {
        if raw.get().starts_with(['[', '{']) {
            return Err(Invalid::syntax(
                self.span(raw),
                format!("\"{name}\" must be a string"),
            ));
        }
        self.word(raw)
    }

    /// A string's content, or any other value as it is written.
    fn word(self, raw: &'a RawValue) -> Result<Word, Invalid> {
        let text = match raw.get() {
            quoted if quoted.starts_with('"') => self.decode(quoted)?,
            other => other.to_owned(),
        };
        let span = self.span(raw);
        Ok(Word { text, span })
    }

    fn span(self, raw: &RawValue) -> Span {
        Span::of_slice(self.text, raw.get())
    }

    fn decode<T: Deserialize<'a>>(self, part: &'a str) -> Result<T, Invalid> {
        serde_json::from_str(part).map_err(|error| {
            let lines = part
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1));
            let line_start =
                Span::of_slice(self.text, part).start + lines.map(str::len).sum::<usize>();
            let offset = self
                .text
                .floor_char_boundary(line_start + error.column().saturating_sub(1));
            let whole = error.to_string();
            let cause = whole
                .rsplit_once(" at line ")
                .map_or(&*whole, |halves| halves.0);
            let cause = habit_at(self.text, offset).unwrap_or(cause);
            Invalid::syntax(Span::at(offset), format!("this is not valid JSON: {cause}"))
        })
    }
}

impl<'a> Object<'a> {
    fn member(&self, name: &str) -> Option<&'a RawValue> {
        Some(self.members.iter().find(|member| member.0.text == name)?.1)
    }
}

/// An object's members in order, repeated ones included.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
