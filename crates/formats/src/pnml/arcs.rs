//! Arcs, with their kinds and weights.

use joinwise_model::{ArcKind, ElementId, Finding, Invalid, Kind, wording::quote};

use super::labels::Label;
use super::pages::{Contents, Item};
use super::{graphics, labels, record};
use crate::petri::{Arc, Draft};
use crate::xml::Node;

/// Appends each arc's element and XML to `parts`. Returns warnings.
pub(super) fn add<'a>(
    draft: &mut Draft<'_>,
    contents: &Contents<'a>,
    bend_offset: f64,
    parts: &mut Vec<(ElementId, Node<'a>)>,
) -> Result<Vec<Finding>, Invalid> {
    let mut warnings = Vec::new();
    for &Item { node, sheet } in &contents.arcs {
        let head = node.start_tag();
        let source = labels::required(node, "source")?;
        let target = labels::required(node, "target")?;
        let mut ends = [(source, target), (target, source)].into_iter();
        if let Some((subprocess, place)) = ends.find(|end| contents.inlined.contains_key(end.0)) {
            draft.place_named(place, "the arc", head)?;
            if !contents.inlined[subprocess].contains(place) {
                warnings.push(unused_border(subprocess, place).at(head, ""));
            }
            continue;
        }
        let recorded = labels::ARC_TYPE.read(record::of(node)?.unwrap_or(node), kind)?;
        let kind = labels::ARC_TYPE
            .read(node, kind)?
            .or(recorded)
            .unwrap_or(ArcKind::Normal);
        let arc = Arc {
            from: draft.node(source, "the arc", head)?,
            to: draft.node(target, "the arc", head)?,
            kind,
            weight: match kind {
                ArcKind::Reset => 1,
                _ => labels::WEIGHT.read(node, Label::weight)?.unwrap_or(1),
            },
        };
        let element = draft.arc(&arc, node.attribute("id"), head)?;
        parts.push((element, node));
        let element = &mut draft.elements[element];
        element.span = node.span();
        element.geometry.waypoints = graphics::bends(node, bend_offset);
        element.geometry.sheet = sheet;
    }
    Ok(warnings)
}

fn kind(label: Label<'_>) -> Result<ArcKind, Invalid> {
    match label.text.to_ascii_lowercase().as_str() {
        "normal" | "regular" => Ok(ArcKind::Normal),
        "inhibitor" | "inhibition" | "tapninhibitor" => Ok(ArcKind::Inhibitor),
        "reset" => Ok(ArcKind::Reset),
        "read" | "test" | "biflow" => Ok(ArcKind::Read),
        _ => {
            let message = format!("the arc type {} is not supported", quote(label.text));
            Err(Invalid::syntax(label.span, message)
                .with_help("the types are normal, read, inhibitor and reset"))
        }
    }
}

fn unused_border(subprocess: &str, place: &str) -> Finding {
    let [subprocess, place] = [subprocess, place].map(quote);
    let message = format!(
        "the arc between {place} and the subprocess {subprocess} is left out, since the subprocess does not contain that place"
    );
    Finding::warning(Kind::IgnoredFlow, message)
}
