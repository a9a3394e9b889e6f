//! Says how a net departs from a workflow net or an extended one, and what to try.

use hashbrown::HashSet;
use joinwise_model::{ElementId, Finding, Kind, Model, Notion, Origins, Severity, wording};
use joinwise_net::PlaceId;

use super::default_groups;
use crate::workflow::{self, NetNode, Reach};

/// For each cause. The sentence still counts every node.
pub(super) const MOST_MENTIONS: usize = 50;

/// The source and the sink, if the net is a workflow net.
pub(super) fn workflow_ends(model: &Model) -> Result<(PlaceId, PlaceId), Box<Finding>> {
    let net = &model.net;
    let (sources, sinks) = (workflow::sources(net), workflow::sinks(net));
    let mut causes = Causes::new(model);
    causes.require_one(&sources, "source", ("incoming", "input"), |arcs| {
        &arcs.inputs
    });
    causes.require_one(&sinks, "sink", ("outgoing", "output"), |arcs| &arcs.outputs);
    let places = net.places().map(NetNode::Place);
    let nodes = net.transitions().map(NetNode::Transition).chain(places);
    causes.require_paths(nodes, (&sources, "source"), (&sinks, "sink"));
    causes.conclude("a workflow net")?;
    Ok((sources[0], sinks[0]))
}

/// Definition I: a start place, an end place, and every task on a path between two such.
pub(super) fn check_extended(model: &Model) -> Result<(), Box<Finding>> {
    let starts = workflow::sources(&model.net);
    let ends = workflow::end_places(&model.net);
    let mut causes = Causes::new(model);
    if starts.is_empty() {
        causes.add_plain("it has no start place, since every place has an incoming arc");
    }
    if ends.is_empty() {
        causes.add_plain("it has no end place, since every place can lose its tokens");
    }
    let tasks = default_groups(&model.origins, Notion::Extended).concat();
    let tasks = tasks.into_iter().map(NetNode::Transition);
    causes.require_paths(tasks, (&starts, "start place"), (&ends, "end place"));
    causes
        .conclude("an extended workflow net")
        .map_err(|finding| match starts.is_empty() {
            true => advise(*finding, TRY_EXPLORE),
            false => finding,
        })
}

const TRY_EXPLORE: &str = "for a net that runs for ever, try `explore --liveness`";

pub(super) fn with_advice(model: &Model, finding: Finding) -> Box<Finding> {
    let net = &model.net;
    let (sources, sinks) = (workflow::sources(net), workflow::sinks(net));
    let names = sinks
        .iter()
        .map(|&sink| model.quote(model.origins[sink].element));
    let one_sink = (sinks.len() > 1).then(|| {
        let names = wording::list(names, "and");
        format!("lead each of {names} through a transition of its own to one new sink place")
    });
    if sources.is_empty() && !sinks.is_empty() {
        let rest = one_sink.map_or(String::new(), |advice| format!(", and {advice}"));
        let advice = format!(
            "to get a verdict, put a new source place and a transition before the start{rest}; {TRY_EXPLORE}"
        );
        return advise(finding, &advice);
    }
    if sources.is_empty() {
        return advise(finding, TRY_EXPLORE);
    }
    let help = match one_sink {
        Some(advice) => format!(
            "if a case ends in just one of the sinks, {advice}, or declare the final markings in PNML"
        ),
        None => "give the net one source and one sink, and put every node on a path between them"
            .to_owned(),
    };
    let finding = finding.with_help(help);
    match check_extended(model) {
        Ok(()) => advise(
            finding,
            "it is an extended workflow net, so try `--notion extended`",
        ),
        Err(_) => Box::new(finding),
    }
}

/// The advice is part of the message, so that every kind of report carries it.
fn advise(mut finding: Finding, advice: &str) -> Box<Finding> {
    finding.message = format!("{}; {advice}", finding.message);
    Box::new(finding)
}

pub(super) fn as_warning(mut departure: Finding) -> Finding {
    departure.severity = Severity::Warning;
    departure.with_detail("it is checked between the markings that the file declares")
}

