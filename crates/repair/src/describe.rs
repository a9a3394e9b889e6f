//! Words a operation as an instruction, and names its parts for the JSON report.

use joinwise_formats::edit::Side;
use joinwise_model::{Connector, Edit, ElementId, Model, Shape, wording};

use super::operation::Operation;

fn instruction(model: &Model, operation: &Operation) -> String {
    let (describe, quote) = (|id| model.describe(id), |id| model.quote(id));
    let far_ends = |links: &[ElementId], side: Side| {
        let far_end = |&link: &ElementId| quote(model.end(link, side.opposite()));
        let mut names: Vec<String> = links.iter().map(far_end).collect();
        names.dedup();
        let names = wording::list(names, "and");
        format!("{} {names}", side.pick("from", "to"))
    };
    let link = model.notation.link_noun;
    match *operation {
        Operation::ChangeKind { node, side, kind } => match model.elements[node].shape {
            Shape::Task => format!(
                "give {} {}",
                describe(node),
                model.notation.words_for(kind, side)
            ),
            _ => format!(
                "make {} {}",
                describe(node),
                model.notation.words_for(kind, side)
            ),
        },
        Operation::InsertGateway {
            node,
            side,
            kind,
            ref links,
        } => format!(
            "add {} {} {}, for the {link}s {}",
            model.notation.words_for(kind, side),
            side.pick("before", "after"),
            quote(node),
            far_ends(links, side),
        ),
        Operation::AddLink { from, to } => format!(
            "add {} from {} to {}",
            with_article(link),
            quote(from),
            quote(to)
        ),
        Operation::AddMessage { from, to, .. } => {
            format!(
                "let {} also send a message to {}",
                describe(from),
                quote(to)
            )
        }
        Operation::RemoveLink(link) => format!("remove {}", describe(link)),
        Operation::MoveLink {
            link,
            side: Side::Join,
            node,
        } => format!("let {} end at {} instead", describe(link), quote(node)),
        Operation::MoveLink {
            link,
            side: Side::Split,
            node,
        } => format!("let {} start at {} instead", describe(link), quote(node)),
        Operation::SetWeight { link, weight } => {
            format!("give {} the weight {weight}", describe(link))
        }
        Operation::MergePlaces { kept, dropped } => {
            format!("merge {} into {}", describe(dropped), quote(kept))
        }
        Operation::SplitPlace {
            place,
            side,
            ref links,
        } => format!(
            "give the arc{} {} a separate copy of {}, so that the branches {}",
            if links.len() == 1 { "" } else { "s" },
            far_ends(links, side),
            describe(place),
            side.pick("are joined", "run in parallel"),
        ),
        Operation::Reroute { link, to } => format!(
            "let {} end at a new place instead, with an arc on to {}",
            describe(link),
            quote(to)
        ),
        Operation::RemovePlace(place) => format!("remove {} and its arcs", describe(place)),
        Operation::AddTimeout(wait) => format!("add a timeout to {}", describe(wait)),
        Operation::MoveAfter { element, after } => {
            format!("move {} after {}", describe(element), describe(after))
        }
        Operation::ChangeBlock { block, tag } => {
            format!("make {} {}", describe(block), with_article(tag))
        }
    }
}

pub(super) fn edit(model: &Model, operation: &Operation) -> Edit {
    let id = |element: ElementId| model.elements[element].id.clone();
    let ends = |link| {
        vec![
            ("from", id(model.end(link, Side::Split))),
            ("to", id(model.end(link, Side::Join))),
        ]
    };
    let link_with = |link, name, value| [ends(link), vec![(name, value)]].concat();
    let far_ends = |links: &[ElementId], side: Side| {
        let ids: Vec<String> = links
            .iter()
            .map(|&link| id(model.end(link, side.opposite())))
            .collect();
        (side.pick("from", "to"), ids.join(", "))
    };
    let (action, arguments) = match *operation {
        Operation::ChangeKind { node, side, kind } => (
            "change_kind",
            vec![
                ("id", id(node)),
                ("side", side.pick("join", "split").into()),
                ("kind", kind_name(kind).into()),
            ],
        ),
        Operation::ChangeBlock { block, tag } => {
            ("change_kind", vec![("id", id(block)), ("kind", tag.into())])
        }
        Operation::InsertGateway {
            node,
            side,
            kind,
            ref links,
        } => (
            side.pick("add_join", "add_split"),
            vec![
                ("kind", kind_name(kind).into()),
                (side.pick("before", "after"), id(node)),
                far_ends(links, side),
            ],
        ),
        Operation::AddLink { from, to } => ("add_arc", vec![("from", id(from)), ("to", id(to))]),
        Operation::AddMessage { from, to, .. } => {
            ("add_message", vec![("from", id(from)), ("to", id(to))])
        }
        Operation::RemoveLink(link) => ("remove_arc", ends(link)),
        Operation::MoveLink { link, side, node } => (
            "move_arc",
            link_with(link, side.pick("new_to", "new_from"), id(node)),
        ),
        Operation::SetWeight { link, weight } => (
            "change_weight",
            link_with(link, "weight", weight.to_string()),
        ),
        Operation::MergePlaces { kept, dropped } => (
            "merge_places",
            vec![("id", id(dropped)), ("into", id(kept))],
        ),
        Operation::SplitPlace {
            place,
            side,
            ref links,
        } => (
            "split_place",
            vec![("id", id(place)), far_ends(links, side)],
        ),
        Operation::Reroute { link, to } => {
            ("reroute_arc", link_with(link, "new_place_before", id(to)))
        }
        Operation::RemovePlace(place) => ("remove_place", vec![("id", id(place))]),
        Operation::AddTimeout(wait) => ("add_timeout", vec![("id", id(wait))]),
        Operation::MoveAfter { element, after } => {
            ("move", vec![("id", id(element)), ("after", id(after))])
        }
    };
    Edit {
        instruction: instruction(model, operation),
        action,
        arguments,
    }
}

fn kind_name(kind: Connector) -> &'static str {
    match kind {
        Connector::And => "and",
        Connector::Or => "or",
        Connector::EventBased => "event_based",
        _ => "xor",
    }
}

fn with_article(noun: &str) -> String {
    format!(
        "{} {noun}",
        if noun.starts_with(['a', 'e']) {
            "an"
        } else {
            "a"
        }
    )
}
