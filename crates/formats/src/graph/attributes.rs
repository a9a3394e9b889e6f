//! What a node's attributes mean. Unknown ones are ignored, unless they look like a slip for one
//! that would change the verdict.

use joinwise_model::{Connector, Invalid, Routing, wording};

use super::draft::{Attribute, DraftNode, Word};
use crate::limits;

const MEANINGFUL: [&str; 5] = ["kind", "join", "split", "m", "max_runs"];
const CONNECTORS: [&str; 5] = ["and", "xor", "or", "discriminator", "m_of_n"];
const OTHER_KINDS: [&str; 3] = ["task", "start", "end"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeKind {
    Start,
    End,
    Task,
    Connector,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Meaning {
    pub kind: NodeKind,
    pub routing: Routing,
    pub max_runs: Option<u32>,
}

pub(super) fn meaning(node: &DraftNode) -> Result<Meaning, Invalid> {
    refuse_slips(node)?;
    let both = |connector| Routing {
        join: connector,
        split: connector,
    };
    let (kind, routing) = match node.attribute("kind").map(|word| (word, lowered(word))) {
        Some((_, name)) if name == "start" => (NodeKind::Start, both(Connector::And)),
        Some((_, name)) if name == "end" => (NodeKind::End, both(Connector::Xor)),
        Some((word, name)) if name != "task" => (
            NodeKind::Connector,
            both(connector(node, word, &OTHER_KINDS)?),
        ),
        _ => {
            let named = |name, default| {
                node.attribute(name)
                    .map_or(Ok(default), |word| connector(node, word, &[]))
            };
            let (join, split) = (
                named("join", Connector::Or)?,
                named("split", Connector::And)?,
            );
            (NodeKind::Task, Routing { join, split })
        }
    };
    refuse_misplaced(node, kind, routing)?;
    let max_runs = node
        .attribute("max_runs")
        .map(|word| count(word, "max_runs"));
    Ok(Meaning {
        kind,
        routing,
        max_runs: max_runs.transpose()?,
    })
}

pub(super) fn has_known_kind(node: &DraftNode) -> bool {
    let is_known = |name: String| {
        CONNECTORS
            .iter()
            .chain(&OTHER_KINDS)
            .any(|known| name == *known)
    };
    node.attribute("kind").map(lowered).is_some_and(is_known)
}

/// Whether an attribute of this name is read, or may be a slip for one that is.
pub(super) fn may_matter(name: &str) -> bool {
    ["label", "type"].contains(&name) || MEANINGFUL.iter().any(|known| is_slip_for(name, known))
}

/// The same but for letter case, or for one letter of a longer word.
pub(super) fn is_slip_for(written: &str, known: &str) -> bool {
    let tolerance = known.len() / 4;
    written.len() <= known.len() + tolerance
        && strsim::osa_distance(&written.to_lowercase(), known) <= tolerance
}

/// In DOT, `a -> x [kind=xor]` gives the kind to the edge, where it would be lost.
pub(super) fn refuse_on_edge(attributes: &[Attribute]) -> Result<(), Invalid> {
    let is_connector = |word: &Word| {
        CONNECTORS
            .iter()
            .chain(&OTHER_KINDS)
            .any(|kind| lowered(word) == *kind)
    };
    let is_for_node = |attribute: &&Attribute| match &*attribute.name.text {
        "kind" | "join" | "split" => is_connector(&attribute.value),
        other => other == "max_runs",
    };
    attributes
        .iter()
        .find(is_for_node)
        .map_or(Ok(()), |Attribute { name, value }| {
            let message = format!(
                "'{}' belongs to a node, but here it is given to an edge",
                name.text
            );
            let help = format!(
                "give the node a statement of its own, as in x [{}={}]",
                name.text, value.text
            );
            Err(Invalid::syntax(name.span, message).with_help(help))
        })
}

fn refuse_slips(node: &DraftNode) -> Result<(), Invalid> {
    for Attribute { name, value } in &node.attributes {
        let is_kind = || {
            CONNECTORS
                .iter()
                .chain(&OTHER_KINDS[1..])
                .any(|kind| lowered(value) == *kind)
        };
        let meant = match &*name.text {
            "type" if is_kind() => Some("kind"),
            written => MEANINGFUL
                .into_iter()
                .find(|known| is_slip_for(written, known)),
        };
        if let Some(meant) =
            meant.filter(|meant| *meant != name.text && node.attribute(meant).is_none())
        {
            let message = format!("there is no attribute {}", wording::quote(&name.text));
            return Err(
                Invalid::syntax(name.span, message).with_help(format!("did you mean '{meant}'?"))
            );
        }
    }
    Ok(())
}

fn refuse_misplaced(node: &DraftNode, kind: NodeKind, routing: Routing) -> Result<(), Invalid> {
    let id = || wording::quote(&node.id.text);
    let counts = [routing.join, routing.split]
        .iter()
        .any(|side| matches!(side, Connector::MOfN(_)));
    // A DOT default, as in `node [join=xor]`, is meant for the nodes that it fits.
    let own = |name| {
        node.attribute(name)
            .filter(|word| node.span.range().contains(&word.span.start))
    };
    if let Some(word) = own("m").filter(|_| !counts) {
        return Err(Invalid::syntax(
            word.span,
            format!("{} has 'm', but is not an m_of_n", id()),
        ));
    }
    for name in ["join", "split", "max_runs"] {
        if let Some(word) = own(name).filter(|_| kind != NodeKind::Task) {
            return Err(Invalid::syntax(
                word.span,
                format!("{} has '{name}', which only a task can have", id()),
            ));
        }
    }
    Ok(())
}

fn connector(
    node: &DraftNode,
    word: &Word,
    also_known: &[&'static str],
) -> Result<Connector, Invalid> {
    Ok(match &*lowered(word) {
        "and" => Connector::And,
        "xor" => Connector::Xor,
        "or" => Connector::Or,
        "discriminator" => Connector::Discriminator,
        "m_of_n" => {
            let missing = || {
                Invalid::syntax(
                    word.span,
                    "an m_of_n needs 'm', the number of edges that it counts",
                )
            };
            Connector::MOfN(count(node.attribute("m").ok_or_else(missing)?, "m")?)
        }
        other => {
            let known = || CONNECTORS.iter().chain(also_known).copied();
            let nearest = wording::nearest(other, known()).into_iter().next();
            let is_close = |name: &&str| strsim::osa_distance(other, name) <= 2;
            let help = match nearest.filter(is_close) {
                Some(name) => format!("did you mean '{name}'?"),
                None => format!("use one of {}", known().collect::<Vec<_>>().join(", ")),
            };
            let message = format!("there is no kind {}", wording::quote(&word.text));
            return Err(Invalid::syntax(word.span, message).with_help(help));
        }
    })
}

/// Some JSON writers give every number a fraction, so `2.0` counts.
fn count(word: &Word, name: &str) -> Result<u32, Invalid> {
    let number = word.text.trim().parse::<f64>().ok();
    match number.filter(|number| number.fract() == 0.0 && *number >= 1.0) {
        Some(number) if number <= f64::from(limits::TOKENS) => Ok(number as u32),
        Some(_) => {
            let limit = wording::grouped(limits::TOKENS);
            Err(Invalid::too_large(
                word.span,
                format!("'{name}' is past the limit of {limit}"),
            ))
        }
        None => Err(Invalid::syntax(
            word.span,
            format!("'{name}' must be a whole number, 1 or more"),
        )),
    }
}

fn lowered(word: &Word) -> String {
    word.text.trim().to_lowercase()
}
