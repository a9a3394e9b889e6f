//! Words an operation as an instruction, and names its parts for the JSON report.

use joinwise_diagnose::slips::is_copy;
use joinwise_model::{Connector, ElementId, Shape, Side, wording};

use crate::chain::{Chain, Identity, Stage};
use crate::operation::Operation;

/// Names the elements of a stage as the user's file has them, or by the edit that adds them.
pub(super) struct Names<'a> {
    pub chain: &'a Chain,
    pub stage: &'a Stage,
}

impl Names<'_> {
    fn describe(&self, element: ElementId) -> String {
        let here = &self.stage.model.elements[element];
        match (self.stage.identities[element.index()], here.link()) {
            (Identity::Original(old), _) => self.chain.original().describe(old),
            (_, Some(link)) => format!(
                "the {} from {} to {}",
                here.noun,
                self.quote(link.from),
                self.quote(link.to)
            ),
            (Identity::Added { stage, .. }, None) => {
                let number = self.chain.stages.partition_point(|it| it.number < stage);
                format!("the {} that edit {number} adds", here.noun)
            }
        }
    }

    fn quote(&self, element: ElementId) -> String {
        let old = self.stage.identities[element.index()].original();
        old.map_or_else(
            || self.describe(element),
            |old| self.chain.original().quote(old),
        )
    }

    fn id(&self, element: ElementId) -> String {
        let old = self.stage.identities[element.index()].original();
        let here = &self.stage.model.elements[element];
        old.map_or(here, |old| &self.chain.original().elements[old])
            .id
            .clone()
    }

    pub fn instruction(&self, operation: &Operation) -> String {
        let model = &self.stage.model;
        let (describe, quote) = (|id| self.describe(id), |id| self.quote(id));
        let far_ends = |links: &[ElementId], side: Side| {
            let names = links
                .iter()
                .map(|&link| quote(model.end(link, side.opposite())));
            format!(
                "{} {}",
                side.pick("from", "to"),
                wording::list(names, "and")
            )
        };
        let link = model.notation.link_noun;
        match *operation {
            Operation::ChangeKind { node, side, kind } => {
                let verb = if model.elements[node].shape == Shape::Task {
                    "give"
                } else {
                    "make"
                };
                format!(
                    "{verb} {} {}",
                    describe(node),
                    model.notation.words_for(kind, side)
                )
            }
            Operation::InsertGateway {
                node,
                side,
                kind,
                ref links,
            } => {
                let (connector, position) = (
                    model.notation.words_for(kind, side),
                    side.pick("before", "after"),
                );
                let (own, others): (Vec<_>, Vec<_>) =
                    links.iter().partition(|&&it| model.end(it, side) == node);
                match others[..] {
                    [way_back] => format!(
                        "add {connector} {position} {}, and let {} end there instead",
                        quote(node),
                        describe(way_back)
                    ),
                    _ => format!(
                        "add {connector} {position} {}, for the {link}s {}",
                        quote(node),
                        far_ends(&own, side)
                    ),
                }
            }
            Operation::AddLink { from, to } => format!(
                "add {} from {} to {}",
                with_article(link),
                quote(from),
                quote(to)
            ),
            Operation::AddMessage { from, like } => {
                format!(
                    "let {} also send a message to {}",
                    describe(from),
                    quote(model.end(like, Side::Join))
                )
            }
            Operation::RemoveLink(link) if is_copy(model, link) => {
                format!("remove the second copy of {}", describe(link))
            }
            Operation::RemoveLink(link) => format!("remove {}", describe(link)),
            Operation::MoveLink { link, side, node } => {
                format!(
                    "let {} {} at {} instead",
                    describe(link),
                    side.pick("end", "start"),
                    quote(node)
                )
            }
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
            Operation::Reroute { link, to } => {
                format!(
                    "let {} end at a new place instead, with an arc on to {}",
                    describe(link),
                    quote(to)
                )
            }
            Operation::RemovePlace(place) => format!("remove {} and its arcs", describe(place)),
            Operation::RenameLink { event, like } => format!(
                "give {} the link name {}",
                describe(event),
                wording::quote(model.link_name(like))
            ),
            Operation::AddTimeout(wait) => format!("add a timeout to {}", describe(wait)),
            Operation::MoveAfter { element, after } => {
                format!("move {} after {}", describe(element), describe(after))
            }
            Operation::ChangeBlock { block, tag } => {
                format!("make {} {}", describe(block), with_article(tag))
            }
        }
    }

    /// The names are part of the JSON report, so none is ever changed.
    pub fn action(&self, operation: &Operation) -> (&'static str, Vec<(&'static str, String)>) {
        let (model, id) = (&self.stage.model, |element| self.id(element));
        let link_with = |link: ElementId, more: Option<(&'static str, String)>| {
            let [to, from] = Side::BOTH.map(|side| id(model.end(link, side)));
            let own = (!model.elements[link].is_anonymous).then(|| ("flow", id(link)));
            [("from", from), ("to", to)]
                .into_iter()
                .chain(more)
                .chain(own)
                .collect()
        };
        let far_ends = |links: &[ElementId], side: Side| {
            let ids: Vec<_> = links
                .iter()
                .map(|&it| id(model.end(it, side.opposite())))
                .collect();
            (side.pick("from", "to"), ids.join(", "))
        };
        match *operation {
            Operation::ChangeKind { node, side, kind } => {
                let side = ("side", side.pick("join", "split").into());
                ("change_kind", vec![("id", id(node)), side, named(kind)])
            }
            Operation::ChangeBlock { block, tag } => {
                ("change_kind", vec![("id", id(block)), ("kind", tag.into())])
            }
            Operation::InsertGateway {
                node,
                side,
                kind,
                ref links,
            } => {
                let beside = (side.pick("before", "after"), id(node));
                let arguments = vec![named(kind), beside, far_ends(links, side)];
                (side.pick("add_join", "add_split"), arguments)
            }
            Operation::AddLink { from, to } => {
                ("add_arc", vec![("from", id(from)), ("to", id(to))])
            }
            Operation::AddMessage { from, like } => {
                let to = id(model.end(like, Side::Join));
                ("add_message", vec![("from", id(from)), ("to", to)])
            }
            Operation::RemoveLink(link) => ("remove_arc", link_with(link, None)),
            Operation::MoveLink { link, side, node } => {
                let end = (side.pick("new_to", "new_from"), id(node));
                ("move_arc", link_with(link, Some(end)))
            }
            Operation::SetWeight { link, weight } => {
                let weight = ("weight", weight.to_string());
                ("change_weight", link_with(link, Some(weight)))
            }
            Operation::MergePlaces { kept, dropped } => {
                let arguments = vec![("id", id(dropped)), ("into", id(kept))];
                ("merge_places", arguments)
            }
            Operation::SplitPlace {
                place,
                side,
                ref links,
            } => {
                let arguments = vec![("id", id(place)), far_ends(links, side)];
                ("split_place", arguments)
            }
            Operation::Reroute { link, to } => {
                let place = ("new_place_before", id(to));
                ("reroute_arc", link_with(link, Some(place)))
            }
            Operation::RemovePlace(place) => ("remove_place", vec![("id", id(place))]),
            Operation::RenameLink { event, like } => {
                let name = ("name", model.link_name(like).to_owned());
                ("rename_link", vec![("id", id(event)), name])
            }
            Operation::AddTimeout(wait) => ("add_timeout", vec![("id", id(wait))]),
            Operation::MoveAfter { element, after } => {
                ("move", vec![("id", id(element)), ("after", id(after))])
            }
        }
    }
}

fn named(kind: Connector) -> (&'static str, String) {
    let name = match kind {
        Connector::And => "and",
        Connector::Or => "or",
        Connector::EventBased => "event_based",
        _ => "xor",
    };
    ("kind", name.into())
}

fn with_article(noun: &str) -> String {
    match noun.starts_with(['a', 'e']) {
        true => format!("an {noun}"),
        false => format!("a {noun}"),
    }
}