pub(super) fn empty_net() -> Finding {
    Finding::error(Kind::NotWorkflowNet, "the net has no place")
}

pub(super) fn element_of(origins: &Origins, node: NetNode) -> ElementId {
    match node {
        NetNode::Place(place) => origins[place].element,
        NetNode::Transition(step) => origins[step].element,
    }
}

struct Causes<'a> {
    model: &'a Model,
    clauses: Vec<String>,
    mentions: Vec<(ElementId, String)>,
}

impl<'a> Causes<'a> {
    fn new(model: &'a Model) -> Self {
        Self {
            model,
            clauses: Vec::new(),
            mentions: Vec::new(),
        }
    }

    /// Where the place is missing, a transition that lacks `side` is the likely reason.
    fn require_one(
        &mut self,
        places: &[PlaceId],
        role: &str,
        (direction, place): (&str, &str),
        side: fn(&joinwise_net::Transition) -> &[joinwise_net::WeightedPlace],
    ) {
        let net = &self.model.net;
        let note = format!("has no {direction} arc");
        if places.len() > 1 {
            let nodes = places.iter().copied().map(NetNode::Place);
            let count = wording::count(places.len() as u64, &format!("{role} place"));
            self.add(nodes, &note, |names| format!("it has {count} ({names})"));
        } else if places.is_empty() {
            let clause =
                format!("it has no {role} place, that is, no place without an {direction} arc");
            self.add_plain(&clause);
            let loose = net
                .transitions()
                .filter(|&step| side(&net[step]).is_empty());
            self.add(
                loose.map(NetNode::Transition),
                &format!("has no {place} place"),
                |names| format!("no {place} place is connected to {names}"),
            );
        }
    }

    fn require_paths(
        &mut self,
        nodes: impl Iterator<Item = NetNode> + Clone,
        (starts, start_role): (&[PlaceId], &str),
        (ends, end_role): (&[PlaceId], &str),
    ) {
        let net = &self.model.net;
        let article = |places: &[PlaceId]| if places.len() == 1 { "the" } else { "any" };
        if !starts.is_empty() {
            let reach = Reach::from(net, starts);
            let origin = format!("{} {start_role}", article(starts));
            let cut_off = nodes.clone().filter(|&node| !reach.contains(node));
            self.add(cut_off, &format!("no path from {origin}"), |names| {
                format!("no path leads from {origin} to {names}")
            });
        }
        if !ends.is_empty() {
            let reach = Reach::to(net, ends);
            let target = format!("{} {end_role}", article(ends));
            let cut_off = nodes.filter(|&node| !reach.contains(node));
            self.add(cut_off, &format!("no path to {target}"), |names| {
                format!("no path leads from {names} to {target}")
            });
        }
    }

    fn add_plain(&mut self, clause: &str) {
        self.clauses.push(clause.to_owned());
    }

    /// Adds nothing if there are no nodes.
    fn add(
        &mut self,
        nodes: impl Iterator<Item = NetNode>,
        note: &str,
        clause: impl FnOnce(String) -> String,
    ) {
        let mut seen = HashSet::new();
        let elements: Vec<ElementId> = nodes
            .map(|node| element_of(&self.model.origins, node))
            .filter(|&element| seen.insert(element))
            .collect();
        if elements.is_empty() {
            return;
        }
        let names = elements.iter().map(|&element| self.model.quote(element));
        self.clauses.push(clause(wording::list(names, "and")));
        let mentioned = elements.into_iter().take(MOST_MENTIONS);
        self.mentions
            .extend(mentioned.map(|element| (element, note.to_owned())));
    }

    fn conclude(self, kind_of_net: &str) -> Result<(), Box<Finding>> {
        if self.clauses.is_empty() {
            return Ok(());
        }
        let message = format!("the net is not {kind_of_net}: {}", self.clauses.join("; "));
        let mut finding = Finding::error(Kind::NotWorkflowNet, message);
        let mut seen = HashSet::new();
        for (element, note) in self.mentions {
            if seen.insert(element) {
                finding = finding.on(element, note);
            }
        }
        Err(Box::new(finding))
    }
}
