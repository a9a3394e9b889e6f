//! A case that is stuck at a split, since none of its conditions holds.

use joinwise_model::{Finding, Kind, Severity};

use super::history::History;

/// The reader's warning about that split has the values, so the error is made from it.
pub(super) fn stuck_at_splits<'a>(history: &'a History) -> impl Iterator<Item = Finding> + 'a {
    let model = history.model;
    let dead_ends = (history.stuck_places()).filter(|&it| model.net.consumers(it).is_empty());
    let gaps = dead_ends.filter_map(|place| {
        let split = Some(model.origins[place].element);
        let mut gaps = model
            .remarks
            .iter()
            .filter(|it| it.kind == Kind::ConditionGap);
        gaps.find(|gap| gap.elements().next() == split)
    });
    gaps.map(|gap| Finding {
        kind: Kind::Deadlock,
        severity: Severity::Error,
        message: format!("the case is stuck, since {}", gap.message),
        mentions: gap.mentions[..1].to_vec(),
        ..gap.clone()
    })
}
