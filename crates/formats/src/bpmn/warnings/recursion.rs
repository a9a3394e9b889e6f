//! The cause of a livelock at a call into the same file.

use joinwise_model::{Finding, Kind};

use crate::bpmn::diagram::Diagram;

pub(super) fn endless_calls(diagram: &Diagram<'_>) -> impl Iterator<Item = Finding> {
    let calls = (0..diagram.nodes.len()).filter(|&node| diagram.nodes[node].never_returns);
    calls.map(|node| {
        let call = diagram.element(node);
        let message = format!(
            "{} never returns: what it calls goes into an endless recursion on every way to its end",
            diagram.table.describe(call)
        );
        Finding::note(Kind::Structure, message)
            .on(call, "never returns")
            .with_help("give the called process a way to its end without such a call")
            .explaining(Kind::Livelock, [call])
    })
}
