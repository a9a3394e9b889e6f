//! A model under repair, with what its simulated runs showed and the means to try an edit on it.

use std::sync::Arc;

use joinwise_formats::edit::{Editor, Side};
use joinwise_formats::{ReadOptions, read_source};
use joinwise_model::{ElementId, Model, Shape, Source};
use joinwise_net::PlaceId;
use joinwise_net::effort::repair::{FAULTS_AIMED_AT, SUSPECTS};

use super::operation::Operation;
use super::patch::Patcher;
use super::simulation::{Baseline, Scenario, Score, Simulator, Symptom};
use super::wiring;
use joinwise_diagnose::structure;

/// What stays the same through a search.
pub(super) struct Context {
    /// With the language and the notion fixed to those of the original.
    pub options: ReadOptions,
    /// Which of its file's models is being repaired.
    pub position: usize,
    /// Any second token in a place is taken for a fault.
    pub all_safe: bool,
}

pub(super) struct Subject<'a> {
    pub model: &'a Model,
    pub patcher: Patcher<'a>,
    pub editor: Editor<'a>,
    pub simulator: Simulator<'a>,
    pub baseline: Baseline,
    /// The places at which the runs first go wrong.
    pub symptoms: Vec<(Symptom, PlaceId)>,
    /// The places at which they go wrong at all.
    pub troubled: Vec<PlaceId>,
    /// The elements to start from.
    pub sites: Vec<ElementId>,
    pub has_weights: bool,
    context: &'a Context,
    distances: Vec<u32>,
    nearest: Vec<ElementId>,
}

impl<'a> Subject<'a> {
    /// `blamed` are the elements that the findings, or the last proof, point at.
    pub fn of(
        model: &'a Model,
        context: &'a Context,
        known: &[Scenario],
        blamed: &[ElementId],
        effort: &mut u64,
    ) -> Option<Self> {
        let simulator = Simulator::new(model, context.all_safe)?;
        let baseline = Baseline::of(&simulator, known, effort);
        let mut faults = baseline.first_faults(&simulator);
        faults.truncate(FAULTS_AIMED_AT);
        let symptoms = first_distinct(faults.into_iter().flatten(), SUSPECTS);
        let deviations = baseline.traces.iter().flat_map(|trace| &trace.deviations);
        let troubled = deviations
            .filter(|deviation| deviation.symptom != Symptom::Waiting)
            .map(|deviation| deviation.place);
        let troubled = first_distinct(troubled, SUSPECTS / 2);
        let site = |&(symptom, place): &(Symptom, PlaceId)| {
            let side = if symptom == Symptom::Surplus {
                Side::Split
            } else {
                Side::Join
            };
            Some(model.end(model.token_site(place)?, side))
        };
        let first_unfired = baseline
            .unfired
            .iter()
            .min_by_key(|&&step| simulator.rank(step));
        let unfired = first_unfired
            .filter(|_| symptoms.is_empty())
            .map(|&step| model.origins[step].element);
        let sites = blamed
            .iter()
            .copied()
            .chain(symptoms.iter().filter_map(site))
            .chain(unfired);
        let sites = first_distinct(sites, SUSPECTS);
        let distances = wiring::distances(model, &sites);
        let mut nearest: Vec<ElementId> = model.elements.iter().map(|(id, _)| id).collect();
        nearest.sort_by_key(|element| distances[element.index()]);
        *effort += reading_effort(model)
            + (symptoms.len() * baseline.traces.len() * model.net.transition_count()) as u64 / 8;
        Some(Self {
            model,
            patcher: Patcher::of(model),
            editor: Editor::new(model, &context.options.budget)?,
            simulator,
            baseline,
            symptoms,
            troubled,
            sites,
            has_weights: structure::has_weights(&model.net),
            context,
            distances,
            nearest,
        })
    }

    pub fn distance(&self, element: ElementId) -> u32 {
        self.distances[element.index()]
    }

    /// Every element, those nearest to the sites first.
    pub fn nearest(&self) -> impl Iterator<Item = ElementId> + Clone + '_ {
        self.nearest.iter().copied()
    }

    /// How the edited model fares, unless it is invalid or has more than `most_faults`.
    pub fn score(
        &self,
        operation: &Operation,
        scenarios: &[Scenario],
        most_faults: u32,
        effort: &mut u64,
    ) -> Option<Score> {
        *effort += 16;
        let changes = operation.changes(self.model);
        if wiring::leaves_loose_end(self.model, &changes) {
            return None;
        }
        if let Some(patch) = self.patcher.patch(&changes) {
            return Score::of((&self.simulator, &patch), scenarios, most_faults, effort);
        }
        let edited = self.edited(operation, effort)?;
        let simulator = Simulator::new(&edited, self.context.all_safe)?;
        Score::of((&simulator, &[]), scenarios, most_faults, effort)
    }

    /// The model that is read from the edited text.
    pub fn edited(&self, operation: &Operation, effort: &mut u64) -> Option<Model> {
        let text = self.editor.apply(&operation.changes(self.model))?;
        *effort += reading_effort(self.model);
        let source = Arc::new(Source::new(&self.model.source.name, text));
        let edited = read_source(&source, &self.context.options)
            .into_iter()
            .nth(self.context.position)?
            .ok()?;
        let is_same_kind = edited.goal.is_ok() && edited.notion == self.model.notion;
        (is_same_kind && task_count(&edited) == task_count(self.model)).then_some(edited)
    }
}

fn task_count(model: &Model) -> usize {
    let is_task = |shape: &Shape| matches!(shape, Shape::Task | Shape::Transition { .. });
    model
        .elements
        .iter()
        .filter(|(_, element)| is_task(&element.shape))
        .count()
}

/// In the unit of all effort, which is one step of a simulated run.
pub(super) fn reading_effort(model: &Model) -> u64 {
    let net = &model.net;
    let special_arcs = |step| net[step].inhibitors.len() + net[step].resets.len();
    let special_arcs: usize = net.transitions().map(special_arcs).sum();
    let nodes = net.place_count() + net.transition_count();
    (200 + model.source.text.len() / 4 + 30 * nodes + 4 * special_arcs) as u64
}

fn first_distinct<T: PartialEq>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if distinct.len() < most && !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
