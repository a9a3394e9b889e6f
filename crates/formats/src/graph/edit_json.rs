//! Changes in a graph that is written as JSON.

use joinwise_model::{ElementId, Model, Span};

use crate::edit::splice::Splices;
use crate::edit::{Change, End, NewNode, kind_attribute, kind_name};
use crate::graph::{Draft, DraftNode};

pub(crate) fn apply(model: &Model, draft: &Draft, changes: &[Change]) -> Option<String> {
    let mut splices = Splices::new(&model.source.text);
    let mut new_node = String::new();
    let edge = |link: ElementId| &draft.edges[link.index() - draft.nodes.len()];
    for change in changes {
        let id = |node: End| {
            node.old().map_or(new_node.as_str(), |node| {
                splices.get(draft.nodes[node.index()].id.span)
            })
        };
        match *change {
            Change::SetConnector { node, side, kind } => {
                let keeps_count = kind_attribute(model, node, side) != "kind";
                let written = &draft.nodes[node.index()];
                set_member(
                    &mut splices,
                    written,
                    kind_attribute(model, node, side),
                    kind_name(kind)?,
                )?;
                if let Some(m) = written
                    .attributes
                    .iter()
                    .find(|member| member.name.text == "m" && !keeps_count)
                {
                    remove_item(&mut splices, Span::new(m.name.span.start, m.value.span.end));
                }
            }
            Change::AddNode {
                kind: NewNode::Gateway(kind),
                beside,
                side,
            } => {
                new_node = format!("\"{}\"", splices.new_id(side.pick("join", "split")));
                let node = format!("{{\"id\": {new_node}, \"kind\": \"{}\"}}", kind_name(kind)?);
                add_item(&mut splices, draft.nodes[beside.index()].span, &node);
            }
            Change::AddLink { from, to } => {
                let edge = format!("{{\"from\": {}, \"to\": {}}}", id(from), id(to));
                add_item(&mut splices, draft.edges.last()?.span, &edge);
            }
            Change::RemoveLink(link) => remove_item(&mut splices, edge(link).span),
            Change::MoveLink { link, side, to } => {
                let id = id(to).to_owned();
                splices.replace(side.pick(&edge(link).to, &edge(link).from).span, id);
            }
            _ => return None,
        }
    }
    splices.finish()
}

fn set_member(splices: &mut Splices<'_>, node: &DraftNode, name: &str, value: &str) -> Option<()> {
    match node.attribute(name) {
        Some(old) if old.text == old.text.to_uppercase() => {
            splices.replace(old.span, format!("\"{}\"", value.to_uppercase()))
        }
        Some(old) => splices.replace(old.span, format!("\"{value}\"")),
        None => {
            let last = node.attributes.last()?;
            add_item(
                splices,
                Span::new(last.name.span.start, last.value.span.end),
                &format!("\"{name}\": \"{value}\""),
            );
        }
    }
    Some(())
}

/// After a member of an object, or an item of a list.
fn add_item(splices: &mut Splices<'_>, sibling: Span, item: &str) {
    let gap = Some(splices.gap_before(sibling.start))
        .filter(|gap| !gap.is_empty())
        .unwrap_or(" ");
    splices.insert(sibling.end, format!(",{gap}{item}"));
}

/// With the comma after it, or before it if it is the last.
fn remove_item(splices: &mut Splices<'_>, item: Span) {
    let text = splices.text;
    let span = match text[item.end..].trim_start().strip_prefix(',') {
        Some(rest) => Span::new(item.start, text.len() - rest.trim_start().len()),
        None => Span::new(
            text[..item.start].trim_end().trim_end_matches(',').len(),
            item.end,
        ),
    };
    splices.replace(span, "");
}
