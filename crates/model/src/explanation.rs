//! What `explain` adds to a report.

use std::sync::Arc;

use joinwise_net::{PlaceId, TransitionId};

use crate::{ElementId, Kind, Model};

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The likeliest first. Each was applied, and the edited model checked to be sound.
    pub repairs: Vec<Repair>,
    pub structure: Option<Structure>,
    pub notions: Option<Notions>,
    pub short_circuit: Option<ShortCircuit>,
    pub graph: Option<GraphDiagnosis>,
    /// What a limit cut short, or what does not apply to this model.
    pub undecided: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Repair {
    /// An instruction in the model's own names.
    pub description: String,
    pub edits: Vec<Edit>,
    /// The elements of the original that the edits name.
    pub elements: Vec<ElementId>,
    /// The whole source text after the edits.
    pub repaired_text: String,
    /// As it was read back from that text.
    pub model: Arc<Model>,
    /// For each element of `model`, the one of the original that it is, unless an edit adds it.
    pub originals: Vec<Option<ElementId>>,
}

/// One change. No other edit of its repair takes it back, and the repair needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// Its part of the repair's description.
    pub instruction: String,
    /// Such as `change_kind` or `add_arc`.
    pub action: &'static str,
    /// Named arguments, with the ids of the user's file.
    pub arguments: Vec<(&'static str, String)>,
    /// The index of the finding that it is for.
    pub fault: usize,
    /// Elements of the original that go. A link that moves goes, and another is added.
    pub removed: Vec<ElementId>,
    /// Elements of the repaired model.
    pub added: Vec<ElementId>,
    /// An element that gets another kind, name, weight or position: in the original, and repaired.
    pub changed: Vec<(ElementId, ElementId)>,
}

/// Which notions of soundness a net meets; `None` is undecided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notions {
    pub classical: Option<bool>,
    pub weak: Option<bool>,
    pub relaxed: Option<bool>,
    pub easy: Option<bool>,
}

impl Notions {
    pub fn named(self) -> [(&'static str, Option<bool>); 4] {
        [
            ("classical", self.classical),
            ("weak", self.weak),
            ("relaxed", self.relaxed),
            ("easy", self.easy),
        ]
    }
}

/// The net with a step from its end back to its start; `None` is undecided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortCircuit {
    pub live: Option<bool>,
    pub bounded: Option<bool>,
}

impl ShortCircuit {
    pub fn named(self) -> [(&'static str, Option<bool>); 2] {
        [("live", self.live), ("bounded", self.bounded)]
    }
}

/// How often to fire some transitions so that the marking of the short-circuited net stays as it was.
#[derive(Clone, Debug)]
pub struct TransitionInvariant {
    pub firings: Vec<(TransitionId, u64)>,
    /// How often the short circuit fires: 0 for a loop.
    pub cases: u64,
}

/// Woflan's structural diagnosis of a net. Each list holds what was proved within the effort allowed.
#[derive(Clone, Debug, Default)]
pub struct Structure {
    /// There is no handle of either kind; `None` is undecided.
    pub is_well_structured: Option<bool>,
    /// Every place lies in an S-component; `None` is undecided.
    pub is_s_coverable: Option<bool>,
    pub non_free_choice_clusters: Vec<Vec<ElementId>>,
    /// A choice at a place whose branches meet at a transition.
    pub place_transition_handles: Vec<(ElementId, ElementId)>,
    /// A split at a transition whose branches meet at a place.
    pub transition_place_handles: Vec<(ElementId, ElementId)>,
    /// The places of each S-component that was found.
    pub s_components: Vec<Vec<ElementId>>,
    pub places_outside_s_components: Vec<ElementId>,
    pub places_outside_invariants: Vec<ElementId>,
    /// It is proved that there are none such.
    pub is_conservative: bool,
    /// Minimal ones, each with the weights of its places.
    pub place_invariants: Vec<Vec<(PlaceId, u64)>>,
    pub transition_invariants: Vec<TransitionInvariant>,
    pub unbounded_places: Vec<ElementId>,
    pub non_live_transitions: Vec<ElementId>,
}

/// The diagnosis of a loop-free graph by its instances.
#[derive(Clone, Debug, Default)]
pub struct GraphDiagnosis {
    pub strongly_correct: bool,
    pub weakly_correct: bool,
    pub well_behaved: bool,
    pub nesting: Nesting,
    /// The active edges of an instance with no faulty join.
    pub correct_instance: Option<Vec<(ElementId, ElementId)>>,
    /// Root causes first.
    pub joins: Vec<FaultyJoin>,
    /// The joins that are left waiting in some instance that still reaches the end.
    pub inactive_joins: Vec<ElementId>,
    pub pairs: Vec<CorrespondingPair>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nesting {
    /// Splits and joins pair off like parentheses.
    #[default]
    Nested,
    NonNested,
    /// Two branches of one split meet for the first time at two joins, side by side.
    Overlapping,
}

impl Nesting {
    pub fn name(self) -> &'static str {
        match self {
            Self::Nested => "nested",
            Self::NonNested => "non-nested",
            Self::Overlapping => "overlapping",
        }
    }
}

#[derive(Clone, Debug)]
pub struct FaultyJoin {
    pub join: ElementId,
    /// A deadlock or a lack of synchronization.
    pub fault: Kind,
    pub is_root_cause: bool,
    /// The active edges of an instance that shows it.
    pub instance: Vec<(ElementId, ElementId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CorrespondingPair {
    pub split: ElementId,
    pub join: ElementId,
    pub is_strong: bool,
    pub is_proper: bool,
}
