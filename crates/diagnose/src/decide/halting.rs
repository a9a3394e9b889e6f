//! The net of an XRL route with `terminate`, as the ladder likes it.
//!
//! The route's own net is plain, so it drains its places one by one, and every order of that is
//! another state. Here a `terminate` empties them all in one step. No fault lies behind that step, so
//! a witness is a run of the route's own net as well.

use joinwise_net::Net;
use joinwise_net::effort::diagnose::HALTING_RESET_ARCS;

use super::{Decided, Question};

pub(super) fn decide(question: Question) -> Option<Decided> {
    let net = at_once(question, &question.model.net)?;
    Some(question.on(&net))
}

/// `net` is the model's, or one that was unrolled from it. The transitions keep their ids.
pub(super) fn at_once(question: Question, net: &Net) -> Option<Net> {
    let halt = question.shortcut(question.model.halt)?;
    let drains = net.consumers(halt).len();
    let halting = net
        .producers(halt)
        .iter()
        .filter(|&&step| net[step].takes(halt) == 0);
    (halting.clone().count() * net.place_count() <= HALTING_RESET_ARCS).then(|| {
        let mut builder = net.to_builder();
        builder.truncate(net.transition_count() - drains);
        halting.for_each(|&step| builder[step].resets.extend(net.places()));
        builder.build()
    })
}
