//! A story in a few labelled lines.

use joinwise_model::{Model, wording};
use joinwise_net::{Marking, Run};

use super::{Step, Story};

/// A long run shows how it begins and, at more length, how it comes to the fault.
const FIRST_STEPS: usize = 3;
const LAST_STEPS: usize = 9;
const LONGEST_NAME: usize = 48;

pub struct Line {
    pub label: &'static str,
    /// The steps of a chain, or one phrase.
    pub parts: Vec<String>,
}

impl Line {
    fn phrase(label: &'static str, words: &str) -> Self {
        let parts = vec![words.to_owned()];
        Self { label, parts }
    }

    fn chain(label: &'static str, steps: &[Step]) -> Self {
        let mut parts: Vec<String> = steps.iter().map(|step| abridged(&step.text)).collect();
        let hidden = FIRST_STEPS..parts.len().saturating_sub(LAST_STEPS);
        if hidden.len() > 1 {
            let gap = format!("({})", wording::count(hidden.len() as u64, "more step"));
            parts.splice(hidden, [gap]);
        }
        Self { label, parts }
    }

    pub fn text(&self) -> String {
        self.parts.join(" → ")
    }
}

impl Story {
    /// The marking in which the run ends, and the cycle begins.
    pub fn end(&self, model: &Model) -> Option<Marking> {
        let steps = self.run.iter().flat_map(|step| &step.transitions);
        model.marking_after(&Run {
            start: self.start,
            steps: steps.copied().collect(),
        })
    }

    /// The run, its cycle and, for a net, where its tokens end.
    pub fn lines(&self, model: &Model) -> Vec<Line> {
        let mut lines = vec![match self.run[..] {
            [] => Line::phrase("run", "(at the start, before any task)"),
            _ => Line::chain("run", &self.run),
        }];
        if !self.cycle.is_empty() {
            lines.push(Line::chain("then for ever", &self.cycle));
        } else if let Some(end) = self.end(model).filter(|_| model.notation.is_net()) {
            let places = (model.tokens(&end).into_iter()).map(|(place, count)| match count {
                1 => model.quote(place),
                _ => format!("{} ({count})", model.quote(place)),
            });
            let places = wording::list(places, "and");
            lines.extend((!places.is_empty()).then(|| Line::phrase("tokens", &places)));
        }
        lines
    }

    /// As [`Story::lines`], and then whether the run is over. No finding says that for a formula.
    pub fn lines_with_ending(&self, model: &Model) -> Vec<Line> {
        if self.run.is_empty() && self.cycle.is_empty() && model.starts().len() == 1 {
            return vec![Line::phrase("where", "at the start")];
        }
        let mut lines = self.lines(model);
        if let Some(end) = self.end(model).filter(|_| self.cycle.is_empty()) {
            let is_halted = model.halt.is_some_and(|halt| end[halt] > 0);
            if is_halted || model.goal.as_ref().is_ok_and(|goal| goal.is_final(&end)) {
                lines.push(Line::phrase("then", "the case is complete"));
            } else if model.net.enabled(&end).next().is_none() {
                lines.push(Line::phrase("then", "the case is stuck"));
            }
        }
        lines
    }
}

/// Generated names differ at their end, and decisions end in their outcome, so the middle goes.
fn abridged(name: &str) -> String {
    let characters: Vec<char> = name.chars().collect();
    if characters.len() <= LONGEST_NAME * 3 / 2 {
        return name.to_owned();
    }
    let (head, tail) = (
        &characters[..LONGEST_NAME / 2],
        &characters[characters.len() - LONGEST_NAME..],
    );
    head.iter().chain(&['…']).chain(tail).collect()
}
