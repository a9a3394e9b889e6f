//! Breaks a BPMN model by one slip of the hand, and tells whether a repair has undone it.
//!
//! It works on the text by itself, and shares no code with the editor whose repairs it judges.

use std::ops::Range;

use fastrand::Rng;
use joinwise_model::{Connector, ElementId, Model, Shape, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    SplitOfWrongKind,
    JoinOfWrongKind,
    MergeLeftOut,
    JoinLeftOut,
    FlowDrawnTwice,
    LinkMistyped,
    LoopIntoJoin,
}

type Splices = Vec<(Range<usize>, String)>;

impl Slip {
    pub const ALL: [Self; 7] = [
        Self::SplitOfWrongKind,
        Self::JoinOfWrongKind,
        Self::MergeLeftOut,
        Self::JoinLeftOut,
        Self::FlowDrawnTwice,
        Self::LinkMistyped,
        Self::LoopIntoJoin,
    ];

    /// The text with the slip made, at each element that it fits, in random order. Not every one is
    /// unsound.
    pub fn seed<'a>(
        self,
        model: &'a Model,
        rng: &mut Rng,
    ) -> impl Iterator<Item = String> + use<'a> {
        let mut sites: Vec<ElementId> = model.elements.iter().map(|(id, _)| id).collect();
        rng.shuffle(&mut sites);
        sites.into_iter().filter_map(move |site| {
            let mut splices = self.at(model, site)?;
            splices.sort_by_key(|(range, _)| std::cmp::Reverse((range.start, range.end)));
            let mut text = model.source.text.clone();
            for (range, with) in splices {
                text.replace_range(range, &with);
            }
            Some(text)
        })
    }

    /// The way back of a loop may end at any merge. All else must be as it was meant.
    pub fn is_undone(self, meant: &Model, repaired: &Model) -> bool {
        let (wanted, found) = (flows(meant, repaired), flows(repaired, meant));
        if self == Self::LinkMistyped {
            // One flow has become two, and a jump between the only new nodes.
            let kept = wanted.iter().filter(|flow| found.contains(flow)).count();
            let jump = ["new", "new"].map(str::to_owned);
            return found.contains(&jump) && (kept + 1, kept + 3) == (wanted.len(), found.len());
        }
        let is_kept = |flow: &&[String; 2]| {
            let via_merge = [
                [flow[0].clone(), NEW_MERGE.into()],
                [NEW_MERGE.into(), flow[1].clone()],
            ];
            found.contains(flow) || via_merge.iter().all(|it| found.contains(it))
        };
        let lost: Vec<_> = wanted.iter().filter(|flow| !is_kept(flow)).collect();
        let ends_at_merge = |flow: &[String; 2]| {
            let mut others = found
                .iter()
                .filter(|it| it[0] == flow[0] && !wanted.contains(it));
            others.any(|it| it[1].ends_with("Xor"))
        };
        wanted == found
            || (self == Self::LoopIntoJoin
                && lost.len() <= 1
                && lost.into_iter().all(ends_at_merge))
    }

    fn at(self, model: &Model, site: ElementId) -> Option<Splices> {
        let [joins, splits] = Side::BOTH.map(|side| model.links(site, side).len() > 1);
        let next = model.neighbours(site, Side::Split).next();
        let leads_to_parallel = next.is_some_and(|next| kind(model, next) == Some(Connector::And));
        match (self, kind(model, site), [joins, splits]) {
            (Self::SplitOfWrongKind, Some(kind), [_, true])
            | (Self::JoinOfWrongKind, Some(kind), [true, false]) => {
                of_another_kind(model, site, kind)
            }
            (Self::MergeLeftOut, Some(Connector::Xor), [true, false]) if leads_to_parallel => {
                left_out(model, site, next?)
            }
            (Self::JoinLeftOut, Some(Connector::And), [true, false]) => {
                left_out(model, site, next?)
            }
            (Self::FlowDrawnTwice, ..) => drawn_twice(model, site),
            (Self::LinkMistyped, ..) => by_mistyped_link(model, site),
            (Self::LoopIntoJoin, Some(Connector::And), [true, _]) => {
                let (way_back, _) = model.elements.links().find(|(_, link)| {
                    let is_entry = |other| !model.leads(link.to, other);
                    link.carries_control()
                        && link.to != site
                        && model.neighbours(link.to, Side::Join).any(is_entry)
                        && model.leads(link.to, site)
                        && model.leads(site, link.from)
                })?;
                let old = listed(model, model.end(way_back, Side::Join), way_back);
                let unlisted = old.map(|entry| (entry, String::new()));
                Some(
                    retargeted(model, way_back, site)?
                        .into_iter()
                        .chain(unlisted)
                        .collect(),
                )
            }
            _ => None,
        }
    }
}

