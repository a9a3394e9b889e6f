//! One report as the page shows it.

use std::path::Path;

use joinwise_model::{Model, PlaceRole, Report, Shape, Verdict, wording};
use serde_json::{Value, json};

use super::card::Card;
use crate::draw::paint::Number;
use crate::draw::{Drawing, Scene};
use crate::markup::plain;
use crate::playback::{Recorder, Spot};
use crate::topic::{self, Group, Topic, capitalized};

/// The JSON report lists them all.
const MOST_CARDS_PER_GROUP: usize = 200;

pub struct Sheet<'a> {
    pub report: &'a Report,
    pub picture: Option<Picture>,
    pub sections: Vec<Section<'a>>,
    /// What the script needs, as JSON with no `<` in it.
    pub data: String,
    /// The first fault, for the index.
    pub summary: Option<(String, &'a str)>,
}

pub struct Picture {
    pub view_box: String,
    pub figures: String,
    pub labels: String,
    pub notice: Option<String>,
}

pub struct Section<'a> {
    pub heading: &'static str,
    /// Each with its number among all the sheet's cards.
    pub cards: Vec<(usize, Card<'a>)>,
    pub unlisted: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(report: &'a Report, allowance: usize) -> Self {
        let mut sections: Vec<Section> = Vec::new();
        let topics = listed(topic::topics(report), &mut sections);
        let model = report.model.as_deref();
        let drawing = (model.filter(|_| allowance > 0))
            .map(|model| Drawing::of(model, &topic::focus(model, &topics), allowance));
        let nothing = Scene::default();
        let scene = drawing.as_ref().map_or(&nothing, |drawing| &drawing.scene);
        let data = data(model, scene, &topics)
            .to_string()
            .replace('<', "\\u003c");
        let first = topic::leading(&topics).map(|index| &topics[index]);
        let first = first.or(topics
            .first()
            .filter(|topic| topic.group == Group::Findings));
        let summary = first.map(|topic| (capitalized(&topic.title), topic.message));
        for (number, topic) in topics.into_iter().enumerate() {
            let highlights = (drawing.as_ref()).map_or(String::new(), |drawing| {
                drawing.highlights(topic.elements())
            });
            if let Some(section) = sections
                .iter_mut()
                .find(|it| it.heading == topic.group.name())
            {
                section
                    .cards
                    .push((number, Card::new(report, topic, highlights)));
            }
        }
        Self {
            report,
            picture: drawing.as_ref().map(Picture::new),
            sections,
            data,
            summary,
        }
    }

    pub fn verdict(&self) -> &'static str {
        verdict_word(self.report)
    }

    /// The model's name, where the file's does not already give it.
    pub fn name(&self) -> Option<String> {
        let name = wording::one_line(&self.report.model.as_ref()?.name);
        let stem = Path::new(&self.report.file).file_stem().unwrap_or_default();
        (!name.is_empty() && !stem.eq_ignore_ascii_case(&name)).then_some(name)
    }

    pub fn is_sound(&self) -> bool {
        self.verdict() == Verdict::Sound.name()
    }

    pub fn lacks_repair(&self) -> bool {
        let found_none = self
            .report
            .explanation
            .as_ref()
            .is_some_and(|it| it.repairs.is_empty());
        found_none && self.report.verdict == Verdict::Unsound
    }

    pub fn undecided(&self) -> Vec<String> {
        let open = self.report.explanation.iter().flat_map(|it| &it.undecided);
        open.map(|sentence| capitalized(sentence)).collect()
    }

    /// What was established, by name.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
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

impl Picture {
    fn new(drawing: &Drawing) -> Self {
        Self {
            view_box: drawing.bounds().to_string(),
            figures: drawing.figures(|_| false).to_string(),
            labels: drawing.labels().to_string(),
            notice: drawing.excerpt_notice(),
        }
    }
}

/// A query is answered in its own words.
pub fn verdict_word(report: &Report) -> &'static str {
    match report.verdict {
        Verdict::Sound if !report.formulas.is_empty() => "holds",
        Verdict::Unsound if !report.formulas.is_empty() => "fails",
        verdict => verdict.name(),
    }
}

/// The first topics of each group. Adds an empty section for each group, which counts the rest.
fn listed<'a>(mut topics: Vec<Topic<'a>>, sections: &mut Vec<Section<'a>>) -> Vec<Topic<'a>> {
    let mut is_listed = Vec::new();
    for group in topics.chunk_by(|one, other| one.group == other.group) {
        is_listed.extend((0..group.len()).map(|index| index < MOST_CARDS_PER_GROUP));
        sections.push(Section {
            heading: group[0].group.name(),
            cards: Vec::new(),
            unlisted: group.len().saturating_sub(MOST_CARDS_PER_GROUP),
        });
    }
    let mut is_listed = is_listed.into_iter();
    topics.retain(|_| is_listed.next() == Some(true));
    topics
}

/// `assets/report.js` declares its type.
fn data(model: Option<&Model>, scene: &Scene, topics: &[Topic]) -> Value {
    let first = topic::leading(topics);
    let Some(model) = model else {
        return json!({"first": first, "spots": [], "runs": []});
    };
    let mut recorder = Recorder::new(model, scene);
    let runs: Vec<_> = topics
        .iter()
        .map(|topic| recorder.record(topic.witness?))
        .collect();
    let spots: Value = recorder.spots.iter().map(|it| spot(model, it)).collect();
    json!({"first": first, "spots": spots, "runs": runs})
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
        "at": spot.anchor.map(|at| [at.x, at.y].map(|it| Number(it).rounded())),
    })
}
