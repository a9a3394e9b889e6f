//! The short-circuited net: a model's net with a transition from its end back to its start.
//!
//! A workflow net is sound exactly when this net is live and bounded (Van der Aalst, "Verification
//! of Workflow Nets"), which is how tools that know no soundness can check it.

use joinwise_model::{
    ArcKind, Element, Finding, Kind, Link, LinkStyle, Model, Notion, Shape, Span, StepOrigin,
    StepRole,
};
use joinwise_net::{Completion, Marking, Transition};

use super::ExportError;
use super::names::Ids;
use crate::workflow;

/// The result runs for ever, so it has a stored marking and no goal.
pub fn short_circuited(model: &Model) -> Result<Model, ExportError> {
    let (start, finals) = ends(model).map_err(|reason| ExportError::NoCircuit { reason })?;
    let (mut net, mut origins) = (model.net.to_builder(), model.origins.clone());
    let (mut elements, mut ids) = (model.elements.clone(), Ids::new(model, |_| true));
    for end in finals {
        let id = ids.fresh("short_circuit".to_owned());
        let shape = Shape::Transition { is_silent: false };
        let element = elements.push(Element::new(&id, "transition", shape, Span::default()));
        let inputs = end
            .marked()
            .map(|(place, weight)| (origins[place].element, element, weight));
        let outputs = start
            .marked()
            .map(|(place, weight)| (element, origins[place].element, weight));
        for (from, to, weight) in inputs.chain(outputs) {
            let style = LinkStyle::Arc {
                kind: ArcKind::Normal,
                weight,
            };
            let shape = Shape::Link(Link { from, to, style });
            let arc = elements.push(Element::new("", "arc", shape, Span::default()));
            elements[arc].is_anonymous = true;
        }
        origins.steps.push(StepOrigin {
            id,
            element,
            role: StepRole::Occurs,
        });
        net.transition(Transition {
            inputs: end.marked().collect(),
            outputs: start.marked().collect(),
            ..Transition::default()
        });
    }
    let endless = Finding::error(Kind::NotWorkflowNet, "a short-circuited net has no end");
    let (kind, net) = ((model.notation, Notion::Classical), (net.build(), origins));
    Ok(Model {
        stored_marking: Some(start.clone()),
        ..Model::new(
            model.name.clone(),
            kind,
            &model.source,
            elements,
            net,
            Err(Box::new(endless)),
        )
    })
}

fn ends(model: &Model) -> Result<(&Marking, Vec<Marking>), String> {
    let goal = model
        .goal
        .as_ref()
        .map_err(|finding| finding.message.clone())?;
    let [start] = &goal.starts[..] else {
        return Err("a case can start in several ways".to_owned());
    };
    let finals = match (&goal.completion, workflow::sinks(&model.net).as_slice()) {
        (Completion::Exactly(finals), _) => finals.clone(),
        (Completion::Resting { places, .. }, &[sink]) if places.ones().eq([sink.index()]) => {
            vec![Marking::with(model.net.place_count(), [(sink, 1)])]
        }
        _ => return Err("a case does not end in one marking with a token to take".to_owned()),
    };
    Ok((start, finals))
}
