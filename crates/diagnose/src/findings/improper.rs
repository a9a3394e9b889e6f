//! A case that looks complete while something is left over.

use joinwise_model::{Finding, Kind, wording};
use joinwise_net::{Completion, Marking, PlaceId};

use super::history::History;
use super::phrases::{distinct, quoted_list, tokens};

pub(super) fn improper(history: &History) -> Finding {
    match &history.goal.completion {
        Completion::Exactly(finals) => {
            let covered = finals.iter().find(|end| history.end.covers(end));
            leftovers(history, covered.unwrap_or(&history.end))
        }
        Completion::Resting { .. } => restless(history),
    }
}

fn leftovers(history: &History, reached: &Marking) -> Finding {
    let History { model, end, .. } = history;
    let element = |place: PlaceId| model.origins[place].element;
    let extra: Vec<PlaceId> = end
        .marked()
        .map(|(place, _)| place)
        .filter(|&place| end[place] > reached[place])
        .collect();
    let message = match extra[..] {
        [place] if reached[place] == 1 => format!(
            "the case ends more than once: {} reach {}",
            tokens(end[place]),
            model.quote(element(place))
        ),
        _ => {
            let left = extra.iter().map(|&place| {
                format!(
                    "{} in {}",
                    tokens(end[place] - reached[place]),
                    model.quote(element(place))
                )
            });
            format!(
                "the case ends and leaves behind {}",
                wording::list(left, "and")
            )
        }
    };
    let finding = Finding::error(Kind::ImproperCompletion, message);
    let finding = extra.iter().fold(finding, |finding, &place| {
        finding.on(element(place), "left over")
    });
    let fork = extra
        .first()
        .zip(reached.marked().next())
        .and_then(|(&left, (sink, _))| {
            history.fork_of(history.makers(left).last()?, history.makers(sink).next()?)
        });
    let Some(fork) = fork.map(|position| history.element_at(position)) else {
        return finding;
    };
    finding
        .on(fork, "starts branches that are not all joined")
        .with_help(format!(
            "join the branches of {} in one transition before the end, or make them alternatives",
            model.quote(fork)
        ))
}

fn restless(history: &History) -> Finding {
    let model = history.model;
    let enabled = distinct(
        model
            .net
            .enabled(&history.end)
            .map(|step| model.origins[step].element),
    );
    let message = format!(
        "only end places are marked, yet {} can still fire",
        quoted_list(model, &enabled)
    );
    let finding = Finding::error(Kind::ImproperCompletion, message);
    enabled.into_iter().fold(finding, |finding, element| {
        finding.on(element, "enabled after the end")
    })
}
