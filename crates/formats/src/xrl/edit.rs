//! Changes in an XRL route.

use crate::edit::Change;
use crate::edit::markup::{Markup, Tag};

pub(crate) fn apply(mut markup: Markup<'_>, changes: &[Change]) -> Option<String> {
    for change in changes {
        match *change {
            Change::AddTimeout(wait) => {
                let wait = markup.node(wait)?;
                // The DTD demands a time, which only the modeller can know.
                let timeout = Tag::like(wait, "timeout")
                    .with("time", "1 day")
                    .with("type", "relative");
                markup.insert_child(wait, |_| true, timeout);
            }
            Change::MoveAfter { element, after } => {
                let (element, after) = (markup.node(element)?, markup.node(after)?.span());
                let moved = [
                    markup.splices.gap_before(after.start),
                    markup.splices.get(element.span()),
                ]
                .concat();
                markup.remove(element);
                markup.splices.insert(after.end, moved);
            }
            Change::Rename { block, tag } => {
                let block = markup.node(block)?;
                markup.rename(block, tag);
                markup.remove_attribute(block, "number");
            }
            _ => return None,
        }
    }
    markup.finish()
}
