//! A run and a marking as the user sees them. Every report format goes through here, so they agree.

use std::collections::BTreeMap;

use joinwise_net::{Marking, PlaceId, Run, Tokens, TransitionId, replay};

use crate::{ElementId, Model, PlaceRole, Shape, StepRole, wording};

/// A step of a run that means something to a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceStep {
    /// Its index among all the run's steps.
    pub position: usize,
    pub element: ElementId,
    /// Such as `Check stock`, or `In stock? [no]` for a decision.
    pub text: String,
}

impl Model {
    /// Tasks, events and decisions, with silent and routing steps left out.
    pub fn trace(&self, steps: &[TransitionId]) -> Vec<TraceStep> {
        let visible = steps.iter().enumerate().filter_map(|(position, &step)| {
            let origin = &self.origins[step];
            let text = match &origin.role {
                StepRole::Occurs | StepRole::Begins => self.short_name(origin.element),
                StepRole::Chooses(chosen) => self.decision_text(origin.element, chosen),
                StepRole::Ends | StepRole::Routes | StepRole::Silent => return None,
            };
            Some(TraceStep {
                position,
                element: origin.element,
                text,
            })
        });
        visible.collect()
    }

    /// For a net, every transition fired. Otherwise each element that begins, occurs or routes, as
    /// far as the file gives it an id.
    pub fn trace_ids(&self, steps: &[TransitionId]) -> Vec<&str> {
        let origins = steps.iter().map(|&step| &self.origins[step]);
        if self.notation.is_net() {
            return origins.map(|origin| origin.id.as_str()).collect();
        }
        origins
            .filter(|origin| !matches!(origin.role, StepRole::Ends | StepRole::Silent))
            .map(|origin| &self.elements[origin.element])
            .filter(|element| !element.is_anonymous)
            .map(|element| element.id.as_str())
            .collect()
    }

    /// The element on which a token in `place` is shown, unless the place is bookkeeping.
    pub fn token_site(&self, place: PlaceId) -> Option<ElementId> {
        let origin = &self.origins[place];
        (origin.role != PlaceRole::Bookkeeping).then_some(origin.element)
    }

    /// The tokens on each element, in the order of the table.
    pub fn tokens(&self, marking: &Marking) -> Vec<(ElementId, Tokens)> {
        let mut tokens = BTreeMap::<ElementId, Tokens>::new();
        for (place, count) in marking.marked() {
            if let Some(element) = self.token_site(place) {
                let sum = tokens.entry(element).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        tokens.into_iter().collect()
    }

    /// `None` if the run is not one of this model's.
    pub fn marking_after(&self, run: &Run) -> Option<Marking> {
        replay::steps(&self.net, self.starts().get(run.start)?, &run.steps).ok()
    }

    /// The label or id on one line and without quotes, or "wait_all (line 12)".
    pub fn short_name(&self, id: ElementId) -> String {
        let element = &self.elements[id];
        let is_drawn = self.notation.has_generated_ids;
        if element.label.is_none() && (element.is_anonymous || (is_drawn && element.is_nameless()))
        {
            let line = self.source.line_number(element.head.start);
            format!("{} (line {line})", element.noun)
        } else {
            wording::one_line(element.name())
        }
    }

    /// A chosen flow goes by its label, or else by where it leads.
    pub fn branch_name(&self, chosen: ElementId) -> String {
        let element = &self.elements[chosen];
        match &element.shape {
            Shape::Link(link) if element.name() == element.id => {
                format!("to {}", self.short_name(link.to))
            }
            _ => self.short_name(chosen),
        }
    }

    fn decision_text(&self, decider: ElementId, chosen: &[ElementId]) -> String {
        let branches = match chosen {
            [] => "skip".to_owned(),
            _ => wording::list(chosen.iter().map(|&branch| self.branch_name(branch)), "and"),
        };
        format!("{} [{branches}]", self.short_name(decider))
    }
}