const NEW_MERGE: &str = "new Xor";

/// Whether they have the same nodes, of the same kinds, and the same flows. A gateway that only one
/// of them has may have any id.
pub fn is_alike(one: &Model, other: &Model) -> bool {
    flows(one, other) == flows(other, one)
}

/// The ends of each flow and each link's jump, sorted.
fn flows(model: &Model, other: &Model) -> Vec<[String; 2]> {
    let name = |node: ElementId| {
        let id = Some(&*model.elements[node].id).filter(|id| other.elements.find(id).is_some());
        let kind = kind(model, node).map_or(String::new(), |kind| format!(" {kind:?}"));
        format!("{}{kind}", id.unwrap_or("new"))
    };
    let links = model.elements.links().map(|(_, link)| [link.from, link.to]);
    let jumps = model
        .jumps
        .iter()
        .filter_map(|it| Some([it.throw?, it.catch?]));
    let is_flow =
        |ends: &[ElementId; 2]| ends.iter().all(|&it| model.elements[it].routing.is_some());
    let mut flows: Vec<_> = links
        .chain(jumps)
        .filter(is_flow)
        .map(|ends| ends.map(name))
        .collect();
    flows.sort();
    flows
}

fn kind(model: &Model, node: ElementId) -> Option<Connector> {
    match model.elements[node].shape {
        Shape::Gateway(kind) => Some(kind),
        _ => None,
    }
}

/// Where `part` first stands within that range of the text.
fn find(model: &Model, within: Range<usize>, part: &str) -> Option<Range<usize>> {
    let start = within.start + model.source.text[within].find(part)?;
    Some(start..start + part.len())
}

/// The value of an attribute of the first tag in that range.
fn value(model: &Model, within: Range<usize>, name: &str) -> Option<Range<usize>> {
    let tag = within.start..find(model, within, ">")?.end;
    let quote = find(model, tag.clone(), &format!(" {name}="))?.end;
    let closing = find(model, quote + 1..tag.end, &model.source.text[quote..=quote])?;
    Some(quote + 1..closing.start)
}

/// The `incoming` or `outgoing` child of `node` that names `flow`.
fn listed(model: &Model, node: ElementId, flow: ElementId) -> Option<Range<usize>> {
    let (span, id) = (model.elements[node].span, &model.elements[flow].id);
    let name = find(model, span.range(), &format!(">{id}<"))?;
    let start = model.source.text[..name.start].rfind('<')?;
    Some(start..find(model, name.end..span.end, ">")?.end)
}

/// Names the flow `id` beside `sibling` in the list of `node`, if it keeps one.
fn list(model: &Model, node: ElementId, sibling: ElementId, id: &str) -> Splices {
    let entry = listed(model, node, sibling).map(|entry| {
        let copy = model.source.text[entry.clone()].replace(
            &format!(">{}<", model.elements[sibling].id),
            &format!(">{id}<"),
        );
        (entry.end..entry.end, copy)
    });
    Vec::from_iter(entry)
}

/// The whole shape or edge that draws it.
fn drawing(model: &Model, element: ElementId) -> Option<Range<usize>> {
    let text = &model.source.text;
    let reference = text.find(&format!("bpmnElement=\"{}\"", model.elements[element].id))?;
    let start = text[..reference].rfind('<')?;
    let tag = text[start + 1..].split_whitespace().next()?;
    let end = match text[..find(model, reference..text.len(), ">")?.end].ends_with("/>") {
        true => find(model, reference..text.len(), ">")?,
        false => find(model, reference..text.len(), &format!("</{tag}>"))?,
    };
    Some(start..end.end)
}

