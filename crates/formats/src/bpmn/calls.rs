//! What a call activity calls, and which calls can never return.

use hashbrown::HashMap;
use joinwise_model::ElementId;

use super::diagram::Diagram;
use super::kinds::attribute;
use super::references::Reference;
use super::table::Table;
use super::ways::Ways;
use crate::control::{NodeId, ScopeId};

pub(super) struct Call {
    pub node: NodeId,
    /// The process, if it lies in this file.
    pub callee: Option<ScopeId>,
}

impl Diagram<'_> {
    /// Those that name what they call, and not by an expression.
    pub fn calls(&self) -> Vec<Call> {
        let id = |scope: ScopeId| attribute(self.table.xml[self.levels[scope].owner.index()], "id");
        let processes: HashMap<&str, ScopeId> =
            (self.processes().filter_map(|it| Some((id(it)?, it)))).collect();
        let call = |node| {
            let target = self
                .table
                .called_element(self.element(node))
                .filter(|_| self.is_activity(node))?;
            let callee = processes.get(target.id).filter(|_| !target.is_imported);
            Some(Call {
                node,
                callee: callee.copied(),
            })
        };
        (0..self.nodes.len()).filter_map(call).collect()
    }

    pub fn processes(&self) -> impl Iterator<Item = ScopeId> {
        (0..self.levels.len()).filter(|&scope| self.levels[scope].host.is_none())
    }

    pub(super) fn mark_endless_calls(&mut self) {
        let calls = self.calls();
        if calls.iter().all(|call| call.callee.is_none()) {
            return;
        }
        let mut ways = Ways::of(self, &calls);
        // A process that cannot complete for another reason has a fault of its own.
        let at_best = ways
            .implications
            .follow(calls.iter().map(|it| Ways::returns(it.node)));
        for call in &calls {
            let needed = call.callee.map(|it| ways.completes(it));
            let needed = needed.filter(|&fact| at_best[fact as usize]);
            ways.implications.add(Ways::returns(call.node), needed);
        }
        let holds = ways.implications.follow([]);
        for call in calls {
            self.nodes[call.node].never_returns = !holds[Ways::returns(call.node) as usize];
        }
    }
}

impl<'a> Table<'a> {
    /// With any spaces that are written in it, since an engine does not drop them. `None` for an
    /// expression.
    pub fn called_element(&self, activity: ElementId) -> Option<Reference<'a>> {
        let call = Some(self.xml[activity.index()]).filter(|it| it.name() == "callActivity")?;
        let by_zeebe = || {
            Some((
                call.child("extensionElements")?.child("calledElement")?,
                "processId",
            ))
        };
        let (site, name) = by_zeebe().unwrap_or((call, "calledElement"));
        let text = attribute(site, name)?;
        if text.starts_with('=') || text.contains("${") || text.contains("#{") {
            return None;
        }
        let written = site.attributes().iter().find(|it| it.name == name)?;
        Some(self.references.parse(site, &written.value))
    }
}
