//! Which soundness applies to a net: the one asked for or recorded, else classical soundness
//! between the declared markings, else between source and sink.

use joinwise_model::{Finding, Invalid, Kind, Model, Notion, Origins, Span, StepRole, wording};
use joinwise_net::{Goal, Limit, Marking, Tokens, TransitionId};

use super::departures;
use crate::{limits, workflow};

/// What a file says about its goal, besides the initial marking.
#[derive(Default)]
pub(crate) struct Declared {
    pub finals: Vec<Marking>,
    pub recorded: Option<Recorded>,
    /// The net's own start tag, for a finding that has no node to point at.
    pub head: Span,
}

/// What our own export wrote down.
pub(crate) struct Recorded {
    pub notion: Notion,
    pub goal: Option<Goal>,
}

/// Each transition that must be able to fire unless a record says otherwise, in a group of its own.
pub(crate) fn default_groups(origins: &Origins, notion: Notion) -> Vec<Vec<TransitionId>> {
    let steps = origins.steps.iter().enumerate();
    steps
        .filter(|(_, step)| notion.demands(step.role == StepRole::Silent))
        .map(|(index, _)| vec![TransitionId::new(index)])
        .collect()
}

/// Sets the model's notion and goal.
pub(super) fn choose(
    model: &mut Model,
    declared: Declared,
    asked: Option<Notion>,
) -> Result<(), Invalid> {
    let Declared {
        mut finals,
        recorded,
        head,
    } = declared;
    finals.retain(|marking| !marking.is_empty());
    let recorded = recorded.filter(|record| asked.is_none_or(|asked| asked == record.notion));
    let notion = recorded.as_ref().map(|record| record.notion).or(asked);
    model.notion = notion.unwrap_or(Notion::Classical);
    let goal = match (recorded.and_then(|record| record.goal), model.notion) {
        (Some(goal), _) => Ok(goal),
        (None, _) if model.net.place_count() == 0 => Err(Box::new(departures::empty_net())),
        (None, notion) if notion.is_between_markings() => {
            classical(model, finals).map(|goal| Goal {
                must_fire: default_groups(&model.origins, notion),
                ..goal
            })
        }
        (None, Notion::Extended) => {
            let starts = workflow::sources(&model.net).len();
            limits::check_markings(starts, model.net.place_count(), head)?;
            extended(model)
        }
        (None, _) => Err(Box::new(Finding::error(
            Kind::NotWorkflowNet,
            "the net was exported from a model that has no start, no end, or no path between them",
        ))),
    };
    model.goal = goal.map_err(|finding| match finding.mentions.is_empty() {
        true => Box::new(finding.at(head, "")),
        false => finding,
    });
    warn_of_ignored_start(model);
    Ok(())
}

/// The model for this many cases at once. `head` is where to point if there is none.
pub(super) fn with_cases(model: Model, cases: Tokens, head: Span) -> Result<Model, Invalid> {
    let notion = model.notion;
    let has_markings = model
        .goal
        .as_ref()
        .map_or(true, |goal| !goal.finals().is_empty());
    if !notion.is_between_markings() || notion == Notion::Generalised || !has_markings {
        let message = format!("--cases does not go with {} soundness", notion.name());
        return Err(Invalid::syntax(head, message).with_help("try --notion weak"));
    }
    let too_many = || Invalid::too_large(head, Limit::Tokens.to_string());
    model.with_cases(cases).ok_or_else(too_many)
}

fn classical(model: &mut Model, finals: Vec<Marking>) -> Result<Goal, Box<Finding>> {
    let ends = departures::workflow_ends(model);
    if let Some(start) = model.stored_marking.clone()
        && !finals.is_empty()
    {
        if let Err(departure) = ends {
            model.remarks.push(departures::as_warning(*departure));
        }
        return Ok(Goal::classical(&model.net, start, finals));
    }
    let (source, sink) = ends.map_err(|finding| departures::with_advice(model, *finding))?;
    if finals.iter().any(|end| !end.marked().eq([(sink, 1)])) {
        let sink = model.origins[sink].element;
        let message = format!(
            "the final marking is ignored, since the file has no initial one: a case ends with one token in {}",
            model.quote(sink)
        );
        let warning = Finding::warning(Kind::IgnoredMarking, message).on(sink, "the sink");
        model.remarks.push(warning);
    }
    Ok(Goal::workflow(&model.net, source, sink))
}

fn extended(model: &Model) -> Result<Goal, Box<Finding>> {
    departures::check_extended(model)?;
    let tasks = default_groups(&model.origins, Notion::Extended);
    Ok(workflow::extended_goal(&model.net, tasks))
}

fn warn_of_ignored_start(model: &mut Model) {
    let (Ok(goal), Some(stored)) = (&model.goal, &model.stored_marking) else {
        return;
    };
    if goal.starts.contains(stored) {
        return;
    }
    let starts = goal.starts.iter().flat_map(Marking::marked);
    let names = starts.map(|(place, _)| model.quote(model.origins[place].element));
    let message = format!(
        "the stored marking is ignored: a case starts with one token in {}",
        wording::list(names, "or")
    );
    let marked = stored.marked().take(departures::MOST_MENTIONS);
    let warning = marked.fold(
        Finding::warning(Kind::IgnoredMarking, message),
        |warning, (place, count)| {
            let note = format!("holds {}", wording::count(count.into(), "token"));
            warning.on(model.origins[place].element, note)
        },
    );
    model.remarks.push(warning);
}
