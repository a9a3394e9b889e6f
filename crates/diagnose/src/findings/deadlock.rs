//! A case that is stuck: names the wait that holds up all the others.

use hashbrown::HashSet;
use joinwise_model::{
    Block, Connector, ElementId, Finding, Form, Kind, Model, PlaceRole, Shape, Side, StepRole,
    wording,
};
use joinwise_net::TransitionId;

use super::causes::anchored_among_peers;
use super::flow::supplied;
use super::history::History;
use super::phrases::{awaited, distinct, joins_with, quoted_list, whereabouts};
use super::waits::{Cause, Wait, waits};

const OTHER_WAITS_SHOWN: usize = 3;

pub(super) fn deadlock(history: &History) -> Finding {
    let waits = waits(history);
    match root_of(history.model, &waits, |_| true) {
        Some(root) => blaming(history, &waits, root),
        None => anchored_among_peers(history.model, stranded(history)),
    }
}

/// One finding for each wait that would remain if the `splits` and the waits before it let their
/// tokens pass.
pub(super) fn independent(history: &History, splits: &[ElementId]) -> Vec<Finding> {
    let (model, waits) = (history.model, waits(history));
    let around = enclosing(model, &waits);
    let is_split = |&step: &TransitionId| splits.contains(&model.origins[step].element);
    let mut released: Vec<_> = model.net.transitions().filter(is_split).collect();
    let mut findings = Vec::new();
    loop {
        let supplied = supplied(&model.net, &history.end, released.iter().copied(), |_| true);
        let is_over =
            |step: &TransitionId| supplied.contains(step.index()) || released.contains(step);
        let is_open = |index: usize| {
            let Wait { waiter, steps, .. } = &waits[index];
            released.is_empty() || !around.contains(waiter) && !steps.iter().any(is_over)
        };
        let Some(root) = root_of(model, &waits, is_open) else {
            return findings;
        };
        findings.push(blaming(history, &waits, root));
        released.extend(&waits[root].steps);
    }
}

/// That a block or subprocess waits for what is stuck inside it goes without saying.
fn enclosing(model: &Model, waits: &[Wait]) -> HashSet<ElementId> {
    let parent = |&inner: &ElementId| model.elements[inner].parent;
    let nearest: HashSet<_> = waits
        .iter()
        .filter_map(|wait| parent(&wait.waiter))
        .collect();
    nearest
        .into_iter()
        .flat_map(|nearest| std::iter::successors(Some(nearest), parent))
        .collect()
}

fn blaming(history: &History, waits: &[Wait], root: usize) -> Finding {
    let model = history.model;
    let wait = &waits[root];
    let mut finding = Finding::error(Kind::Deadlock, sentence(history, waits, root))
        .on(wait.waiter, "waits here for ever");
    finding = match wait.cause {
        Cause::Diverted(position) => finding.on(
            history.element_at(position),
            "the case goes another way here",
        ),
        Cause::Stopped(position) => finding.on(
            history.element_at(position),
            "the branch ends here without completing",
        ),
        Cause::HeldUp(other) if other != root => {
            finding.on(waits[other].waiter, "and so does this")
        }
        _ => finding,
    };
    if let Some(&(place, _)) = wait.missing.first() {
        finding = finding.on(model.origins[place].element, "never comes");
    }
    let around = enclosing(model, waits);
    let is_news = |other: &&Wait| other.waiter != wait.waiter && !around.contains(&other.waiter);
    let others: Vec<&Wait> = waits.iter().filter(is_news).collect();
    for other in others.iter().take(OTHER_WAITS_SHOWN) {
        finding = finding.with_detail(format!("also, {}", wait_clause(history, other)));
    }
    if let Some(hidden) = others
        .len()
        .checked_sub(OTHER_WAITS_SHOWN)
        .filter(|&hidden| hidden > 0)
    {
        finding = finding.with_detail(format!(
            "and {} stuck",
            wording::count(hidden as u64, "more element")
        ));
    }
    finding.help = advice(history, wait, root);
    finding
}

/// Of the open waits, one that no other explains, or else the least id on a circle of waits.
fn root_of(model: &Model, waits: &[Wait], is_open: impl Fn(usize) -> bool) -> Option<usize> {
    // The wait whose token went astray last is the one that the end of the run explains.
    let rank = |&index: &usize| match waits[index].cause {
        Cause::Stopped(position) | Cause::Diverted(position) => (0, usize::MAX - position),
        Cause::Unknown => (1, 0),
        Cause::HeldUp(_) => (2, 0),
    };
    let id = |&index: &usize| &model.elements[waits[index].waiter].id;
    let holder = |&index: &usize| match waits[index].cause {
        Cause::HeldUp(next) if is_open(next) => Some(next),
        _ => None,
    };
    let open = (0..waits.len()).filter(|&index| is_open(index));
    let first = open.min_by_key(|index| (rank(index), id(index)))?;
    // After as many steps as there are waits, the chain has ended or is going round its circle.
    let last = std::iter::successors(Some(first), holder)
        .take(waits.len() + 1)
        .last()?;
    std::iter::successors(Some(last), holder)
        .take(waits.len())
        .min_by_key(id)
}

/// "the parallel gateway 'Ship' waits for a token from 'Pack'".
pub(super) fn wait_clause(history: &History, wait: &Wait) -> String {
    let model = history.model;
    let waiter = model.describe(wait.waiter);
    if wait.missing.is_empty() {
        let place = wait.obstacles[0];
        return format!(
            "{waiter} waits while {}",
            whereabouts(model, place, history.end[place])
        );
    }
    // The one whose cause is known comes last, next to the clause that gives the cause.
    let missing = wait
        .missing
        .iter()
        .take(3)
        .rev()
        .map(|&(place, count)| awaited(model, place, count));
    format!(
        "{waiter} waits for {}",
        wording::list(missing, if wait.has_alternatives { "or" } else { "and" })
    )
}

