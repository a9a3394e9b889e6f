//! The net's variables and steps.

use joinwise_net::{Budget, Completion, Limit, Marking, PlaceId, TransitionId};

use super::{Writer, all, any};

impl Writer<'_> {
    pub(super) fn machine(&mut self, budget: &Budget) -> Result<(), Limit> {
        let last_step = self.net.transition_count().max(2) - 1;
        self.line(format!("IVAR\n  step : 0..{last_step};\nVAR"));
        for place in self.net.places() {
            let bound = self.bounds[place.index()];
            self.line(format!("  {} : 0..{bound};", self.place(place)));
        }
        self.line("DEFINE");
        for step in self.net.transitions() {
            self.line(format!("  {} := {};", self.enabled(step), self.guard(step)));
        }
        let can_move = any(self.net.transitions().map(|step| self.enabled(step)));
        let initial = any(self.model.starts().iter().map(|start| self.exactly(start)));
        self.line(format!("  stuck := !({can_move});"));
        self.line(format!("  initial := {initial};"));
        self.line(format!("  final := {};", self.is_final()));
        self.line("  deadlock := stuck & !final;\nINIT initial");
        let moves = any(self.net.transitions().map(|step| self.fires(step)));
        self.line(format!("TRANS stuck | {moves}\nASSIGN"));
        for place in self.net.places() {
            budget.check()?;
            self.update(place);
        }
        Ok(())
    }

    fn guard(&self, step: TransitionId) -> String {
        let arcs = &self.net[step];
        let present = arcs
            .needs()
            .map(|(place, weight)| format!("{} >= {weight}", self.place(place)));
        let inhibitors = arcs.inhibitors.iter();
        let absent = inhibitors.map(|&(place, weight)| format!("{} < {weight}", self.place(place)));
        let room = arcs.outputs.iter().filter_map(|&(place, _)| {
            let capacity = self.net.capacity(place)?;
            Some(format!("{} <= {capacity}", self.after(place, step)))
        });
        all(present.chain(absent).chain(room))
    }

    /// The tokens in `place` once `step` has fired.
    fn after(&self, place: PlaceId, step: TransitionId) -> String {
        let arcs = &self.net[step];
        if arcs.resets.binary_search(&place).is_ok() {
            return arcs.gives(place).to_string();
        }
        let name = self.place(place);
        match i64::from(arcs.gives(place)) - i64::from(arcs.takes(place)) {
            0 => name,
            gain @ 1.. => format!("{name} + {gain}"),
            loss => format!("{name} - {}", -loss),
        }
    }

    /// NuSMV wants a value within the range in unreachable states too, so a gain has a condition.
    fn update(&mut self, place: PlaceId) {
        let net = &self.net;
        let mut steps = [
            net.producers(place),
            net.consumers(place),
            net.resetters(place),
        ]
        .concat();
        steps.sort_unstable();
        steps.dedup();
        let (name, bound) = (self.place(place), self.bounds[place.index()]);
        self.line(format!("  next({name}) := case"));
        for step in steps {
            let (fires, value) = (self.fires(step), self.after(place, step));
            if value != name {
                self.line(match self.net[step].gives(place) {
                    0 => format!("    {fires} : {value};"),
                    _ => format!("    {fires} & {value} <= {bound} : {value};"),
                });
            }
        }
        self.line(format!("    TRUE : {name};\n  esac;"));
    }

    fn exactly(&self, marking: &Marking) -> String {
        let places = self.net.places();
        all(places.map(|place| format!("{} = {}", self.place(place), marking[place])))
    }

    fn is_final(&self) -> String {
        match self.model.goal.as_ref().map(|goal| &goal.completion) {
            Ok(Completion::Exactly(finals)) => any(finals.iter().map(|end| self.exactly(end))),
            Ok(Completion::Resting { places, .. }) => {
                let busy = self
                    .net
                    .places()
                    .filter(|place| !places.contains(place.index()));
                all(busy.map(|place| format!("{} = 0", self.place(place))))
            }
            Err(_) => "FALSE".to_owned(),
        }
    }
}
