//! Routing transitions that may be dead in a sound route, each with the note that says so.

use joinwise_model::{ElementId, Finding, Kind, Probe, Question, Remark, wording};
use joinwise_net::TransitionId;

use super::Translator;

impl Translator<'_> {
    pub(super) fn note_if_events_never_end(
        &mut self,
        wait: ElementId,
        events: &[usize],
        exit: TransitionId,
    ) {
        if !self.outlook[wait].may_start {
            return;
        }
        let declaration = |&event: &usize| self.route.events[event].first_declaration;
        let name = |event| wording::quote(self.route.elements[declaration(event)].name());
        let message = format!(
            "{} never ends by {} {}",
            self.describe(wait),
            if events.len() == 1 {
                "the event"
            } else {
                "the events"
            },
            wording::list(events.iter().map(name), "and"),
        );
        let note = Finding::note(Kind::DeadTransition, message).on(wait, "waits here");
        let note = match events {
            [event] => note.on(declaration(event), "never occurs before that wait is over"),
            _ => note,
        };
        self.note_if_dead(vec![exit], note);
    }

    pub(super) fn note_if_never_joined(&mut self, block: ElementId, join: TransitionId) {
        if self.outlook[block].may_start && !self.outlook[block].may_complete {
            let message = format!("{} never completes", self.describe(block));
            let note = Finding::note(Kind::DeadTransition, message)
                .on(block, "its branches end before they are joined");
            self.note_if_dead(vec![join], note);
        }
    }

    /// Position alone shows this one, so it leaves no transition to ask about.
    pub(super) fn note_if_cut_off(&mut self, step: ElementId, blocker: ElementId) {
        if self.outlook[blocker].may_start {
            let message = format!("{} is never reached", self.describe(step));
            let note = Finding::note(Kind::DeadTransition, message)
                .on(step, "")
                .on(blocker, "never completes");
            self.note_if_dead(Vec::new(), note);
        }
    }

    fn note_if_dead(&mut self, steps: Vec<TransitionId>, note: Finding) {
        self.probes.push(Probe {
            question: Question::NeverFires(steps),
            remark: Remark::Finding(note),
        });
    }

    fn describe(&self, id: ElementId) -> String {
        wording::describe(&self.route.elements, self.source, id)
    }
}
