//! Still drawings, each a file of its own that follows the viewer's light or dark mode.

use std::fmt::Write;

use hashbrown::HashSet;
use joinwise_model::{ElementId, Fate, Model, Report, Shape, Site, StateGraph, wording};
use joinwise_net::Tokens;

use crate::draw::paint::{self, Number};
use crate::draw::{self, Drawing, Point, Rect, Text, point};
use crate::markup::Escaped;
use crate::playback::Recorder;
use crate::story::Step;
use crate::theme;
use crate::topic::{self, Tone, Topic};

/// The user's own model. A net shows the tokens that it stores, or else those it starts with.
pub fn model(model: &Model) -> String {
    let focus = topic::focus(model, &[]);
    let drawing = Drawing::of(model, &focus, usize::MAX);
    let marking = model
        .stored_marking
        .clone()
        .or_else(|| model.starts().into_iter().next());
    let marking = marking.filter(|_| model.notation.is_net());
    let tokens = marking.map_or(Vec::new(), |marking| model.tokens(&marking));
    Still::new(model, &drawing)
        .with_tokens_in_places(&tokens)
        .finish()
}

/// The net that the model translates to, with its first start marking.
pub fn net(model: &Model) -> String {
    let is_transition = |shape: &Shape| matches!(shape, Shape::Transition { .. });
    let transitions = model
        .elements
        .iter()
        .filter(|(_, element)| is_transition(&element.shape));
    if model.notation.is_net() && transitions.count() == model.net.transition_count() {
        return self::model(model);
    }
    let elements = draw::net::elements(model);
    let start = model.starts().into_iter().next();
    let marked = start.iter().flat_map(|start| start.marked());
    let tokens: Vec<_> = marked
        .map(|(place, count)| (draw::net::element_of(place), count))
        .collect();
    let focus: Vec<ElementId> = tokens.iter().map(|&(place, _)| place).collect();
    let drawing = Drawing::new(&elements, &draw::net::NOTATION, &focus, usize::MAX);
    Still::new(model, &drawing)
        .with_tokens_in_places(&tokens)
        .finish()
}

/// The model with its first fault: the elements at fault, the run that leads there, where the
/// tokens then lie, and the finding in words. `None` if the file holds no model.
pub fn report(report: &Report) -> Option<String> {
    let model = report.model.as_deref()?;
    let topics = topic::topics(report);
    let Some(topic) = topic::leading(&topics).map(|index| &topics[index]) else {
        return Some(self::model(model));
    };
    let focus = topic::focus(model, &topics);
    let named = topic::named_by_id(model, std::slice::from_ref(topic));
    let drawing = Drawing::with_ids(model, &focus, usize::MAX, named);
    Some(Still::new(model, &drawing).with_topic(topic).finish())
}

/// Each state is a box, and those with a fate stand out in colour.
pub fn state_graph(model: &Model, graph: &StateGraph) -> String {
    let elements = draw::states::elements(graph);
    let drawing = Drawing::new(&elements, &draw::states::NOTATION, &[], usize::MAX);
    let mut still = Still::new(model, &drawing);
    for (fate, tone) in Fate::ALL
        .into_iter()
        .zip([Tone::Good, Tone::Error, Tone::Warning])
    {
        let states = (graph.states.iter().enumerate()).filter(|(_, it)| it.fate == Some(fate));
        let accent = |(number, _)| drawing.accent(ElementId::new(number)).to_string();
        let (tone, accents): (_, String) = (tone.name(), states.map(accent).collect());
        let _ = write!(still.highlights, r#"<g class="{tone}">{accents}</g>"#);
    }
    still.add_text(&graph.caption, 12.0, 0.0);
    still.finish()
}

const LEAST_WIDTH_FOR_TEXT: f64 = 420.0;
const WIDEST_TEXT: f64 = 900.0;
const MARGIN: f64 = 24.0;

struct Still<'a> {
    model: &'a Model,
    drawing: &'a Drawing<'a>,
    /// Grows downwards with the text.
    bounds: Rect,
    tone: &'static str,
    visited: HashSet<usize>,
    highlights: String,
    tokens: String,
    legend: String,
}

impl<'a> Still<'a> {
    fn new(model: &'a Model, drawing: &'a Drawing) -> Self {
        Self {
            model,
            drawing,
            bounds: drawing.bounds(),
            tone: "",
            visited: HashSet::new(),
            highlights: String::new(),
            tokens: String::new(),
            legend: String::new(),
        }
    }

    fn with_tokens_in_places(mut self, tokens: &[(ElementId, Tokens)]) -> Self {
        for &(place, count) in tokens {
            if let Some(node) = self.drawing.scene.node(place) {
                self.add_token(node.frame.centre(), count);
            }
        }
        self
    }

