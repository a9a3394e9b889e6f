//! A witness as a chain of task names.

use joinwise_model::{ElementId, Model, Witness, wording};
use joinwise_net::TransitionId;
use unicode_width::UnicodeWidthStr;

use super::printable;

/// A long run shows how it begins and, at more length, how it comes to the fault.
const FIRST_STEPS: usize = 3;
const LAST_STEPS: usize = 9;
const LONGEST_NAME: usize = 48;

/// The labelled lines that show `witness`: its run, its cycle and, for a net, where its tokens end.
/// Of a long run it shows the part up to the last step of `culprit`.
pub(super) fn witness(
    model: &Model,
    witness: &Witness,
    culprit: Option<ElementId>,
    width: usize,
) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    let run = chain(model, &witness.run.steps, culprit, width);
    lines.push((
        "run",
        run.unwrap_or_else(|| "(at the start, before any task)".to_owned()),
    ));
    if !witness.cycle.is_empty() {
        let cycle = chain(model, &witness.cycle, None, width);
        lines.push((
            "then for ever",
            cycle.unwrap_or_else(|| "(silent steps)".to_owned()),
        ));
    } else if let Some(marking) = model
        .marking_after(&witness.run)
        .filter(|_| model.notation.is_net())
    {
        let places = model
            .tokens(&marking)
            .into_iter()
            .map(|(place, count)| match count {
                1 => model.quote(place),
                _ => format!("{} ({count})", model.quote(place)),
            });
        let places = wording::list(places, "and");
        if !places.is_empty() {
            lines.push(("tokens", textwrap::fill(&printable(&places), width)));
        }
    }
    lines
}

fn chain(
    model: &Model,
    steps: &[TransitionId],
    culprit: Option<ElementId>,
    width: usize,
) -> Option<String> {
    let trace = model.trace(steps);
    let climax = trace.iter().rposition(|step| Some(step.element) == culprit);
    let end = climax.map_or(trace.len(), |at| (at + 2).max(FIRST_STEPS + LAST_STEPS));
    let mut names: Vec<String> = trace.into_iter().map(|step| step.text).collect();
    for hidden in [
        end..names.len(),
        FIRST_STEPS..end.min(names.len()).saturating_sub(LAST_STEPS),
    ] {
        if hidden.len() > 1 {
            let gap = format!("({})", wording::count(hidden.len() as u64, "more step"));
            names.splice(hidden, [gap]);
        }
    }
    let mut names = names
        .iter()
        .map(|name| printable(&abridged(name)).into_owned());
    let mut text = names.next()?;
    let mut column = text.width();
    for name in names {
        let fits = column + name.width() + 3 <= width;
        column = if fits { column + 1 } else { 0 } + name.width() + 2;
        text += &format!("{}→ {name}", if fits { ' ' } else { '\n' });
    }
    Some(text)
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
