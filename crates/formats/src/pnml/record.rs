//! Reads what our own export records in `<toolspecific>`. `docs/nets.md` specifies it.
//!
//! Every version that was ever written stays readable. A record holds only what the standard parts
//! cannot say, so that an export which someone has edited is checked as it now stands.

use fixedbitset::FixedBitSet;
use joinwise_model::{Invalid, Notion, wording::quote};
use joinwise_net::{Completion, Goal, Marking, Tokens, TransitionId};

use super::{labels, markings};
use crate::petri::{self, Draft, Recorded};
use crate::workflow::NetNode;
use crate::xml::Node;

pub(crate) const TOOL: &str = "joinwise";
pub(crate) const VERSION: &str = "1";
/// It also holds what ProM's additions say elsewhere. A reader of version 1 would miss that, and
/// check another net.
pub(crate) const ISO_VERSION: &str = "2";

pub(super) fn read(
    draft: &Draft<'_>,
    net: Node<'_>,
    finals: &[Marking],
) -> Result<Option<Recorded>, Invalid> {
    let Some(record) = of(net)? else {
        return Ok(None);
    };
    let notion = notion(record)?;
    let goal = record.child("goal");
    let goal = goal.map(|goal| read_goal(draft, goal, notion, finals));
    Ok(Some(Recorded {
        notion,
        goal: goal.transpose()?,
    }))
}

pub(super) fn capacity(place: Node<'_>) -> Result<Option<Tokens>, Invalid> {
    let label = of(place)?.and_then(|record| labels::label(record, "capacity"));
    label.map(|label| label.count("capacity")).transpose()
}

/// Turns a loop of two arcs back into the read arc that it was, if it still behaves as that does.
pub(super) fn restore_read_arcs(
    draft: &mut Draft<'_>,
    transition: TransitionId,
    node: Node<'_>,
) -> Result<(), Invalid> {
    for read in of(node)?
        .into_iter()
        .flat_map(|record| record.children_named("read"))
    {
        let number = |name| petri::parse_count(labels::required(read, name)?, name, read.span());
        let (weight, takes) = (number("weight")?, number("takes")?);
        let Some(NetNode::Place(place)) = draft.get(labels::required(read, "place")?) else {
            continue;
        };
        let arcs = &mut draft.net[transition];
        let borrowed = weight.saturating_sub(takes);
        let is_reset = arcs.resets.binary_search(&place).is_ok();
        let returned = if is_reset { 0 } else { borrowed };
        if arcs.takes(place) != takes + borrowed || arcs.gives(place) < returned {
            continue;
        }
        for (side, excess) in [(&mut arcs.inputs, borrowed), (&mut arcs.outputs, returned)] {
            if let Ok(at) = side.binary_search_by_key(&place, |arc| arc.0) {
                side[at].1 -= excess;
            }
        }
        arcs.reads.push((place, weight));
    }
    Ok(())
}

pub(super) fn of(owner: Node<'_>) -> Result<Option<Node<'_>>, Invalid> {
    let Some(record) = labels::of_tool(owner, TOOL).next() else {
        return Ok(None);
    };
    let version = labels::required(record, "version")?;
    if ![VERSION, ISO_VERSION].contains(&version) {
        let message = format!(
            "this export is of version {}, which is unknown",
            quote(version)
        );
        return Err(Invalid::syntax(record.start_tag(), message).with_help("use a newer joinwise"));
    }
    Ok(Some(record))
}

fn notion(record: Node<'_>) -> Result<Notion, Invalid> {
    let name = labels::text(record, "notion").unwrap_or_default();
    let mut notions = Notion::ALL.into_iter();
    notions.find(|notion| notion.name() == name).ok_or_else(|| {
        let message = format!("the recorded notion {} is unknown", quote(name));
        Invalid::syntax(record.start_tag(), message)
    })
}

fn read_goal(
    draft: &Draft<'_>,
    goal: Node<'_>,
    notion: Notion,
    finals: &[Marking],
) -> Result<Goal, Invalid> {
    let mut starts = markings::read_all(draft, goal.children_named("start"))?;
    if starts.is_empty() {
        starts.push(draft.marking());
    }
    let completion = match goal.child("resting") {
        Some(resting) if notion != Notion::Classical && notion.is_between_markings() => {
            let message = format!("{} soundness needs exact final markings", notion.name());
            return Err(Invalid::syntax(resting.start_tag(), message));
        }
        Some(resting) => Completion::Resting {
            places: places(draft, Some(resting))?,
            must_be_dead: resting.attribute("dead") == Some("true"),
        },
        None if finals.is_empty() => {
            let message = "the recorded goal needs a final marking, and the net has none";
            return Err(Invalid::syntax(goal.start_tag(), message));
        }
        None => Completion::Exactly(finals.to_vec()),
    };
    Ok(Goal {
        starts,
        completion,
        safe: places(draft, goal.child("safe"))?,
        must_fire: groups(draft, goal, notion)?,
    })
}

fn places(draft: &Draft<'_>, list: Option<Node<'_>>) -> Result<FixedBitSet, Invalid> {
    let mut set = FixedBitSet::with_capacity(draft.net.place_count());
    for entry in list
        .into_iter()
        .flat_map(|list| list.children_named("place"))
    {
        let id = labels::required(entry, "idref")?;
        set.insert(draft.place_named(id, USER, entry.start_tag())?.index());
    }
    Ok(set)
}

const USER: &str = "the recorded goal";

/// A transition that the record does not mention is held to what the notion asks of it.
fn groups(
    draft: &Draft<'_>,
    goal: Node<'_>,
    notion: Notion,
) -> Result<Vec<Vec<TransitionId>>, Invalid> {
    let mut mentioned = FixedBitSet::with_capacity(draft.net.transition_count());
    let mut groups = Vec::new();
    for list in goal.children() {
        let entries = list.children_named("transition");
        let group = entries.map(|entry| transition(draft, entry));
        let group = group.collect::<Result<Vec<_>, _>>()?;
        mentioned.extend(group.iter().map(|step| step.index()));
        if list.name() == "mustFire" && !group.is_empty() {
            groups.push(group);
        }
    }
    let defaults = petri::default_groups(&draft.origins, notion).into_iter();
    groups.extend(defaults.filter(|group| !mentioned.contains(group[0].index())));
    Ok(groups)
}

fn transition(draft: &Draft<'_>, entry: Node<'_>) -> Result<TransitionId, Invalid> {
    let id = labels::required(entry, "idref")?;
    match draft.node(id, USER, entry.start_tag())? {
        NetNode::Transition(transition) => Ok(transition),
        NetNode::Place(_) => {
            let message = format!("{USER} refers to {}, which is not a transition", quote(id));
            Err(Invalid::syntax(entry.start_tag(), message))
        }
    }
}
