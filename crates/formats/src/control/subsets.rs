//! The ways out of an inclusive split, whose optional flows may come in [groups](Group) that allow
//! only some combinations.
//!
//! An exit names the first group that takes a flow, and what it takes. The later groups then choose
//! one after the other, along a chain of transient places.

use hashbrown::HashSet;
use joinwise_conditions::Group;
use joinwise_model::{Invalid, StepRole};
use joinwise_net::{PlaceId, Transition};

use super::{Encoder, Exit, FlowId, NodeId, Taken};

impl Encoder<'_> {
    pub(super) fn inclusive_exits(
        &mut self,
        node: NodeId,
        open: &[FlowId],
    ) -> Result<Vec<Exit>, Invalid> {
        let wiring = self.wiring;
        let kinds = [
            Taken::Always,
            Taken::Optionally,
            Taken::Alone,
            Taken::ByDefault,
        ];
        let [always, optional, alone, default] = kinds.map(|taken| {
            let is_so = |flow: &FlowId| wiring.flows[*flow].taken == taken;
            open.iter().copied().filter(is_so).collect::<Vec<_>>()
        });
        let free = [Group::free(optional.clone())];
        let groups = match &wiring.nodes[node].groups[..] {
            [] => &free,
            groups => groups,
        };
        let mut exits = self.combinations(node, groups)?;
        add_to_each(&mut exits, &self.exit(&[], &alone));
        let skippable = [optional, alone.clone()].concat();
        for flow in alone {
            self.check(wiring.nodes[node].element)?;
            exits.push(self.exit(&[flow], &without(&skippable, &[&[flow]])));
        }
        add_to_each(&mut exits, &self.exit(&[], &default));
        if !default.is_empty() || (!always.is_empty() && groups.iter().all(Group::can_take_none)) {
            exits.push(self.exit(&default, &skippable));
        }
        add_to_each(&mut exits, &self.exit(&always, &[]));
        Ok(exits)
    }

    /// The ways to take one or more flows of the groups.
    fn combinations(&mut self, node: NodeId, groups: &[Group]) -> Result<Vec<Exit>, Invalid> {
        let mut exits = Vec::new();
        let mut later: Option<PlaceId> = None;
        for (position, group) in groups.iter().enumerate().rev() {
            let none = self.exit(&[], &group.flows);
            exits.retain(|_| group.can_take_none());
            add_to_each(&mut exits, &none);
            let mut own = self.choices(node, group)?;
            add_to_each(&mut own, &Exit::giving(later));
            if position > 0 {
                let mut ways = own.clone();
                if group.can_take_none() {
                    ways.push(Exit::giving(later));
                    add_to_each(&mut ways[own.len()..], &none);
                }
                later = Some(self.link(node, "deciding"));
                let entry = Transition::between(later, []);
                self.pass(node, &StepRole::Routes, vec![entry], ways);
            }
            exits.splice(..0, own);
        }
        Ok(exits)
    }

    /// The ways to take one or more flows of one group.
    fn choices(&mut self, node: NodeId, group: &Group) -> Result<Vec<Exit>, Invalid> {
        let mut exits = Vec::new();
        for choice in &group.choices {
            self.check(self.wiring.nodes[node].element)?;
            let mut ways = self.some_of(node, &choice.optional);
            if !choice.taken.is_empty() {
                ways.push(self.exit(&[], &choice.optional));
            }
            let others = without(&group.flows, &[&choice.taken, &choice.optional]);
            add_to_each(&mut ways, &self.exit(&choice.taken, &others));
            exits.extend(ways);
        }
        // Choices overlap in their smaller subsets.
        let mut seen = HashSet::new();
        exits.retain(|exit| {
            let mut outputs = exit.arcs.outputs.clone();
            outputs.sort_unstable();
            seen.insert(outputs)
        });
        Ok(exits)
    }
}

fn add_to_each(exits: &mut [Exit], addition: &Exit) {
    exits.iter_mut().for_each(|exit| exit.add(addition));
}

fn without(flows: &[FlowId], parts: &[&[FlowId]]) -> Vec<FlowId> {
    let is_left = |flow: &FlowId| !parts.iter().any(|part| part.contains(flow));
    flows.iter().copied().filter(is_left).collect()
}
