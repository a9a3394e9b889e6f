//! Real UML activities. The corpus has no answers for them, so these are model-labelled: each was
//! worked out from the activity's edges, for the reason beside it.

use std::path::Path;

use crate::Test;

pub const TESTS: &[Test] = &[
    ("uml::verdicts_follow_the_edges", verdicts_follow_the_edges),
    ("uml::misreads", |corpus| {
        let is_uml = |file: &str| file.ends_with(".uml") || file == "magicdraw";
        crate::cases::meet(&corpus.join("misread"), is_uml);
    }),
];

/// The file, the activity, the kind of its fault, and the elements that the fault must name.
const EXPECTED: [(&str, &str, Option<&str>, &[&str]); 8] = [
    // Both philosophers loop, and there is no final node.
    ("2p.uml", "HaveDinner", Some("livelock"), &[]),
    // Action1 waits at a pin for Action2, which comes after it. A second thread reaches an activity
    // final node, so nothing stays stuck, but all from Action1 on is dead.
    (
        "EA_XMI21.xmi",
        "EA_Activity1",
        Some("dead_transition"),
        DEAD_IN_EA,
    ),
    // It owns two edges, which make a sequence of three actions.
    ("VP_XMI21.xmi", "Activity1", None, &[]),
    // The same drawing as in Enterprise Architect.
    (
        "VP_XMI21.xmi",
        "activity_id",
        Some("dead_transition"),
        DEAD_IN_VP,
    ),
    // An initial node alone.
    ("agency.uml", "to Pay a Trip", None, &[]),
    // A decision, with a fork and its join on one side, and a decision and its merge inside those.
    ("agency.uml", "To reserve a trip", None, &[]),
    // A loop returns to the first action with no merge node, so that action joins its two edges.
    (
        "agency.uml",
        "Sales",
        Some("deadlock"),
        &["Initialize contact"],
    ),
    // One sequence of three actions, a parameter that goes to a store, and nodes with no edge.
    ("model.uml", "Test", None, &[]),
];
const DEAD_IN_EA: &[&str] = &[
    "Action1",
    "Action2",
    "Activity1",
    "AcceptEventAction1",
    "SendSignalAction",
];
const DEAD_IN_VP: &[&str] = &[
    "Action1",
    "Action2",
    "AcceptEventAction",
    "AcceptEventAction2",
    "SendSignalAction",
];

fn verdicts_follow_the_edges(corpus: &Path) {
    let reports = joinwise::check(corpus.join("uml"));
    assert_eq!(reports.len(), EXPECTED.len());
    for (report, (file, activity, fault, labels)) in reports.iter().zip(EXPECTED) {
        assert!(report.file().ends_with(file), "{report}");
        assert_eq!(report.model(), Some(activity));
        let Some(fault) = fault else {
            assert_eq!(report.verdict(), joinwise::Verdict::Sound, "{report}");
            continue;
        };
        let finding = &report.findings()[0];
        assert_eq!(finding.kind, fault, "{report}");
        for &label in labels {
            let mut named = finding.elements.iter();
            assert!(
                named.any(|it| it.label.as_deref() == Some(label)),
                "{label}: {report}"
            );
        }
    }
}
