//! PNML, as the standard has it and as the tools write it.

mod arcs;
mod edit;
mod graphics;
mod high_level;
mod ignored;
mod labels;
mod markings;
mod nodes;
mod pages;
pub(crate) mod record;
mod woped;
mod write;

use std::sync::Arc;

use joinwise_model::{Form, Invalid, Model, Notation, Source};

use crate::language::{Language, Models, Reader, Refusal, Search, Syntax, each_model, file_stem};
use crate::petri::{Declared, Draft};
use crate::xml::Node;
use crate::{ReadOptions, limits};
use pages::Contents;
pub use write::write;

pub(crate) static LANGUAGE: Language = Language {
    names: &["pnml"],
    reader: Some(Reader {
        endings: &[("pnml", Search::Takes), ("xml", Search::TakesIfModel)],
        syntax: Syntax::Xml {
            roots: &["pnml", "net"],
            read,
            edit: edit::apply,
        },
    }),
    writer: Some(write),
};

static NOTATION: Notation = Notation::plain("pnml", Form::Net);

fn read(source: &Arc<Source>, root: Node<'_>, options: &ReadOptions) -> Result<Models, Refusal> {
    let nets = nets(root);
    if nets.is_empty() {
        let message = format!("there is no <net> in this <{}>", root.name());
        return Err(Invalid::syntax(root.start_tag(), message).into());
    }
    if root.name() == "net" && is_other_network(root) {
        let message = "this <net> has no place and no transition, so it is not a Petri net";
        return Err(Refusal::Foreign(Invalid::syntax(root.start_tag(), message)));
    }
    each_model(nets, &options.budget, |(net, finals)| {
        read_net(source, net, finals, options)
    })
}

/// Road maps and neural networks are saved under this root too.
fn is_other_network(net: Node<'_>) -> bool {
    let is_ours = |node: Node<'_>| matches!(node.name(), "place" | "transition" | "page");
    net.children().next().is_some() && !net.descendants().any(is_ours)
}

/// Each net, with the final markings that the Petri Net API keeps beside it in a `<module>`.
fn nets(root: Node<'_>) -> Vec<(Node<'_>, Option<Node<'_>>)> {
    if root.name() == "net" {
        return vec![(root, None)];
    }
    let mut nets = Vec::new();
    for child in root.children() {
        match child.name() {
            "net" => nets.push((child, None)),
            "module" => {
                let finals = child.child("finalmarkings");
                nets.extend(child.children_named("net").map(|net| (net, finals)));
            }
            _ => {}
        }
    }
    nets
}

fn read_net<'a>(
    source: &Arc<Source>,
    net: Node<'a>,
    finals_beside: Option<Node<'a>>,
    options: &'a ReadOptions,
) -> Result<Model, Invalid> {
    let contents = Contents::of(net)?;
    limits::check_nodes(
        contents.places.len() + contents.transitions.len(),
        net.start_tag(),
    )?;
    high_level::refuse(net, &contents)?;
    let mut draft = Draft::new(options);
    let transitions = nodes::add(&mut draft, &contents)?;
    let places = draft.origins.places.iter().zip(&contents.places);
    let mut parts: Vec<_> = places
        .map(|(origin, item)| (origin.element, item.node))
        .collect();
    parts.extend(
        transitions
            .iter()
            .map(|&(step, node)| (draft.origins[step].element, node)),
    );
    let warnings = arcs::add(
        &mut draft,
        &contents,
        graphics::bend_offset(net),
        &mut parts,
    )?;
    draft.merge_arcs()?;
    for &(transition, node) in &transitions {
        record::restore_read_arcs(&mut draft, transition, node)?;
    }
    let assumptions = ignored::assumptions(&parts);
    let recorded = record::of(net)?.and_then(|record| record.child("finalmarkings"));
    let finals = markings::finals(&draft, &contents, finals_beside.or(recorded))?;
    let declared = Declared {
        recorded: record::read(&draft, net, &finals)?,
        finals,
        head: net.start_tag(),
    };
    let mut model = draft.finish(name(source, net), &NOTATION, source, declared)?;
    model.remarks.extend(warnings);
    model.assumptions = assumptions;
    Ok(model)
}

fn name(source: &Source, net: Node<'_>) -> String {
    // WoPeD gives every net this id.
    let id = net.attribute("id").filter(|&id| id != "noID");
    let name = labels::text(net, "name").or(id);
    name.map_or_else(|| file_stem(source), str::to_owned)
}

#[cfg(test)]
mod tests;
