//! Markings that list their places, as ProM's final markings do.

use joinwise_model::Invalid;
use joinwise_net::Marking;

use super::labels;
use super::pages::Contents;
use crate::limits;
use crate::petri::Draft;
use crate::xml::Node;

/// Empty ones too.
pub(super) fn finals<'a>(
    draft: &Draft<'_>,
    contents: &Contents<'a>,
    beside: Option<Node<'a>>,
) -> Result<Vec<Marking>, Invalid> {
    let lists = contents.final_markings.iter().copied().chain(beside);
    lists
        .clone()
        .try_for_each(|list| require_only("marking", list))?;
    let mut finals = read_all(draft, lists.flat_map(|list| list.children_named("marking")))?;
    if finals.iter().all(Marking::is_empty) {
        finals.extend(final_in_places(contents)?);
    }
    Ok(finals)
}

pub(super) fn read_all<'a>(
    draft: &Draft<'_>,
    markings: impl Iterator<Item = Node<'a>>,
) -> Result<Vec<Marking>, Invalid> {
    (markings.enumerate())
        .map(|(before, marking)| {
            limits::check_markings(before + 1, draft.net.place_count(), marking.start_tag())?;
            read(draft, marking)
        })
        .collect()
}

fn read(draft: &Draft<'_>, node: Node<'_>) -> Result<Marking, Invalid> {
    require_only("place", node)?;
    let mut marking = Marking::empty(draft.net.place_count());
    for entry in node.children_named("place") {
        let head = entry.start_tag();
        let place = draft.place_named(labels::required(entry, "idref")?, "the marking", head)?;
        let count = labels::content(entry)
            .ok_or_else(|| Invalid::syntax(head, "this place of a marking has no token count"))?
            .count("token count")?;
        marking[place] = limits::check_tokens(u64::from(marking[place]) + u64::from(count), head)?;
    }
    Ok(marking)
}

fn require_only(name: &str, list: Node<'_>) -> Result<(), Invalid> {
    let known = [name, "name", "graphics", "toolspecific"];
    let Some(other) = list.children().find(|child| !known.contains(&child.name())) else {
        return Ok(());
    };
    let message = format!(
        "a <{}> lists <{name}> elements, so this <{}> cannot be read",
        list.name(),
        other.name()
    );
    Err(Invalid::syntax(other.start_tag(), message))
}

/// ProM's data nets store the final marking in the places themselves.
fn final_in_places(contents: &Contents<'_>) -> Result<Option<Marking>, Invalid> {
    let counts = contents
        .places
        .iter()
        .map(|item| labels::FINAL_MARKING.count(item.node));
    let marking = Marking::from(counts.collect::<Result<Vec<_>, _>>()?);
    Ok(Some(marking).filter(|marking| !marking.is_empty()))
}
