//! The panel of one report: its cards, and the data from which the script plays their runs.

use askama::Template;
use joinwise_model::{ElementId, Model, PlaceRole, Report, Shape, Verdict, wording};
use serde_json::{Value, json};

use super::card::Card;
use crate::markup::plain;
use crate::phrases;
use crate::playback::{Playback, Recorder, Spot};
use crate::topic::{self, Topic, capitalized};

/// The JSON report lists them all.
const MOST_CARDS_PER_GROUP: usize = 200;

#[derive(Template)]
#[template(path = "panel.html")]
pub struct Sheet<'a> {
    pub report: &'a Report,
    /// One for each card.
    pub topics: Vec<Topic<'a>>,
    /// The card that the report opens with.
    pub first: Option<usize>,
    pub spots: Vec<Spot>,
    runs: Vec<Option<Playback>>,
    sections: Vec<Section>,
}

struct Section {
    heading: &'static str,
    cards: std::ops::Range<usize>,
    unlisted: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(report: &'a Report) -> Self {
        let (topics, sections) = listed(topic::topics(report));
        let mut recorder = report.model.as_deref().map(Recorder::new);
        let runs = (topics.iter()).map(|topic| recorder.as_mut()?.record(topic.story.as_ref()?));
        Self {
            report,
            runs: runs.collect(),
            spots: recorder.map_or(Vec::new(), |recorder| recorder.spots),
            first: topic::leading(&topics),
            topics,
            sections,
        }
    }

    pub fn panel(&self) -> String {
        let mut panel = self.to_string();
        panel.shrink_to_fit();
        panel
    }

    fn cards(&self, section: &Section) -> impl Iterator<Item = Card<'_>> {
        (section.cards.clone()).map(|number| Card::new(self.report, number, &self.topics[number]))
    }

    /// JSON with no `<` in it. `assets/report.js` declares its type.
    fn data(&self) -> String {
        let model = self.report.model.as_deref();
        let spots = (self.spots.iter()).filter_map(|it| Some(spot(model?, it)));
        let cards = self.topics.iter().zip(&self.runs).map(|(topic, run)| {
            let elements = Vec::from_iter(topic.elements().map(ElementId::index));
            json!({
                "title": capitalized(&topic.title),
                "tone": topic.tone.name(),
                "isRepair": topic.repair.is_some(),
                "elements": elements,
                "run": run,
            })
        });
        let [spots, cards]: [Value; 2] = [spots.collect(), cards.collect()];
        let data = json!({"first": self.first, "spots": spots, "cards": cards});
        data.to_string().replace('<', "\\u003c")
    }

    fn is_sound(&self) -> bool {
        self.report.verdict == Verdict::Sound && self.report.formulas.is_empty()
    }

    fn lack_of_repairs(&self) -> Option<String> {
        let found_none = self
            .report
            .explanation
            .as_ref()
            .is_some_and(|it| it.repairs.is_empty());
        (found_none && self.report.verdict == Verdict::Unsound)
            .then(|| capitalized(phrases::NO_REPAIR))
    }

    fn undecided(&self) -> Vec<String> {
        let open = self.report.explanation.iter().flat_map(|it| &it.undecided);
        open.map(|sentence| capitalized(sentence)).collect()
    }

    /// What was established, by name.
    fn facts(&self) -> Vec<(&'static str, String)> {
        let Report {
            model,
            properties,
            explanation,
            ..
        } = self.report;
        let mut answers = vec![
            ("Option to complete", properties.option_to_complete),
            ("Proper completion", properties.proper_completion),
            ("No dead tasks", properties.no_dead_transitions),
        ];
        if let Some(notions) = explanation.as_ref().and_then(|it| it.notions) {
            answers.extend([
                ("Classically sound", notions.classical),
                ("Weakly sound", notions.weak),
                ("Relaxed sound", notions.relaxed),
                ("Easy sound", notions.easy),
            ]);
        }
        if let Some(circuit) = explanation.as_ref().and_then(|it| it.short_circuit) {
            answers.extend([
                ("Short circuit live", circuit.live),
                ("Short circuit bounded", circuit.bounded),
            ]);
        }
        if let Some(graph) = explanation.as_ref().and_then(|it| it.graph.as_ref()) {
            answers.extend([
                ("Strongly correct", Some(graph.strongly_correct)),
                ("Weakly correct", Some(graph.weakly_correct)),
                ("Well-behaved", Some(graph.well_behaved)),
            ]);
        }
        let answers = answers
            .into_iter()
            .filter_map(|(name, holds)| Some((name, if holds? { "yes" } else { "no" }.to_owned())));
        let states = Some(self.report.states).filter(|&states| states > 0);
        let method = [
            model
                .as_ref()
                .map(|model| ("Notion", model.notion.name().to_owned())),
            self.report
                .method
                .map(|method| ("Method", method.name().to_owned())),
            states.map(|states| ("States", wording::grouped(states))),
        ];
        answers.chain(method.into_iter().flatten()).collect()
    }
}

/// The first topics of each group, and a section for each group that counts the rest.
fn listed(all: Vec<Topic<'_>>) -> (Vec<Topic<'_>>, Vec<Section>) {
    let (mut topics, mut sections) = (Vec::new(), Vec::<Section>::new());
    for topic in all {
        let (heading, next) = (topic.group.name(), topics.len());
        match sections.last_mut().filter(|last| last.heading == heading) {
            Some(full) if full.cards.len() == MOST_CARDS_PER_GROUP => {
                full.unlisted += 1;
                continue;
            }
            Some(section) => section.cards.end += 1,
            None => sections.push(Section {
                heading,
                cards: next..next + 1,
                unlisted: 0,
            }),
        }
        topics.push(topic);
    }
    (topics, sections)
}

fn spot(model: &Model, spot: &Spot) -> Value {
    let preposition = match spot.role {
        PlaceRole::Ready => "before",
        PlaceRole::Running => "in",
        PlaceRole::Finished => "after",
        _ if model.elements[spot.element].shape == Shape::Place => "in",
        _ => "on",
    };
    json!({
        "id": model.elements[spot.element].id,
        "words": plain(&format!("{preposition} {}", model.quote(spot.element))),
    })
}
