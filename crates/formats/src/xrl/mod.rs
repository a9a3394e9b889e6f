//! XRL routes, after van der Aalst, Verbeek and Kumar, "Verification of XRL".

mod dtd;
mod edit;
mod outlook;
mod parse;
mod route;
#[cfg(test)]
mod tests;
mod tiers;
mod translate;
mod validate;

use std::sync::Arc;

use joinwise_model::{Assumption, Form, Invalid, Model, Notation, Notion, Source, Span};
use joinwise_net::Budget;

use self::outlook::Outlook;
use self::route::{Construct, Route};
use crate::language::{Language, Reader, Refusal, Search, Syntax};
use crate::{ReadOptions, limits, xml};

pub(crate) static LANGUAGE: Language = Language {
    names: &["xrl"],
    reader: Some(Reader {
        endings: &[("xrl", Search::Takes), ("xml", Search::TakesIfModel)],
        syntax: Syntax::Xml {
            roots: &["route"],
            read: |source, root, options| Ok(vec![Ok(read(source, root, options)?)]),
            edit: edit::apply,
        },
    }),
    writer: None,
};

pub static NOTATION: Notation = Notation {
    advice_on_missing_signal: Some(
        "give the wait a `timeout`, or set the event on every path before it",
    ),
    ..Notation::plain("xrl", Form::Blocks)
};

fn read(
    source: &Arc<Source>,
    root: xml::Node<'_>,
    options: &ReadOptions,
) -> Result<Model, Refusal> {
    let warnings = validate::validate(root, options)?;
    let route = parse::parse(root, &options.budget)?;
    let outlook = Outlook::of(&route);
    let translated = translate::translate(&route, &outlook, source, &options.budget)?;
    let nodes = translated.net.place_count() + translated.net.transition_count();
    limits::check_nodes(nodes, root.start_tag())?;

    let settled = tiers::settle(&route, &outlook, source);
    let sources_of_growth = outlook.sources_of_growth(&route);
    let assumptions = assumptions(&route, &outlook);
    let name = route.elements[Route::ROOT].name().to_owned();
    Ok(Model {
        settled,
        remarks: warnings,
        assumptions,
        probes: translated.probes,
        sources_of_growth,
        rounds: translated.rounds,
        halt: translated.halt,
        ..Model::new(
            name,
            (&NOTATION, Notion::Extended),
            source,
            route.elements,
            (translated.net, translated.origins),
            Ok(translated.goal),
        )
    })
}

fn assumptions(route: &Route, outlook: &Outlook) -> Vec<Assumption> {
    let is_evaluated = |&id: &_| {
        matches!(
            route.construct(id),
            Construct::Condition | Construct::WhileDo | Construct::Timeout
        )
    };
    let evaluated = Assumption {
        message: "conditions and times are not evaluated, so every outcome is possible".into(),
        elements: route.ids().filter(is_evaluated).collect(),
    };
    let mixing = Assumption {
        message: "the net lets branches from different rounds of a loop meet at a join".into(),
        elements: outlook.joins_that_mix_rounds(route).collect(),
    };
    let applies = |assumption: &Assumption| !assumption.elements.is_empty();
    [evaluated, mixing].into_iter().filter(applies).collect()
}

fn check_budget(budget: &Budget, span: Span) -> Result<(), Invalid> {
    budget
        .check()
        .map_err(|limit| limits::over_budget(limit, span))
}
