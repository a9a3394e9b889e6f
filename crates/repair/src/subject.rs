//! A model under repair: where its simulated runs go wrong, and the means to try an edit on it.

use joinwise_diagnose::structure;
use joinwise_formats::edit::Editor;
use joinwise_model::{ElementId, Model, Side};
use joinwise_net::PlaceId;
use joinwise_net::effort::repair::{FAULTS_AIMED_AT, SUSPECTS};

use super::chain::Chain;
use super::chart::Chart;
use super::context::{Context, reading_effort};
use super::operation::Operation;
use super::patch::Patcher;
use super::simulation::{Baseline, Scenario, Score, Simulator, Symptom};
use super::{rules, wiring};

pub(super) struct Subject<'a> {
    pub model: &'a Model,
    pub patcher: Patcher<'a>,
    pub chain: &'a Chain,
    /// Only a flow chart has one.
    pub chart: Option<Chart<'a>>,
    pub simulator: Simulator<'a>,
    pub baseline: Baseline,
    /// The places at which the runs first go wrong.
    pub symptoms: Vec<(Symptom, PlaceId)>,
    /// The places at which they go wrong at all.
    pub troubled: Vec<PlaceId>,
    /// The elements to start from.
    pub sites: Vec<ElementId>,
    pub has_weights: bool,
    pub reading_effort: u64,
    pub context: &'a Context,
    editor: Editor<'a>,
    distances: Vec<u32>,
    nearest: Vec<ElementId>,
}

impl<'a> Subject<'a> {
    /// `blamed` are the elements that the findings point at.
    pub fn of(
        chain: &'a Chain,
        context: &'a Context,
        known: &[Scenario],
        blamed: &[ElementId],
        effort: &mut u64,
    ) -> Option<Self> {
        let model = &*chain.last().model;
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
            chain,
            chart: Chart::of(model),
            reading_effort: reading_effort(model),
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

    pub fn distance_of(&self, operation: &Operation) -> u32 {
        let main = operation.elements().into_iter().take(2);
        main.map(|element| self.distance(element))
            .max()
            .unwrap_or(0)
    }

    /// Every element, those nearest to the sites first.
    pub fn nearest(&self) -> impl Iterator<Item = ElementId> + Clone + '_ {
        self.nearest.iter().copied()
    }

    /// Whether the operation may be offered at all, whatever comes of it.
    pub fn permits(&self, operation: &Operation) -> bool {
        !self.chain.is_revised_by(operation)
            && (self.chart.as_ref()).is_none_or(|chart| rules::permit(chart, operation))
    }

    /// How the edited model fares, unless it is invalid or has more than `most_faults`. The model
    /// comes too where it had to be read.
    pub fn score(
        &self,
        operation: &Operation,
        scenarios: &[Scenario],
        most_faults: u32,
        effort: &mut u64,
    ) -> Option<(Score, Option<Model>)> {
        let changes = operation.changes(self.model);
        if wiring::leaves_loose_end(self.model, &changes) {
            return None;
        }
        if let Some(patch) = self.patcher.patch(&changes) {
            let score = Score::of((&self.simulator, &patch), scenarios, most_faults, effort)?;
            return Some((score, None));
        }
        let edited = self.edited(operation, effort)?;
        let simulator = Simulator::new(&edited, self.context.all_safe)?;
        let score = Score::of((&simulator, &[]), scenarios, most_faults, effort)?;
        Some((score, Some(edited)))
    }

    pub fn edited(&self, operation: &Operation, effort: &mut u64) -> Option<Model> {
        let text = self.editor.apply(&operation.changes(self.model))?;
        *effort += self.reading_effort;
        self.context.read(text)
    }
}

pub(super) fn first_distinct<T: PartialEq>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if distinct.len() < most && !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