fn sentence(history: &History, waits: &[Wait], root: usize) -> String {
    let model = history.model;
    let wait = &waits[root];
    let clause = wait_clause(history, wait);
    let Some(&(place, _)) = wait.missing.first() else {
        return clause;
    };
    let origin = &model.origins[place];
    let awaited = &model.elements[origin.element];
    let setter = awaited
        .parent
        .filter(|&task| awaited.shape == Shape::Event && model.elements[task].shape == Shape::Task);
    let subject = setter.map_or("which".to_owned(), |task| {
        format!("whose task {}", model.quote(task))
    });
    let reason = match wait.cause {
        Cause::Stopped(position) if origin.element == wait.waiter => format!(
            "but too many have stopped, the last at {}",
            model.quote(history.element_at(position))
        ),
        Cause::Stopped(position) => format!(
            "which has stopped at {}",
            model.quote(history.element_at(position))
        ),
        Cause::Diverted(position) => diversion(history, position, origin.element, &subject),
        Cause::HeldUp(other) if other == root => format!("{subject} can only come after this wait"),
        Cause::HeldUp(other) => {
            format!(
                "{subject} is held up at {}: they wait for each other",
                model.quote(waits[other].waiter)
            )
        }
        Cause::Unknown if setter.is_some() => format!("{subject} can no longer run"),
        Cause::Unknown if origin.role == PlaceRole::Finished => "which cannot complete".to_owned(),
        Cause::Unknown => "which never comes".to_owned(),
    };
    format!("{clause}, {reason}")
}

fn diversion(history: &History, position: usize, awaited: ElementId, subject: &str) -> String {
    let model = history.model;
    let origin = &model.origins[history.steps[position]];
    let decider = model.quote(origin.element);
    let is_the_sender = model.elements[awaited]
        .link()
        .is_some_and(|link| link.from == origin.element);
    match origin.role {
        StepRole::Chooses(_) if is_the_sender => "which chose another way".to_owned(),
        StepRole::Chooses(_) => format!("{subject} was skipped at {decider}"),
        _ if matches!(model.elements[origin.element].shape, Shape::Start(_)) => {
            format!("but the case started at {decider}")
        }
        _ if model.notation.is_net() => format!("which can no longer come since {decider} fired"),
        _ => format!("{subject} was cut off by {decider}"),
    }
}

fn advice(history: &History, wait: &Wait, index: usize) -> Option<String> {
    let model = history.model;
    let awaits_signal = model.origins[wait.missing.first()?.0].role == PlaceRole::Signalled;
    let (waiter, notation) = (model.quote(wait.waiter), model.notation);
    let merge = notation.words_for(Connector::Xor, Side::Join);
    Some(match (wait.cause, notation.advice_on_missing_signal) {
        (Cause::Stopped(_), _) if model.elements[wait.waiter].block() == Some(Block::ParallelPartSync) => {
            "lower `number`, or let enough branches complete on every path".to_owned()
        }
        (Cause::Stopped(_), _) => {
            "move the `stop` out of the block, or stop in every branch".to_owned()
        }
        (Cause::HeldUp(other), _) if awaits_signal && other != index && notation.form == Form::Chart => {
            "each waits for the other before it sends, so one side must send first".to_owned()
        }
        (_, Some(advice)) if awaits_signal => advice.to_owned(),
        (Cause::Diverted(position), _) if notation.starts_are_alternatives && matches!(model.elements[history.element_at(position)].shape, Shape::Start(_)) => {
            "start events are alternatives; to begin with several branches, put a parallel gateway after one start event".to_owned()
        }
        (Cause::Diverted(_), _) if is_and_join(model, wait.waiter) => {
            crate::slips::advice::merge_the_branches(model, wait.waiter)
        }
        (Cause::HeldUp(other), _) if other == index && is_and_join(model, wait.waiter) => {
            format!("a loop must return through {merge}, not through {waiter}")
        }
        _ => return None,
    })
}

fn is_and_join(model: &Model, element: ElementId) -> bool {
    model.notation.is_net() || joins_with(model, element, Connector::And)
}

/// Nothing even waits: the tokens lie where no step takes them, or are gone.
fn stranded(history: &History) -> Finding {
    let model = history.model;
    let places: Vec<_> = history.stuck_places().collect();
    let elements = distinct(places.iter().map(|&place| model.origins[place].element));
    let message = match places[..] {
        [] => "nothing can happen any more, and the case has not completed".to_owned(),
        [place] => format!(
            "the case is stuck: {}, and nothing can follow",
            whereabouts(model, place, history.end[place])
        ),
        _ => format!(
            "the case is stuck at {}, and nothing can follow",
            quoted_list(model, &elements)
        ),
    };
    let last_step = history
        .steps
        .len()
        .checked_sub(1)
        .filter(|_| elements.is_empty());
    let finding = Finding::error(Kind::Deadlock, message);
    let finding = elements.iter().fold(finding, |finding, &element| {
        finding.on(element, "stuck here")
    });
    // Nobody would see a silent step in the run, or know that it is to blame.
    let maker = places
        .first()
        .and_then(|&place| history.makers(place).last()?);
    let silent = maker.map(|position| history.element_at(position));
    let silent = silent.filter(|&element| model.silent_whereabouts(element).is_some());
    let finding = (silent.into_iter()).fold(finding, |finding, it| {
        finding.on(it, "puts the token there")
    });
    last_step.into_iter().fold(finding, |finding, position| {
        finding.on(history.element_at(position), "the last step")
    })
}