    fn with_topic(mut self, topic: &Topic) -> Self {
        let (model, scene) = (self.model, &self.drawing.scene);
        self.tone = topic.tone.name();
        self.highlights = self.drawing.highlights(topic.elements());
        let headline = format!("{}: {}", topic::capitalized(&topic.title), topic.message);
        self.add_text(&headline, 14.0, 0.0);
        for (number, mention) in (1..=paint::BADGES).zip(&topic.mentions) {
            if let Site::Element(element) = mention.site {
                let separator = if mention.note.is_empty() { "" } else { ": " };
                let name = topic::capitalized(&model.describe(element));
                let sign = self.add_text(&format!("{name}{separator}{}", mention.note), 12.0, 26.0);
                let _ = write!(self.legend, "{}", paint::badge(sign, number));
            }
        }
        let mut recorder = Recorder::new(model);
        if let Some(story) = &topic.story
            && let Some((playback, end)) = recorder.record(story).zip(story.end(model))
        {
            self.visited = playback.steps.into_iter().flat_map(|it| it.path).collect();
            for (spot, count) in recorder.tokens(&end) {
                let spot = &recorder.spots[spot];
                if let Some(anchor) = scene.token_anchor(spot.element, spot.role) {
                    self.add_token(anchor, count);
                }
            }
            let (run, cycle) = (&story.run, &story.cycle);
            if !self.tokens.is_empty() || !run.is_empty() {
                let sign = self.add_text(&run_in_words(run, cycle), 12.0, 26.0);
                self.add_token(sign, 1);
            }
        }
        self
    }

    fn add_token(&mut self, centre: Point, count: Tokens) {
        let _ = writeln!(self.tokens, "{}", paint::token(centre, count));
    }

    /// Adds a paragraph at the foot, and returns the place for a sign before its first line.
    fn add_text(&mut self, words: &str, font_size: f64, indent: f64) -> Point {
        let bounds = &mut self.bounds;
        bounds.right = bounds.right.max(bounds.left + LEAST_WIDTH_FOR_TEXT);
        let room = (bounds.width() - 2.0 * MARGIN).min(WIDEST_TEXT) - indent;
        let sign = point(bounds.left + MARGIN + 9.0, bounds.bottom + 0.25 * font_size);
        for line in Text::wrap_whole(words, font_size, room).lines {
            let [x, y] = [
                bounds.left + MARGIN + indent,
                bounds.bottom + 0.6 * font_size,
            ]
            .map(Number);
            let line = Escaped(&line);
            let _ = writeln!(
                self.legend,
                r#"<text class="legend" x="{x}" y="{y}" font-size="{font_size}">{line}</text>"#
            );
            bounds.bottom += 1.4 * font_size;
        }
        bounds.bottom += 7.0;
        sign
    }

    fn finish(mut self) -> String {
        if let Some(notice) = self.drawing.excerpt_notice() {
            self.add_text(&notice, 12.0, 0.0);
        }
        if !self.legend.is_empty() {
            self.bounds.bottom += 4.0;
        }
        let Self {
            bounds,
            drawing,
            tone,
            highlights,
            tokens,
            legend,
            ..
        } = &self;
        let [x, y, width, height] =
            [bounds.left, bounds.top, bounds.width(), bounds.height()].map(Number);
        let figures = drawing.figures(|figure| self.visited.contains(&figure));
        let (name, style, labels) = (
            Escaped(&self.model.name),
            theme::standalone(),
            drawing.labels(),
        );
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="drawing" role="img" width="{width}" height="{height}" viewBox="{bounds}">
<title>{name}</title>
<style>{style}</style>
<rect class="paper" x="{x}" y="{y}" width="{width}" height="{height}" rx="8"/>
{figures}<g class="{tone}">{highlights}
{legend}</g>
{labels}{tokens}</svg>
"#
        )
    }
}

fn run_in_words(run: &[Step], cycle: &[Step]) -> String {
    const SHOWN: usize = 6;
    let chain = |steps: &[Step]| {
        let skipped = steps.len().saturating_sub(SHOWN);
        let gap = (skipped > 0).then(|| format!("({})", wording::count(skipped as u64, "step")));
        let names = steps[skipped..]
            .iter()
            .map(|step| draw::shortened(&step.text, 60));
        gap.into_iter().chain(names).collect::<Vec<_>>().join(" → ")
    };
    match (run, cycle) {
        ([], []) => "The tokens at the start".to_owned(),
        ([], _) => format!("The tokens at the start, before the cycle {}", chain(cycle)),
        (_, []) => format!("The tokens after {}", chain(run)),
        _ => format!(
            "The tokens after {}, before the cycle {}",
            chain(run),
            chain(cycle)
        ),
    }
}
