//! Writes a net for Woflan.

use joinwise_model::Model;
use joinwise_net::WeightedPlace;

use crate::export::names::{self, Ids};
use crate::export::{Export, ExportError, WriteOptions, initial_marking, plain, put};
use crate::limits;

const FORMAT: &str = "the .tpn format";

pub fn write(model: &Model, _: &WriteOptions) -> Result<Export, ExportError> {
    let mut notes = plain::admit(model, FORMAT)?;
    let ids = Ids::new(model, |id| id.chars().all(|sign| quotable(sign) == sign));
    let mut is_mended = false;
    let mut label = |label: Option<String>| {
        label.map_or_else(String::new, |label| {
            let mended: String = label.chars().map(quotable).collect();
            is_mended |= mended != label;
            format!("~\"{mended}\"")
        })
    };
    let marking = initial_marking(model);
    let mut text = String::new();
    for place in model.net.places() {
        let tokens = match marking[place] {
            0 => String::new(),
            count => format!(" init {count}"),
        };
        // Woflan has labels on transitions only.
        put!(text, "place \"{}\"{tokens};", &ids[place]);
    }
    for step in model.net.transitions() {
        let label = label(names::transition_label(model, step));
        put!(text, "trans \"{}\"{label}", &ids[step]);
        let arcs = plain::without_read_arcs(&model.net[step]);
        list(&mut text, "in", &arcs.inputs, &ids)?;
        list(&mut text, "out", &arcs.outputs, &ids)?;
        put!(text, ";");
    }
    if is_mended {
        notes.push(format!(
            "{FORMAT} allows no quotation mark, line break or control character in a label, so those are replaced"
        ));
    }
    Ok(Export { text, notes })
}

fn list(
    text: &mut String,
    keyword: &str,
    arcs: &[WeightedPlace],
    ids: &Ids,
) -> Result<(), ExportError> {
    if arcs.is_empty() {
        return Ok(());
    }
    text.push_str("  ");
    text.push_str(keyword);
    for &(place, weight) in arcs {
        let name = format!(" \"{}\"", &ids[place]);
        if name.len().saturating_mul(weight as usize)
            > limits::FILE_BYTES.saturating_sub(text.len())
        {
            return Err(ExportError::TooLarge { format: FORMAT });
        }
        text.push_str(&name.repeat(weight as usize));
    }
    text.push('\n');
    Ok(())
}

/// The format has no escapes.
fn quotable(sign: char) -> char {
    match sign {
        '"' => '\'',
        '\n' | '\r' => ' ',
        _ => names::printable(sign),
    }
}
