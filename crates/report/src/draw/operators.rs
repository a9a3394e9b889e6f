//! WoPeD's operators: one transition on the screen, and one in the net for each way through it.

use hashbrown::HashMap;
use joinwise_model::{Connector, ElementId, Model, Routing};

/// The elements of a net that have several transitions. A side on which those differ is a choice.
pub fn of(model: &Model) -> HashMap<ElementId, Routing> {
    let (mut firsts, mut operators) = (HashMap::new(), HashMap::new());
    for transition in model.net.transitions().filter(|_| model.notation.is_net()) {
        let element = model.origins[transition].element;
        let first = *firsts.entry(element).or_insert(transition);
        if first == transition {
            continue;
        }
        let routing = operators.entry(element).or_insert(Routing {
            join: Connector::And,
            split: Connector::And,
        });
        if model.net[first].inputs != model.net[transition].inputs {
            routing.join = Connector::Xor;
        }
        if model.net[first].outputs != model.net[transition].outputs {
            routing.split = Connector::Xor;
        }
    }
    operators
}
