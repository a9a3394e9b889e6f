//! UML activities in XMI, as Eclipse UML2 and Papyrus, Enterprise Architect, MagicDraw and Visual
//! Paradigm save them.

mod activities;
mod assumptions;
mod diagram;
mod edit;
mod ends;
mod exceptions;
mod ignored;
mod kinds;
mod regions;
mod translate;
mod wire;
mod xmi;

use std::sync::Arc;

use joinwise_model::{Connector, Form, Invalid, Model, Notation, Notion, Source, Symbols};
use joinwise_net::Budget;

use crate::ReadOptions;
use crate::language::{Language, Models, Reader, Refusal, Search, Syntax, each_model, file_stem};
use crate::xml::Node;
use activities::Activity;
use xmi::Index;

pub(crate) static LANGUAGE: Language = Language {
    names: &["uml", "xmi"],
    reader: Some(Reader {
        endings: &[
            ("uml", Search::TakesIfModel),
            ("mdxml", Search::TakesIfModel),
            ("xmi", Search::TakesIfModel),
            ("xml", Search::TakesIfModel),
        ],
        syntax: Syntax::Xml {
            roots: &["XMI", "Model", "Package", "Activity"],
            read,
            edit: edit::apply,
        },
    }),
    writer: None,
};

static NOTATION: Notation = Notation {
    symbols: Symbols::Bars,
    has_generated_ids: true,
    link_noun: "control flow",
    joins: &[
        (Connector::Xor, "a merge node"),
        (Connector::And, "a join node"),
    ],
    splits: &[
        (Connector::Xor, "a decision node"),
        (Connector::And, "a fork node"),
    ],
    ..Notation::plain("uml", Form::Chart)
};

fn read(source: &Arc<Source>, root: Node<'_>, options: &ReadOptions) -> Result<Models, Refusal> {
    let index = Index::of(root, &options.budget)?;
    let activities = activities::find(root, &index);
    let drawn = activities.iter().filter(|activity| !activity.is_empty());
    let budget = &options.budget;
    let models = each_model(drawn, budget, |activity| {
        model(source, activity, &index, budget)
    })?;
    if models.is_empty() {
        return Err(nothing_to_check(root, &activities));
    }
    Ok(models)
}

fn model<'a>(
    source: &Arc<Source>,
    activity: &Activity<'a>,
    index: &Index<'a>,
    budget: &'a Budget,
) -> Result<Model, Invalid> {
    let mut diagram = wire::wire(activity, index, budget)?;
    diagram.elements.add_landmarks();
    let (net, goal) = translate::translate(&diagram, budget)?;
    let assumptions = assumptions::assumptions(activity, &diagram, index);
    let name = xmi::name(activity.root).or(xmi::id(activity.root));
    let name = name.map_or_else(|| file_stem(source), str::to_owned);
    let kind = (&NOTATION, Notion::Uml);
    Ok(Model {
        remarks: diagram.warnings,
        assumptions,
        ..Model::new(name, kind, source, diagram.elements, net, Ok(goal))
    })
}

fn nothing_to_check(root: Node<'_>, activities: &[Activity<'_>]) -> Refusal {
    let is_uml_1 = |node: &Node<'_>| {
        matches!(
            node.name(),
            "ActivityGraph" | "ActivityModel" | "ActionState"
        )
    };
    if let Some(old) = root.descendants().find(is_uml_1) {
        let invalid = Invalid::syntax(
            old.start_tag(),
            "this activity is in XMI 1, which is not supported",
        );
        return invalid
            .with_help("export the model as XMI 2.1 or later")
            .into();
    }
    match activities.first() {
        Some(empty) => Invalid::syntax(
            empty.root.start_tag(),
            "there is nothing to check: no activity in this file has a node",
        )
        .into(),
        None => Refusal::Foreign(Invalid::syntax(
            root.start_tag(),
            "there is nothing to check: this file has no UML activity",
        )),
    }
}

#[cfg(test)]
mod tests;
