//! The net format of LoLA 2:
//!
//! ```text
//! PLACE start, filed;
//! MARKING start: 1;
//! TRANSITION register CONSUME start; PRODUCE filed: 2;
//! ```

mod edit;
mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod write;

use std::sync::Arc;

use hashbrown::HashMap;
use joinwise_model::{ArcKind, Element, Form, Invalid, Model, Notation, Shape, Source, Span};
use joinwise_net::Tokens;

use crate::language::{Language, ReadOptions, Reader, Refusal, Search, Syntax, file_stem};
use crate::limits;
use crate::petri::{self, Declared, Draft};
use crate::workflow::NetNode;

pub(crate) static LANGUAGE: Language = Language {
    names: &["lola"],
    reader: Some(Reader {
        // Such a file is most often an export that lies beside its model.
        endings: &[("lola", Search::Skips)],
        syntax: Syntax::Text {
            description: "a LoLA net",
            opens: syntax::opens,
            charset: None,
            read,
            editor: edit::editor,
        },
    }),
    writer: Some(write::write),
};

static NOTATION: Notation = Notation::plain("lola", Form::Net);

fn read(source: &Arc<Source>, options: &ReadOptions) -> Result<Model, Refusal> {
    let file = syntax::parse(&source.text, &options.budget)?;
    let mut draft = Draft::new(options);
    let tokens = tokens(&file.marking)?;
    for entry in file.places.iter().flat_map(|list| &list.entries) {
        let element = draft.element(Element::new(entry.name, "place", Shape::Place, entry.span))?;
        draft.place(
            entry.name,
            element,
            tokens.get(entry.name).copied().unwrap_or(0),
        )?;
    }
    for entry in &file.marking.entries {
        draft.place_named(entry.name, "the marking", entry.span)?;
    }
    for transition in &file.transitions {
        add_transition(&mut draft, transition)?;
    }
    draft.merge_arcs()?;
    Ok(draft.finish(file_stem(source), &NOTATION, source, Declared::default())?)
}

/// A place that is listed twice has the sum.
fn tokens<'a>(marking: &syntax::List<'a>) -> Result<HashMap<&'a str, Tokens>, Invalid> {
    let mut tokens = HashMap::new();
    for entry in &marking.entries {
        let count = petri::parse_count(entry.count.unwrap_or("1"), "token count", entry.span)?;
        let sum: &mut Tokens = tokens.entry(entry.name).or_default();
        *sum = limits::check_tokens(u64::from(*sum) + u64::from(count), entry.span)?;
    }
    Ok(tokens)
}

fn add_transition<'a>(
    draft: &mut Draft<'a>,
    written: &syntax::Transition<'a>,
) -> Result<(), Invalid> {
    let syntax::Transition { name, head, arcs } = written;
    let (shape, span) = (
        Shape::Transition { is_silent: false },
        Span::new(head.start, arcs[1].end + 1),
    );
    let element = draft.element(Element {
        head: *head,
        ..Element::new(*name, "transition", shape, span)
    })?;
    let transition = NetNode::Transition(draft.transition(name, element)?);
    for (list, is_input) in arcs.iter().zip([true, false]) {
        for entry in &list.entries {
            let place =
                NetNode::Place(draft.place_named(entry.name, "the transition", entry.span)?);
            let (from, to) = if is_input {
                (place, transition)
            } else {
                (transition, place)
            };
            let weight = petri::parse_weight(entry.count.unwrap_or("1"), entry.span)?;
            draft.arc(
                &petri::Arc {
                    from,
                    to,
                    kind: ArcKind::Normal,
                    weight,
                },
                None,
                entry.span,
            )?;
        }
    }
    Ok(())
}
