//! The page, the still drawings and SARIF, as documents.

mod html;
mod sarif;
mod svg;

use std::sync::Arc;

use joinwise_model::{Finding, Kind, Model, Report, Verdict};
use joinwise_net::Run;
use serde_json::json;

/// Labels that must stay text.
const AWKWARD: [&str; 7] = [
    "</script><script>alert(1)</script>",
    "<!-- ]]> </svg> </style>",
    r#"say "yes" & 'no' &amp;"#,
    "first line\r\nsecond line",
    "מאשר את ההזמנה",
    "موافقة على الطلب",
    "ship 👩🏽‍🔬📦",
];

fn read(name: &str, text: &str) -> Model {
    let mut reading = joinwise_formats::read(name, text.as_bytes(), &Default::default());
    reading.remove(0).expect("the model is valid")
}

/// A graph whose AND join waits for both sides of a choice, with a run through the task `label`.
fn deadlock(file: &str, label: &str) -> Report {
    let graph = json!({
        "name": label,
        "nodes": [
            {"id": "s", "kind": "start"},
            {"id": "x", "kind": "xor"},
            {"id": "a", "kind": "task", "label": label},
            {"id": "b", "kind": "task"},
            {"id": "j", "kind": "and"},
            {"id": "e", "kind": "end"},
        ],
        "edges": (["sx", "xa", "xb", "aj", "bj", "je"].map(|ends| json!({"from": ends[..1], "to": ends[1..]}))),
    });
    let model = Arc::new(read(file, &format!("{graph:#}")));
    let [task, join] = ["a", "j"].map(|id| model.elements.find(id).expect("the node exists"));
    let finding = Finding::error(
        Kind::Deadlock,
        format!("the join waits after {}", model.quote(task)),
    )
    .on(join, "waits here")
    .on(task, "has run")
    .with_run(first_run(&model));
    Report {
        findings: vec![finding],
        ..Report::on(&model, Verdict::Unsound)
    }
}

/// Always takes the first transition that is enabled.
fn first_run(model: &Model) -> Run {
    let mut marking = model.starts().remove(0);
    let mut run = Run::default();
    loop {
        let Some(step) = model.net.enabled(&marking).next() else {
            return run;
        };
        model
            .net
            .fire(&mut marking, step)
            .expect("no count overflows");
        run.steps.push(step);
    }
}
