//! Writes the goal: for other tools as ProM's final markings, and in full for ourselves.

use fixedbitset::FixedBitSet;
use joinwise_model::Model;
use joinwise_net::{Completion, Goal, Marking, PlaceId, TransitionId};

use super::xml::Writer;
use crate::export::names::{self, Ids};
use crate::pnml::record::{ISO_VERSION, TOOL, VERSION};
use crate::workflow;

pub(super) fn open(xml: &mut Writer, is_iso: bool) {
    let version = if is_iso { ISO_VERSION } else { VERSION };
    xml.open("toolspecific", &[("tool", TOOL), ("version", version)]);
}

pub(super) fn write(xml: &mut Writer, model: &Model, initial: &Marking, ids: &Ids, is_iso: bool) {
    if is_iso {
        open(xml, is_iso);
        final_markings(xml, model, ids);
    } else {
        final_markings(xml, model, ids);
        open(xml, is_iso);
    }
    notion_and_goal(xml, model, initial, ids);
    xml.close();
}

fn final_markings(xml: &mut Writer, model: &Model, ids: &Ids) {
    let Ok(goal) = &model.goal else {
        return;
    };
    xml.open("finalmarkings", &[]);
    match &goal.completion {
        Completion::Exactly(finals) => {
            for end in finals {
                marking(xml, "marking", end, ids);
            }
        }
        Completion::Resting { .. } => marking(xml, "marking", &typical_end(model, goal), ids),
    }
    xml.close();
}

/// One of the many markings that a resting goal accepts: a token in the first sink, if any.
fn typical_end(model: &Model, goal: &Goal) -> Marking {
    let net = &model.net;
    let mut sinks = workflow::sinks(net).into_iter();
    let sink = sinks.find(|&sink| goal.may_rest_in(sink) && !net.producers(sink).is_empty());
    Marking::with(net.place_count(), sink.map(|sink| (sink, 1)))
}

fn notion_and_goal(xml: &mut Writer, model: &Model, initial: &Marking, ids: &Ids) {
    xml.label("notion", &[], model.notion.name());
    if let Ok(goal) = &model.goal {
        xml.open("goal", &[]);
        if goal.starts != std::slice::from_ref(initial) {
            for start in &goal.starts {
                marking(xml, "start", start, ids);
            }
        }
        if let Completion::Resting {
            places,
            must_be_dead,
        } = &goal.completion
        {
            xml.open("resting", &[("dead", &must_be_dead.to_string())]);
            close_with_places(xml, places, ids);
        }
        if !goal.safe.is_clear() {
            xml.open("safe", &[]);
            close_with_places(xml, &goal.safe, ids);
        }
        groups(xml, model, goal, ids);
        xml.close();
    }
}

/// A reader demands of an unmentioned transition what the notion does, so only departures are listed.
fn groups(xml: &mut Writer, model: &Model, goal: &Goal, ids: &Ids) {
    let is_demanded = |&step: &TransitionId| model.notion.demands(names::is_silent(model, step));
    let demanded = model.net.transitions().filter(is_demanded);
    if demanded
        .clone()
        .map(|step| vec![step])
        .eq(goal.must_fire.iter().cloned())
    {
        return;
    }
    let mut grouped = FixedBitSet::with_capacity(model.net.transition_count());
    for group in &goal.must_fire {
        grouped.extend(group.iter().map(|step| step.index()));
        transitions(xml, "mustFire", group, ids);
    }
    let exempt: Vec<_> = demanded
        .filter(|step| !grouped.contains(step.index()))
        .collect();
    if !exempt.is_empty() {
        transitions(xml, "mayBeDead", &exempt, ids);
    }
}

fn transitions(xml: &mut Writer, name: &'static str, steps: &[TransitionId], ids: &Ids) {
    xml.open(name, &[]);
    for &step in steps {
        xml.empty("transition", &[("idref", &ids[step])]);
    }
    xml.close();
}

fn close_with_places(xml: &mut Writer, places: &FixedBitSet, ids: &Ids) {
    for place in places.ones().map(PlaceId::new) {
        xml.empty("place", &[("idref", &ids[place])]);
    }
    xml.close();
}

fn marking(xml: &mut Writer, name: &'static str, marking: &Marking, ids: &Ids) {
    xml.open(name, &[]);
    for (place, count) in marking.marked() {
        xml.label("place", &[("idref", &ids[place])], &count.to_string());
    }
    xml.close();
}
