//! What each place and transition of a net stands for in the user's model.

use std::ops::Index;

use joinwise_net::{PlaceId, TransitionId};

use crate::ElementId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlaceOrigin {
    /// Unique in the net. For a net that was read, the id in its file.
    pub id: String,
    pub element: ElementId,
    pub role: PlaceRole,
}

/// What a token in the place says about its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceRole {
    /// The element is this place, or a flow or node on which the token lies.
    Holds,
    /// Control has reached the element, which has not yet begun or fired.
    Ready,
    /// The element has begun and not ended.
    Running,
    /// The element is a branch that has completed, and waits at the join of its parent.
    Finished,
    /// The element is an event that has occurred, or a message flow with an unread message.
    Signalled,
    /// A flag, lock, counter or complement of the encoding, which a user never sees.
    Bookkeeping,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepOrigin {
    /// Unique in the net. For a net that was read, the id in its file.
    pub id: String,
    pub element: ElementId,
    pub role: StepRole,
}

/// What firing the transition does to its element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepRole {
    /// The element happens in one step: a net's transition, an event, a `stop`.
    Occurs,
    Begins,
    Ends,
    /// A gateway or block decides for these flows or children; none means that it skips or exits.
    Chooses(Vec<ElementId>),
    /// A gateway or block passes control on, with nothing to decide.
    Routes,
    /// A step of the encoding, or a net's silent transition.
    Silent,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origins {
    pub places: Vec<PlaceOrigin>,
    pub steps: Vec<StepOrigin>,
}

impl Index<PlaceId> for Origins {
    type Output = PlaceOrigin;

    fn index(&self, place: PlaceId) -> &PlaceOrigin {
        &self.places[place.index()]
    }
}

impl Index<TransitionId> for Origins {
    type Output = StepOrigin;

    fn index(&self, transition: TransitionId) -> &StepOrigin {
        &self.steps[transition.index()]
    }
}
