//! The steps by which an exception leaves a protected node, and by which the case goes on.

use hashbrown::HashMap;
use joinwise_model::{Invalid, PlaceRole, StepRole};
use joinwise_net::{PlaceId, Transition};

use super::Translator;
use crate::control::{Exit, ScopeId, Stay};
use crate::uml::diagram::{Catch, OUTERMOST, Role};

impl Translator<'_> {
    /// Every action must have its running place.
    pub(super) fn add_exceptions(&mut self) -> Result<(), Invalid> {
        let failures = self.add_failures()?;
        for catch in &self.diagram.catches {
            self.encoder.check(self.element(catch.host))?;
            self.add_catch(catch, &failures)?;
        }
        for &raiser in &self.diagram.uncaught {
            let entry = Transition::between([self.running[&raiser]], []);
            for step in
                self.encoder
                    .pass(raiser, &StepRole::Ends, vec![entry], vec![Exit::default()])
            {
                self.encoder.empty_scope(step, OUTERMOST);
            }
        }
        Ok(())
    }

    fn add_catch(
        &mut self,
        catch: &Catch,
        failures: &HashMap<ScopeId, PlaceId>,
    ) -> Result<(), Invalid> {
        let &Catch { host, event, .. } = catch;
        let mut abort = Transition::between([self.running[&host]], []);
        if let Some(done) = catch.done {
            // A body can serve several nodes, so the net remembers which one goes on.
            let handling = self
                .encoder
                .stay(host, Stay::Running, "handling", PlaceRole::Running);
            abort = abort.giving([handling]);
            let entry = Transition::between(self.places_at(done), []).taking([handling]);
            let exits = self.encoder.exits(host)?;
            self.encoder.pass(host, &StepRole::Ends, vec![entry], exits);
        }
        let raised = catch.raisers.iter().map(|&raiser| {
            let running = (raiser != host).then(|| self.running[&raiser]);
            (raiser, StepRole::Ends, running)
        });
        let mut causes: Vec<_> = raised.collect();
        if causes.is_empty() {
            let failure = self.inside(host).and_then(|inner| failures.get(&inner));
            causes.push((event, StepRole::Silent, failure.copied()));
        }
        for (node, role, cause) in causes {
            let (entry, exits) = (abort.clone().taking(cause), self.encoder.exits(event)?);
            for step in self.encoder.pass(node, &role, vec![entry], exits) {
                self.empty_inside(step, host);
            }
        }
        Ok(())
    }

    /// A handler that no raise reaches stands for an action that fails. If it could run at any time,
    /// it would free a case that is stuck inside its node. Returns, for each such node's scope that
    /// has actions, the place that says one has failed.
    fn add_failures(&mut self) -> Result<HashMap<ScopeId, PlaceId>, Invalid> {
        let diagram = self.diagram;
        let unreached = diagram
            .catches
            .iter()
            .filter(|catch| catch.raisers.is_empty());
        let hosts: HashMap<_, _> = unreached
            .filter_map(|catch| Some((self.inside(catch.host)?, catch.host)))
            .collect();
        let mut failures = HashMap::new();
        for (node, role) in diagram.roles.iter().enumerate() {
            let (Role::Drawn(_, None), Some(&running)) = (role, self.running.get(&node)) else {
                continue;
            };
            let own = Some(diagram.wiring.nodes[node].scope);
            let around = std::iter::successors(own, |&scope| diagram.wiring.scopes[scope].parent);
            for scope in around.filter(|scope| hosts.contains_key(scope)) {
                let (element, host) = (self.element(node), self.element(hosts[&scope]));
                self.encoder.check(element)?;
                let failed = *failures.entry(scope).or_insert_with(|| {
                    self.encoder
                        .token(scope, host, "failed", PlaceRole::Bookkeeping)
                });
                let arcs = Transition::between([], [failed])
                    .reading([running])
                    .inhibited_by([failed]);
                self.encoder.step(element, "fail", StepRole::Silent, arcs);
            }
        }
        Ok(failures)
    }
}
