//! The diagnosis of BPMN processes and UML activities, which is that of the same graph.

use fastrand::Rng;
use joinwise_model::{Kind, Model, Severity};
use joinwise_net::Budget;
use joinwise_testkit::blocks::Nesting;
use joinwise_testkit::cases;
use joinwise_testkit::charts::Pattern::{Choice, Gather, Inclusive, Overlap, Parallel, Sequence};
use joinwise_testkit::charts::{Chart, Pattern};
use joinwise_testkit::models::{activity, model, process};

use super::{diagnosis, summary};
use crate::joins::{Declined, diagnose};

const LOOP_FREE: &[Pattern] = &[Sequence, Choice, Parallel, Overlap, Inclusive, Gather];

fn faulty_joins(model: &Model) -> Vec<(&str, Kind, bool)> {
    let joins = summary(model).joins.into_iter();
    let id = |element| model.elements[element].id.as_str();
    let mut joins: Vec<_> = (joins.map(|it| (id(it.join), it.fault, it.is_root_cause))).collect();
    joins.sort_unstable();
    joins
}

fn pairs(model: &Model) -> Vec<(&str, &str, bool, bool)> {
    let id = |element| model.elements[element].id.as_str();
    let pairs = summary(model).pairs.into_iter();
    let pairs = pairs.map(|it| (id(it.split), id(it.join), it.is_strong, it.is_proper));
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs
}

#[test]
fn a_process_has_the_faulty_joins_and_pairs_of_its_graph() {
    let mut faulty = 0;
    for seed in cases(200) {
        let chart = Chart::nested(seed, 16, LOOP_FREE, Nesting::Bushy);
        let chart = chart.edited(&mut Rng::with_seed(seed));
        let graph = model("graph.dot", &chart.to_graph());
        let process = model("process.bpmn", &chart.to_bpmn());
        if let Err(Declined::Loop(_)) = diagnose(&graph, &Budget::unlimited()) {
            continue;
        }
        assert_eq!(faulty_joins(&process), faulty_joins(&graph), "seed {seed}");
        assert_eq!(pairs(&process), pairs(&graph), "seed {seed}");
        let findings = diagnosis(&process).findings;
        let is_played = findings.iter().all(|finding| finding.witness.is_some());
        assert!(is_played, "{}", process.source.text);
        faulty += usize::from(!findings.is_empty());
    }
    assert!(faulty > 50, "{faulty}");
}

#[test]
fn a_task_merges_its_flows_and_forks_them() {
    let model = process(
        "startEvent:s task:first task:a task:b task:last endEvent:e",
        "s>first>a>last>e first>b>last",
    );
    let fault = ("last", Kind::LackOfSynchronization, true);
    assert_eq!(faulty_joins(&model), [fault]);
    assert_eq!(pairs(&model), [("first", "last", true, false)]);
}

#[test]
fn an_end_event_is_no_join() {
    let model = process(
        "startEvent:s parallelGateway:fork task:a task:b endEvent:e",
        "s>fork>a>e fork>b>e",
    );
    assert!(summary(&model).strongly_correct);
}

#[test]
fn start_events_are_alternatives() {
    let model = process(
        "startEvent:mail startEvent:call parallelGateway:join task:a endEvent:e",
        "mail>join>a>e call>join",
    );
    assert_eq!(faulty_joins(&model), [("join", Kind::Deadlock, true)]);
    let message = &diagnosis(&model).findings[0].message;
    assert!(message.contains("when the case starts at"), "{message}");
}

#[test]
fn a_process_that_jumps_is_declined_by_the_element() {
    let model = process(
        "startEvent:s intermediateThrowEvent:jump:link intermediateCatchEvent:land:link endEvent:e",
        "s>jump land>e",
    );
    let declined = diagnose(&model, &Budget::unlimited()).unwrap_err();
    assert!(matches!(declined, Declined::Element(name) if name.contains("'jump'")));
}

#[test]
fn a_join_that_an_activity_final_clears_is_inactive_and_no_error() {
    for (end, severity) in [("Activity", Severity::Note), ("Flow", Severity::Error)] {
        let nodes = format!(
            "InitialNode:s ForkNode:2 DecisionNode:3 JoinNode:4 MergeNode:5 {end}FinalNode:e"
        );
        let model = activity(&nodes, "s>2>3>4>5>e 2>4 3>5");
        assert_eq!(faulty_joins(&model), [("4", Kind::Deadlock, true)]);
        assert!(summary(&model).well_behaved);
        assert_eq!(diagnosis(&model).findings[0].severity, severity);
    }
}

#[test]
fn instances_do_not_describe_a_split_that_its_conditions_narrow() {
    let has_instances = |second: &str| {
        let flow = |condition: &str| {
            format!(
                "<sequenceFlow sourceRef='a' targetRef='b'>\
                 <conditionExpression>{condition}</conditionExpression></sequenceFlow>"
            )
        };
        let text = format!(
            "<definitions><process isExecutable='true'><task id='a'/><task id='b'/>{}{}</process></definitions>",
            flow("x"),
            flow(second)
        );
        diagnose(&model("a.bpmn", &text), &Budget::unlimited()).is_ok()
    };
    assert_eq!([has_instances("y"), has_instances("not x")], [true, false]);
}
