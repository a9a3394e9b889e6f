//! Builds a net in which every node has an origin.

use hashbrown::HashMap;
use joinwise_net::{Net, NetBuilder, PlaceId, Transition, TransitionId};

use crate::{ElementId, Origins, PlaceOrigin, PlaceRole, StepOrigin, StepRole};

/// For languages that are translated. A name that is already taken gets a numeric suffix.
#[derive(Debug, Default)]
pub struct Translation {
    pub net: NetBuilder,
    pub origins: Origins,
    last_suffix: HashMap<String, u32>,
}

impl Translation {
    pub fn place(&mut self, name: String, element: ElementId, role: PlaceRole) -> PlaceId {
        let id = self.unique(name);
        self.origins.places.push(PlaceOrigin { id, element, role });
        self.net.place()
    }

    pub fn step(
        &mut self,
        name: String,
        element: ElementId,
        role: StepRole,
        arcs: Transition,
    ) -> TransitionId {
        let id = self.unique(name);
        self.origins.steps.push(StepOrigin { id, element, role });
        self.net.transition(arcs)
    }

    pub fn finish(self) -> (Net, Origins) {
        (self.net.build(), self.origins)
    }

    fn unique(&mut self, name: String) -> String {
        match self.last_suffix.get_mut(&name) {
            Some(suffix) => {
                *suffix += 1;
                let numbered = format!("{name}_{suffix}");
                self.unique(numbered)
            }
            None => {
                self.last_suffix.insert(name.clone(), 1);
                name
            }
        }
    }
}
