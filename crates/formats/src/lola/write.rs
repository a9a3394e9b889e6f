//! Writes a net for LoLA.

use joinwise_model::Model;
use joinwise_net::WeightedPlace;

use crate::export::names::{self, Ids};
use crate::export::{Export, ExportError, WriteOptions, initial_marking, plain, put};

const FORMAT: &str = "LoLA's format";

/// Of nets and of formulas, which name the net's nodes.
const KEYWORDS: &str = "A AF AG AGEF ALLPATH ALWAYS AND AUTOMATON AX BUECHI CONSUME DEADLOCK E EF \
    EFAG EFAGEF EG EVENTUALLY EX EXPATH F FAIR FALSE FIREABLE FORMULA G IMPOSSIBLE INITIAL \
    INVARIANT MARKING MAX NEXTSTATE NOT OR PLACE PRODUCE R REACHABLE RELEASE SAFE STRONG \
    TRANSITION TRUE U UNFIREABLE UNTIL WEAK X XOR accept buchi oo";

pub(crate) fn write(model: &Model, _: &WriteOptions) -> Result<Export, ExportError> {
    let notes = plain::admit(model, FORMAT)?;
    if model.net.place_count() == 0 || model.net.transition_count() == 0 {
        return Err(ExportError::Inexpressible {
            format: FORMAT,
            feature: "empty list of places or transitions",
            user: "this net".to_owned(),
        });
    }
    let keywords: hashbrown::HashSet<&str> = KEYWORDS.split_whitespace().collect();
    let ids = Ids::new(model, |id| names::is_xml_id(id) && !keywords.contains(id));
    let places: Vec<&str> = model.net.places().map(|place| &ids[place]).collect();
    let marked: Vec<WeightedPlace> = initial_marking(model).marked().collect();
    let mut text = String::new();
    put!(text, "PLACE\n  {};\n", places.join(",\n  "));
    put!(text, "MARKING {};", list(&marked, &ids));
    for step in model.net.transitions() {
        let arcs = plain::without_read_arcs(&model.net[step]);
        put!(text, "\nTRANSITION {}", &ids[step]);
        put!(text, "  CONSUME {};", list(&arcs.inputs, &ids));
        put!(text, "  PRODUCE {};", list(&arcs.outputs, &ids));
    }
    Ok(Export { text, notes })
}

fn list(arcs: &[WeightedPlace], ids: &Ids) -> String {
    let entries = arcs
        .iter()
        .map(|&(place, weight)| format!("{}: {weight}", &ids[place]));
    entries.collect::<Vec<_>>().join(", ")
}
