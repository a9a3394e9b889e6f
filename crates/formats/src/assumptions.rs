//! Gathers a translation's assumptions, each with all the elements that it is made for.

use joinwise_model::{Assumption, ElementId};

#[derive(Default)]
pub(crate) struct List(Vec<Assumption>);

impl List {
    /// There are only as many assumptions as there are messages in the calling reader.
    pub fn add(&mut self, message: &str, element: ElementId) {
        match self.0.iter_mut().find(|known| known.message == message) {
            Some(known) => known.elements.push(element),
            None => self.0.push(Assumption {
                message: message.to_owned(),
                elements: vec![element],
            }),
        }
    }

    pub fn finish(mut self) -> Vec<Assumption> {
        for assumption in &mut self.0 {
            assumption.elements.sort_unstable();
            assumption.elements.dedup();
        }
        self.0
    }
}
