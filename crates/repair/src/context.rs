//! What stays the same through a search: how an edited text is read, and how it is proved sound.

use std::sync::{Arc, OnceLock};

use joinwise_diagnose::{Decided, Strategy, decide, structure};
use joinwise_formats::edit::Editor;
use joinwise_formats::{Language, ReadOptions, read_source};
use joinwise_model::{Kind, Model, Shape, Source};
use joinwise_net::effort::repair::{LEAST_READINGS, ON_A_NET, ON_A_TEXT, STATES_PER_PROOF};

use super::operation::Operation;

pub(super) struct Context {
    original: Arc<Model>,
    /// With the language fixed to that of the original.
    pub options: ReadOptions,
    /// Which of its file's models is being repaired. Finding out takes a reading.
    position: OnceLock<usize>,
    /// Any second token in a place is taken for a fault.
    pub all_safe: bool,
    /// For the whole search.
    pub effort: u64,
}

impl Context {
    /// `options` are those that `model` was read with.
    pub fn of(model: &Arc<Model>, options: &ReadOptions) -> Self {
        let options = ReadOptions {
            language: Language::of(model),
            ..options.clone()
        };
        let least = LEAST_READINGS * reading_effort(model);
        let effort = match model.notation.is_net() {
            true => ON_A_NET,
            // Slips are found in few readings. What takes many more is rarely what was meant.
            false => (10 * least).clamp(ON_A_TEXT / 16, ON_A_TEXT),
        };
        Self {
            original: Arc::clone(model),
            position: OnceLock::new(),
            all_safe: structure::must_be_safe(model),
            effort: effort.max(least),
            options,
        }
    }

    pub fn apply(&self, model: &Model, operation: &Operation) -> Option<Model> {
        self.read(Editor::new(model, &self.options.budget)?.apply(&operation.changes(model))?)
    }

    /// The model in an edited text, unless it is less of a workflow than the original.
    pub fn read(&self, text: String) -> Option<Model> {
        let original = &*self.original;
        let source = Arc::new(Source::new(&original.source.name, text));
        let mut models = read_source(&source, &self.options).into_iter();
        let position = match models.len() {
            1 => 0,
            _ => *self
                .position
                .get_or_init(|| position_in_file(original, &self.options)),
        };
        let edited = models.nth(position)?.ok()?;
        let is_workflow_net =
            |model: &Model| (model.remarks.iter()).all(|it| it.kind != Kind::NotWorkflowNet);
        let is_as_good = edited.goal.is_ok()
            && edited.notion == original.notion
            && task_count(&edited) == task_count(original)
            && (is_workflow_net(&edited) || !is_workflow_net(original));
        is_as_good.then_some(edited)
    }

    /// The decision of `check`, with a cap on its states.
    pub fn decide(&self, model: &Model, effort: &mut u64) -> Option<Decided> {
        let per_state = 8 + model.net.transition_count() as u64 / 8;
        let states = (self.effort / 4 / per_state).min(STATES_PER_PROOF);
        let budget = self.options.budget.capped(states);
        let decided = decide(model, model.goal.as_ref().ok()?, Strategy::Ladder, &budget);
        *effort += 2 * reading_effort(model) + decided.states.min(states) * per_state;
        Some(decided)
    }
}

fn position_in_file(model: &Model, options: &ReadOptions) -> usize {
    let first_span = |model: &Model| model.elements.iter().next().map(|(_, it)| it.span);
    let is_same =
        |other: &Model| other.name == model.name && first_span(other) == first_span(model);
    let mut models = read_source(&model.source, options).into_iter();
    (models.position(|other| other.as_ref().is_ok_and(is_same))).unwrap_or(0)
}

fn task_count(model: &Model) -> usize {
    let shapes = model.elements.iter().map(|(_, element)| &element.shape);
    let tasks = shapes.filter(|shape| matches!(shape, Shape::Task | Shape::Transition { .. }));
    tasks.count()
}

/// In the unit of all effort, which is one step of a simulated run.
pub(super) fn reading_effort(model: &Model) -> u64 {
    let net = &model.net;
    let special_arcs = |step| net[step].inhibitors.len() + net[step].resets.len();
    let special_arcs: usize = net.transitions().map(special_arcs).sum();
    let nodes = net.place_count() + net.transition_count();
    (200 + model.source.text.len() / 4 + 30 * nodes + 4 * special_arcs) as u64
}
