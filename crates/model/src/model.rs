//! A model that has been read and translated.

use std::sync::Arc;

use joinwise_net::{Goal, Marking, Method, Net, PlaceId, Tokens, TransitionId};

use crate::{
    Assumption, ElementId, Elements, Finding, FlowGraph, Interface, Jump, Notation, Origins, Probe,
    Source, wording,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notion {
    Classical,
    Weak,
    Relaxed,
    Easy,
    Generalised,
    Extended,
    Graph,
    Bpmn,
    Uml,
}

impl Notion {
    pub const ALL: [Self; 9] = [
        Self::Classical,
        Self::Weak,
        Self::Relaxed,
        Self::Easy,
        Self::Generalised,
        Self::Extended,
        Self::Graph,
        Self::Bpmn,
        Self::Uml,
    ];

    /// It speaks of the runs between the start and final markings of classical soundness.
    pub fn is_between_markings(self) -> bool {
        !matches!(self, Self::Extended | Self::Graph | Self::Bpmn | Self::Uml)
    }

    /// One run that goes wrong refutes it.
    pub fn is_about_every_run(self) -> bool {
        !matches!(self, Self::Relaxed | Self::Easy)
    }

    /// Whether a net's transition must be able to fire.
    pub fn demands(self, is_silent: bool) -> bool {
        match self {
            Self::Classical | Self::Relaxed => true,
            Self::Weak | Self::Easy | Self::Generalised => false,
            Self::Extended | Self::Graph | Self::Bpmn | Self::Uml => !is_silent,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Classical => "classical",
            Self::Weak => "weak",
            Self::Relaxed => "relaxed",
            Self::Easy => "easy",
            Self::Generalised => "generalised",
            Self::Extended => "extended",
            Self::Graph => "graph",
            Self::Bpmn => "bpmn",
            Self::Uml => "uml",
        }
    }
}

/// A verdict that a reader proved from the text alone: sound exactly when `faults` is empty.
#[derive(Clone, Debug)]
pub struct Settled {
    pub method: Method,
    pub faults: Vec<Finding>,
}

/// The loops of an XRL route that detach work in every round, so that its state space is infinite.
#[derive(Clone, Debug)]
pub struct Rounds {
    /// The step that starts a round of each loop, outer loops first. Wherever one is enabled, so is
    /// the exit of its loop. A run that fires none of them twice is a run of the route.
    pub repeats: Vec<TransitionId>,
    /// In the order of `repeats`.
    pub loops: Vec<Loop>,
    /// By place: the innermost loop to whose rounds it belongs.
    pub loop_of: Vec<Option<usize>>,
    /// Some path may wait for ever: at a wait with no timeout, or at a join that a `stop` left short.
    pub may_deadlock: bool,
    /// Some wait for an event can time out into a `stop`, a `terminate` or an awaited event.
    pub has_decisive_timeout: bool,
    /// Every run of the net is one of the route. If not, the net has the route's runs and more.
    pub is_exact: bool,
}

/// What the rounds of one loop, with all that they detach, may do.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// How many of the events that some wait names they can set.
    pub events: u32,
    /// A path in them may wait for ever.
    pub may_deadlock: bool,
    /// A round may stop or wait for ever, so that the loop neither goes on nor exits.
    pub may_not_complete: bool,
    /// The tokens of different rounds can meet at a join in this loop, or in one around it.
    pub mixes_rounds: bool,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub name: String,
    pub notation: &'static Notation,
    pub notion: Notion,
    pub source: Arc<Source>,
    pub elements: Elements,
    pub flow: FlowGraph,
    pub jumps: Vec<Jump>,
    /// A split that its conditions narrow, so that its connector does not tell what it can do.
    pub narrowed_split: Option<ElementId>,
    pub net: Net,
    pub origins: Origins,
    /// The error says why no notion of soundness applies; such a net can still be explored.
    ///
    /// A group of `must_fire` stands for the element that its transitions originate from, so no
    /// group is empty.
    pub goal: Result<Goal, Box<Finding>>,
    /// How many cases the goal starts, if that was asked for or a fault needs them.
    pub cases: Option<Tokens>,
    /// The tokens that a net's file stores, if it stores any.
    pub stored_marking: Option<Marking>,
    pub settled: Option<Settled>,
    /// Warnings and notes from reading.
    pub remarks: Vec<Finding>,
    pub assumptions: Vec<Assumption>,
    pub probes: Vec<Probe>,
    /// Steps that the net can do without, each with one that stands for it. If the net is sound without
    /// them, it is sound.
    pub spare_steps: Vec<(TransitionId, TransitionId)>,
    /// Only in a language whose files can refer to each other.
    pub interface: Option<Arc<Interface>>,
    /// Elements that can make the state space infinite, for the message of an `unknown`.
    pub sources_of_growth: Vec<ElementId>,
    pub rounds: Option<Rounds>,
    /// A token here ends the case at once. A plain net cannot empty its other places in one step,
    /// so it drains them one by one, which is the same for soundness but not for a formula.
    /// The draining steps are the net's last.
    pub halt: Option<PlaceId>,
}