fn of_another_kind(model: &Model, gateway: ElementId, kind: Connector) -> Option<Splices> {
    let (old, new) = match kind {
        Connector::Xor => ("exclusiveGateway", "parallelGateway"),
        Connector::And => ("parallelGateway", "exclusiveGateway"),
        Connector::Or => ("inclusiveGateway", "parallelGateway"),
        _ => return None,
    };
    let span = model.elements[gateway].span.range();
    let mut splices = vec![(find(model, span.clone(), old)?, new.to_owned())];
    let closing = find(model, span.clone(), &format!("{old}>")).filter(|it| it.end == span.end);
    splices.extend(closing.map(|it| (it, format!("{new}>"))));
    let default = value(model, span, "default");
    splices.extend(default.map(|it| (it.start - " default='".len()..it.end + 1, String::new())));
    Some(splices)
}

fn retargeted(model: &Model, flow: ElementId, node: ElementId) -> Option<Splices> {
    let mut splices = list(
        model,
        node,
        model.links(node, Side::Join)[0],
        &model.elements[flow].id,
    );
    let target = value(model, model.elements[flow].span.range(), "targetRef")?;
    splices.push((target, model.elements[node].id.clone()));
    Some(splices)
}

fn left_out(model: &Model, gateway: ElementId, next: ElementId) -> Option<Splices> {
    let onward = model.links(gateway, Side::Split)[0];
    let spans = [gateway, onward].map(|it| model.elements[it].span.range());
    let drawings = [gateway, onward]
        .into_iter()
        .filter_map(|it| drawing(model, it));
    let gone = spans
        .into_iter()
        .chain(drawings)
        .chain(listed(model, next, onward));
    let mut splices: Splices = gone.map(|range| (range, String::new())).collect();
    for &flow in model.links(gateway, Side::Join) {
        splices.extend(retargeted(model, flow, next)?);
    }
    Some(splices)
}

fn drawn_twice(model: &Model, flow: ElementId) -> Option<Splices> {
    let element = &model.elements[flow];
    let link = element.link().filter(|link| link.carries_control())?;
    let id = format!("{}_again", element.id);
    let head = &model.source.text[element.head.range()];
    let tag = head[1..].split_whitespace().next()?;
    let [from, to] = [link.from, link.to].map(|end| &model.elements[end].id);
    let copy = format!("<{tag} id=\"{id}\" sourceRef=\"{from}\" targetRef=\"{to}\"/>");
    let mut splices = vec![(element.span.end..element.span.end, copy)];
    splices.extend(
        [link.from, link.to]
            .into_iter()
            .flat_map(|end| list(model, end, flow, &id)),
    );
    Some(splices)
}

/// Few models have links, so a flow is drawn as one.
fn by_mistyped_link(model: &Model, flow: ElementId) -> Option<Splices> {
    let element = &model.elements[flow];
    let link = element.link().filter(|link| link.carries_control())?;
    let tag = model.source.text[element.head.start + 1..]
        .split_whitespace()
        .next()?;
    let (prefix, to) = (
        tag.strip_suffix("sequenceFlow")?,
        &model.elements[link.to].id,
    );
    let event = |kind: &str, name: &str| {
        let tag = format!("{prefix}intermediate{kind}Event");
        format!(
            "<{tag} id=\"link{kind}\" name=\"{name}\"><{prefix}linkEventDefinition name=\"{name}\"/></{tag}>"
        )
    };
    let onward = format!("<{tag} id=\"linkOnward\" sourceRef=\"linkCatch\" targetRef=\"{to}\"/>");
    let added = event("Throw", "Onwrad") + &event("Catch", "Onward") + &onward;
    let mut splices = list(model, link.to, flow, "linkOnward");
    splices.extend(listed(model, link.to, flow).map(|entry| (entry, String::new())));
    splices.push((
        value(model, element.span.range(), "targetRef")?,
        "linkThrow".to_owned(),
    ));
    splices.push((element.span.end..element.span.end, added));
    Some(splices)
}
