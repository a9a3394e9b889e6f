//! A witness as a person reads it. The text, the page, the drawing and SARIF all tell it from here.

mod relevance;
mod words;

use joinwise_model::{ElementId, Finding, Model, Witness, wording};
use joinwise_net::TransitionId;

pub use words::Line;

/// Fewer steps that play no part are told like any other.
const LEAST_FOLDED: usize = 3;

/// A finding names its culprits first.
const SILENT_STEPS_TOLD: usize = 4;

pub struct Story {
    /// Which of the model's start markings it begins with.
    pub start: usize,
    pub run: Vec<Step>,
    /// Can be repeated for ever after `run`.
    pub cycle: Vec<Step>,
}

pub struct Step {
    pub text: String,
    pub element: ElementId,
    /// The step itself, and the unseen steps of the net around it.
    pub transitions: Vec<TransitionId>,
    /// It stands for several steps that the fault does not need, such as those of another pool.
    pub is_folded: bool,
}

impl Story {
    /// Every step in its own order.
    pub fn of(model: &Model, witness: &Witness) -> Self {
        Self::blaming(model, witness, &[])
    }

    /// Silent transitions among `blamed` are told too.
    fn blaming(model: &Model, witness: &Witness, blamed: &[ElementId]) -> Self {
        Self {
            start: witness.run.start,
            run: steps(model, &witness.run.steps, blamed),
            cycle: steps(model, &witness.cycle, blamed),
        }
    }

    /// A deadlock's run must let everything else come to rest. Those steps are folded into one.
    pub fn of_finding(model: &Model, finding: &Finding) -> Option<Self> {
        let witness = finding.witness.as_ref()?;
        let blamed: Vec<_> = finding.elements().take(SILENT_STEPS_TOLD).collect();
        let mut story = Self::blaming(model, witness, &blamed);
        if witness.cycle.is_empty() && finding.elements().next().is_some() {
            let sorted = relevance::sorted(model, &witness.run, finding.elements());
            let folded = folded(model, &sorted, &blamed);
            if folded.iter().any(|step| step.is_folded) {
                story.run = folded;
            }
        }
        Some(story)
    }
}

/// `run` says of each transition whether the fault needs it.
fn folded(model: &Model, run: &[(TransitionId, bool)], blamed: &[ElementId]) -> Vec<Step> {
    let (mut told, mut pending) = (Vec::new(), Vec::new());
    for stretch in run.chunk_by(|one, other| one.1 == other.1) {
        let transitions: Vec<_> = stretch.iter().map(|&(transition, _)| transition).collect();
        let visible = model.trace(&transitions);
        if stretch[0].1 || visible.len() < LEAST_FOLDED {
            pending.extend(transitions);
            continue;
        }
        told.extend(steps(model, &std::mem::take(&mut pending), blamed));
        let count = wording::count(visible.len() as u64, "step");
        told.push(Step {
            text: format!("({count} elsewhere)"),
            element: visible[0].element,
            transitions,
            is_folded: true,
        });
    }
    told.extend(steps(model, &pending, blamed));
    told
}

/// Tasks, events and decisions. Where there is none, the elements that pass the tokens on.
fn steps(model: &Model, transitions: &[TransitionId], blamed: &[ElementId]) -> Vec<Step> {
    let trace = model.trace(transitions).into_iter();
    let mut heads: Vec<_> = trace.map(|it| (it.position, it.element, it.text)).collect();
    for &element in blamed {
        if let Some(whereabouts) = model.silent_whereabouts(element) {
            let firings = (0..transitions.len())
                .filter(|&at| model.origins[transitions[at]].element == element);
            heads.extend(firings.map(|at| (at, element, format!("(silent, {whereabouts})"))));
        }
    }
    heads.sort_by_key(|head| head.0);
    heads.dedup_by_key(|head| head.0);
    if heads.is_empty() {
        let elements = transitions.iter().map(|&it| model.origins[it].element);
        let named = (elements.enumerate()).map(|(at, it)| (at, it, model.short_name(it)));
        heads.extend(named);
        heads.dedup_by_key(|&mut (_, element, _)| element);
    }
    let ends: Vec<usize> = heads.iter().skip(1).map(|head| head.0).collect();
    let mut start = 0;
    (heads.into_iter())
        .zip(ends.into_iter().chain([transitions.len()]))
        .map(|((_, element, text), end)| Step {
            text,
            element,
            transitions: transitions[std::mem::replace(&mut start, end)..end].to_vec(),
            is_folded: false,
        })
        .collect()
}