impl Model {
    /// A model with no remarks yet.
    pub fn new(
        name: String,
        (notation, notion): (&'static Notation, Notion),
        source: &Arc<Source>,
        elements: Elements,
        (net, origins): (Net, Origins),
        goal: Result<Goal, Box<Finding>>,
    ) -> Self {
        Self {
            name,
            notation,
            notion,
            source: Arc::clone(source),
            flow: FlowGraph::of(&elements),
            jumps: Vec::new(),
            narrowed_split: None,
            elements,
            net,
            origins,
            goal,
            cases: None,
            stored_marking: None,
            settled: None,
            remarks: Vec::new(),
            assumptions: Vec::new(),
            probes: Vec::new(),
            spare_steps: Vec::new(),
            interface: None,
            sources_of_growth: Vec::new(),
            rounds: None,
            halt: None,
        }
    }

    /// Whether the net has runs that the model has not, so that a search of it proves no fault.
    pub fn mixes_rounds(&self) -> bool {
        self.rounds.as_ref().is_some_and(|rounds| !rounds.is_exact)
    }

    /// The same net with this many cases at once. `None` if a count overflows.
    pub fn with_cases(mut self, cases: Tokens) -> Option<Self> {
        if let Ok(goal) = &self.goal {
            let stored = self.stored_marking.as_ref().or(goal.starts.first())?;
            self.stored_marking = Some(goal.times(stored, cases)?);
            (self.goal, self.cases) = (Ok(goal.for_cases(cases)?), Some(cases));
        }
        Some(self)
    }

    /// The markings that witnesses start from: the goal's, or else the stored one.
    pub fn starts(&self) -> Vec<Marking> {
        match (&self.goal, &self.stored_marking) {
            (Ok(goal), _) => goal.starts.clone(),
            (Err(_), Some(stored)) => vec![stored.clone()],
            (Err(_), None) => vec![Marking::empty(self.net.place_count())],
        }
    }

    /// Makes the stored marking the start, as `explore` and `query` take it. The note says so where
    /// a net stores none.
    pub fn start_from_stored_marking(&mut self) -> Option<&'static str> {
        match (&mut self.goal, &self.stored_marking) {
            (Ok(goal), Some(stored)) => goal.starts = vec![stored.clone()],
            (Ok(_), None) if self.notation.is_net() => {
                return Some("the net stores no token, so it starts with one in its source");
            }
            _ => {}
        }
        None
    }

    /// "the parallel gateway 'Ship'", or "the wait_all on line 12".
    pub fn describe(&self, element: ElementId) -> String {
        wording::describe(&self.elements, &self.source, element)
    }

    /// "'Ship'", or as [`Model::describe`] where the element has no name.
    pub fn quote(&self, element: ElementId) -> String {
        wording::quote_element(&self.elements, &self.source, element)
    }
}
