//! Messages that stay unread or are lost, and ends that are reached twice.

use joinwise_model::{Assumption, Finding, Kind, Probe, Question, Remark};

use crate::bpmn::diagram::Diagram;
use crate::bpmn::translate::Translated;

pub(super) fn probes(diagram: &Diagram<'_>, translated: &Translated) -> Vec<Probe> {
    let mut probes = Vec::new();
    for (message, buffer) in diagram.messages.iter().zip(&translated.buffers) {
        probes.extend(buffer.loss.map(|loss| Probe {
            question: Question::CanFire(vec![loss]),
            remark: Remark::Assumption(Assumption {
                message: "a message that finds two others unread is lost".to_owned(),
                elements: vec![message.flow],
            }),
        }));
        let [from, to] =
            [message.from, message.to].map(|end| diagram.table.describe(diagram.element(end)));
        let text = format!("a case can end with the message from {from} to {to} unread");
        probes.push(Probe {
            question: Question::LeftMarked(buffer.unread),
            remark: Remark::Finding(
                Finding::warning(Kind::UnreadMessage, text).on(message.flow, "can stay unread"),
            ),
        });
    }
    for (end, steps) in &translated.busy_ends {
        let event = diagram.element(*end);
        let text = format!("one case can reach {} twice", diagram.table.describe(event));
        let warning = Finding::warning(Kind::RepeatedEnd, text)
            .on(event, "reached by parallel branches")
            .with_help("join the branches first, or give each its own end event");
        let scope = diagram.scope(*end);
        let runs_again =
            diagram.levels[scope].host.is_some() || !diagram.starting_messages(scope).is_empty();
        probes.push(Probe {
            question: Question::CanFireTwice {
                steps: steps.clone(),
                restarts: if runs_again {
                    translated.openings[scope].clone()
                } else {
                    Vec::new()
                },
            },
            remark: Remark::Finding(warning),
        });
    }
    probes
}
