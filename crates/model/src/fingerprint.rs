//! What a finding is known by from one run to the next. Baselines store it, so it never changes:
//! `docs/gate.md` defines it, and the tests pin it.
//!
//! It is a hash of the finding's kind and of the key of its anchor. A key is made of ids alone, so
//! labels, positions, the order of the file and the rest of the model play no part.

use std::collections::BTreeSet;

use crate::{Block, ElementId, Finding, Model, Shape, Side, Site, Source};

impl Finding {
    /// Sixteen hexadecimal digits. `source` is the text that its mentions point into.
    pub fn fingerprint(&self, model: Option<&Model>, source: Option<&Source>) -> String {
        let first = self.mentions.first().map(|mention| mention.site);
        let tag_id = match (first, source) {
            (Some(Site::Text(span)), Some(source)) if self.anchor.is_none() => {
                source.text.get(span.range()).and_then(id_in_tag)
            }
            _ => None,
        };
        let key = match (tag_id, model.zip(self.anchor())) {
            (Some(id), _) => id.to_owned(),
            (None, Some((model, anchor))) => key(model, anchor),
            (None, None) => String::new(),
        };
        fnv_1a(&format!("{}\n{key}", self.kind.name()))
    }
}

/// The 64-bit hash of Fowler, Noll and Vo, in hexadecimal.
pub fn fnv_1a(text: &str) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// What a reader leaves out is no element of the model, but its start tag may have an id.
fn id_in_tag(tag: &str) -> Option<&str> {
    let parts: Vec<&str> = tag.split(['"', '\'']).collect();
    let names_id = |before: &str| {
        let name = before.trim_end().strip_suffix('=').map(str::trim_end);
        let name = name.and_then(|name| name.rsplit([' ', '\t', '\r', '\n']).next());
        matches!(name, Some("id" | "xmi:id"))
    };
    parts
        .windows(2)
        .find(|pair| names_id(pair[0]))
        .map(|pair| pair[1])
}

fn key(model: &Model, id: ElementId) -> String {
    let element = &model.elements[id];
    if !element.is_anonymous {
        return element.id.clone();
    }
    let (kind, [before, after]) = match (element.link(), element.block()) {
        (Some(link), _) => ("link", [link.from, link.to].map(|end| key(model, end))),
        (_, Some(block)) => (block_name(block), around_block(model, id)),
        _ => (
            node_name(&element.shape),
            Side::BOTH.map(|side| nearest(model, id, side)),
        ),
    };
    format!("{kind}({before}>{after})")
}

/// The ids that the fewest links lead to on one side, in order.
fn nearest(model: &Model, node: ElementId, side: Side) -> String {
    let (mut seen, mut level) = (BTreeSet::from([node]), vec![node]);
    while !level.is_empty() {
        let next = level.iter().flat_map(|&node| model.neighbours(node, side));
        level = next.filter(|&node| seen.insert(node)).collect();
        let ids: BTreeSet<&str> = level.iter().filter_map(|&it| own_id(model, it)).collect();
        if !ids.is_empty() {
            return Vec::from_iter(ids).join(",");
        }
    }
    String::new()
}

/// Looks in the nearest block that holds an id. In a sequence around `block` these are the ids just
/// before and after it. The order of other children means nothing, so there it is the least id.
fn around_block(model: &Model, block: ElementId) -> [String; 2] {
    let ancestry = |id| std::iter::successors(Some(id), |&id| model.elements[id].parent);
    for scope in ancestry(block) {
        let inside = (model.elements.iter().skip(scope.index() + 1))
            .take_while(|&(id, _)| ancestry(id).any(|it| it == scope));
        let ids: Vec<_> = inside
            .filter_map(|(id, _)| Some((id, own_id(model, id)?)))
            .collect();
        let Some(least) = ids.iter().map(|&(_, id)| id).min() else {
            continue;
        };
        if scope == block || model.elements[scope].block() != Some(Block::Sequence) {
            return [String::new(), least.to_owned()];
        }
        let (before, after) = ids.split_at(ids.partition_point(|&(id, _)| id < block));
        return [before.last(), after.first()].map(|it| it.map_or("", |it| it.1).to_owned());
    }
    Default::default()
}

fn own_id(model: &Model, id: ElementId) -> Option<&str> {
    let element = &model.elements[id];
    (!element.is_anonymous).then_some(&element.id)
}

fn node_name(shape: &Shape) -> &'static str {
    match shape {
        Shape::Task | Shape::Subprocess { .. } => "activity",
        Shape::Gateway(_) => "gateway",
        Shape::Start(_) | Shape::End(_) | Shape::Intermediate { .. } | Shape::Boundary { .. } => {
            "event"
        }
        _ => "node",
    }
}

fn block_name(block: Block) -> &'static str {
    match block {
        Block::WaitAll | Block::WaitAny => "wait",
        Block::AnySequence | Block::ParallelSync | Block::ParallelPartSync => "join",
        Block::WhileDo => "loop",
        Block::Stop | Block::Terminate => "end",
        _ => "block",
    }
}
