//! Writes a model's net and goal for the Alloy Analyzer, after Wang and Rutle, "Model Checking
//! Healthcare Workflows using Alloy".
//!
//! An instance is one run: states in a total order, each with the transition that leads to the next.
//! So every part of soundness that one run can refute is an assertion. That a case can always still
//! end is not among them, but follows where nothing deadlocks and every run ends.

mod scope;
mod terms;
#[cfg(test)]
mod tests;

use joinwise_model::Model;
use joinwise_net::{Completion, Goal, Tokens};

use self::scope::Scope;
use self::terms::{Terms, joined};
use crate::export::{Export, ExportError, WriteOptions, arcs, put};
use crate::language::Language;

pub(crate) static LANGUAGE: Language = Language {
    names: &["als", "alloy"],
    reader: None,
    writer: Some(write),
};

/// Alloy makes an atom of every integer, so it cannot go much wider.
const MOST_BITS: u32 = 10;

fn write(model: &Model, _: &WriteOptions) -> Result<Export, ExportError> {
    let goal = model.goal.as_ref().map_err(|finding| ExportError::NoGoal {
        reason: finding.message.clone(),
    })?;
    let scope = Scope::of(&model.net, goal);
    let bits = bits(model, goal, scope.tokens);
    if bits > MOST_BITS {
        return Err(ExportError::Inexpressible {
            format: "Alloy",
            feature: "integers above 511",
            user: "this net".to_owned(),
        });
    }
    let notes = notes(&scope);
    let mut text = String::new();
    put!(
        text,
        "-- Written by joinwise. The model is unsound if a check finds a counterexample or a run no instance."
    );
    for note in &notes {
        put!(text, "-- Note: {note}.");
    }
    put!(text, "open util/ordering[State]");
    let terms = Terms(model);
    text += &transitions(&terms);
    text += &runs(&terms, goal, scope.tokens);
    text += &commands(&terms, goal, &scope, bits);
    Ok(Export { text, notes })
}

/// Enough that no constant and no sum wraps round.
fn bits(model: &Model, goal: &Goal, tokens: Tokens) -> u32 {
    let net = &model.net;
    let weights = net
        .transitions()
        .flat_map(|step| arcs::of(&net[step]))
        .map(|arc| arc.weight);
    let capacities = net.places().filter_map(|place| net.capacity(place));
    let ends = goal.finals().iter().flat_map(|end| end.counts()).copied();
    let largest = capacities.chain(ends).fold(
        tokens.saturating_add(weights.max().unwrap_or(1)),
        Tokens::max,
    );
    largest.ilog2() + 2
}

fn notes(scope: &Scope) -> Vec<String> {
    let Scope { steps, tokens, .. } = scope;
    let mut notes = Vec::new();
    if !scope.is_complete {
        notes.push(format!(
            "only runs of up to {steps} steps, with a count of up to {tokens} in each place, are searched, and they may miss a fault or a task"
        ));
    }
    if scope.has_loop {
        notes.push("a loop can repeat for ever, and Alloy cannot ask whether it can always be left, so a livelock is not found".to_owned());
    }
    notes
}

fn transitions(terms: &Terms<'_>) -> String {
    let net = &terms.0.net;
    let mut text = String::new();
    put!(text, "\nabstract sig Place, Transition {{}}");
    for place in net.places() {
        put!(text, "one sig {} extends Place {{}}", terms.place(place));
    }
    put!(
        text,
        "\nsig State {{ tokens: Place -> one Int, fires: lone Transition }}"
    );
    for step in net.transitions() {
        let name = terms.step(step);
        put!(text, "\none sig {name} extends Transition {{}}");
        put!(
            text,
            "pred can_{name}[s: State] {{ {} }}",
            terms.is_enabled(step)
        );
        put!(
            text,
            "fact {{ all s: State | s.fires = {name} implies can_{name}[s] and s.next.tokens = {} }}",
            terms.marking_after(step)
        );
    }
    put!(text, "\npred isDead[s: State] {{");
    for step in net.transitions() {
        put!(text, "  not can_{}[s]", terms.step(step));
    }
    put!(text, "}}");
    text
}

fn runs(terms: &Terms<'_>, goal: &Goal, tokens: Tokens) -> String {
    let is_one_of = |markings: &[_], state| {
        let tests = markings
            .iter()
            .map(|it| format!("{state}.tokens = {}", terms.marking(it)));
        joined(tests, " or ", "no State")
    };
    let is_final = match &goal.completion {
        Completion::Exactly(finals) => is_one_of(finals, "s"),
        Completion::Resting { places, .. } => terms.at_most(0, places.zeroes()),
    };
    let (start, safe) = (
        is_one_of(&goal.starts, "first"),
        terms.at_most(1, goal.safe.ones()),
    );
    format!(
        "
pred isFinal[s: State] {{ {is_final} }}
pred isSafe[s: State] {{ {safe} }}

fact Start {{ {start} }}
-- A run may stop anywhere, and stops at a lack of synchronization.
fact Stop {{
  all s: State - last | no s.fires implies no s.next.fires and s.next.tokens = s.tokens
  all s: State | s = last or not isSafe[s] implies no s.fires
}}
fact Tokens {{ all s: State, p: Place | s.tokens[p] >= 0 and s.tokens[p] <= {tokens} }}
"
    )
}

fn commands(terms: &Terms<'_>, goal: &Goal, scope: &Scope, bits: u32) -> String {
    let covers = goal.finals().iter().map(|end| {
        let counts = end
            .marked()
            .map(|(place, count)| format!("s.tokens[{}] >= {count}", terms.place(place)));
        format!("({})", joined(counts, " and ", "some s"))
    });
    let proper = match &goal.completion {
        Completion::Exactly(_) => Some(format!(
            "all s: State | ({}) implies isFinal[s]",
            joined(covers, " or ", "no s")
        )),
        Completion::Resting { must_be_dead, .. } => {
            must_be_dead.then(|| "all s: State | isFinal[s] implies isDead[s]".to_owned())
        }
    };
    let safe = "all s: State | isSafe[s]";
    let ends = "some s: State - last | no s.fires or isDead[last] or not isSafe[last]";
    let assertions = [
        (
            "NoDeadlock",
            Some("all s: State | isDead[s] and isSafe[s] implies isFinal[s]"),
        ),
        ("ProperCompletion", proper.as_deref()),
        (
            "NoLackOfSynchronization",
            (!goal.safe.is_clear()).then_some(safe),
        ),
        (
            "EveryRunEnds",
            (scope.is_complete && !scope.has_loop && scope.steps > 0).then_some(ends),
        ),
    ];
    let bounds = format!("for {} State, {bits} Int", scope.steps + 1);
    let mut text = String::new();
    for (name, body) in assertions
        .into_iter()
        .filter_map(|(name, body)| Some((name, body?)))
    {
        put!(
            text,
            "\nassert {name} {{ {body} }}\ncheck {name} {bounds} expect 0"
        );
    }
    put!(text, "\n-- Each of these must be able to happen.");
    let model = terms.0;
    for (number, group) in goal.must_fire.iter().enumerate() {
        let id = group
            .first()
            .map_or("", |&step| &model.elements[model.origins[step].element].id);
        let steps = joined(group.iter().map(|&step| terms.step(step)), " + ", "none");
        put!(
            text,
            "run {} {{ some State.fires & ({steps}) }} {bounds} expect 1",
            terms::name('R', number, id)
        );
    }
    text
}
