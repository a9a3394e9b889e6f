//! What the reports say about each kind of fault, in each language.

use serde_json::Value;

use crate::support::{Folder, joinwise, report_on};

fn first_message(path: &str) -> String {
    let report = joinwise(&format!("check --format json {path}")).report();
    report["findings"][0]["message"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn process(nodes: &str, paths: &str) -> String {
    let mut text = format!("<process>{nodes}");
    for path in paths.split_whitespace() {
        let stops: Vec<&str> = path.split('>').collect();
        for (from, to) in stops.iter().zip(&stops[1..]) {
            text += &format!("<sequenceFlow sourceRef='{from}' targetRef='{to}'/>");
        }
    }
    text + "</process>"
}

fn bpmn_report(body: &str) -> Value {
    let file = format!(
        "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'>{body}</definitions>"
    );
    report_on("check", "a.bpmn", &file)
}

fn kinds(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().into_iter().flatten();
    findings
        .filter_map(|finding| finding["kind"].as_str())
        .collect()
}

#[test]
fn a_deadlock_names_who_waits_for_what_and_why_it_does_not_come() {
    for (path, message) in [
        (
            "examples/order.bpmn",
            "the parallel gateway 'Ship' waits for a token from 'Pack', which was skipped at 'In stock?'",
        ),
        (
            "examples/quote.bpmn",
            "the catch event 'Quote received' waits for a message from 'Send a quote', which was skipped at 'Can supply?'",
        ),
        (
            "examples/tender.json",
            "the AND connector 'Ready for approval' waits for a token from 'Accept the application', which was skipped at 'Application accepted?'",
        ),
        (
            "xrl/unsound/condition.xrl",
            "the wait_all on line 16 waits for the event 'valued', whose task 'value_house' was skipped at 'large amount'",
        ),
        (
            "xrl/unsound/task.xrl",
            "the wait_all on line 6 waits for the event 'approved', whose task 'approve' can only come after this wait",
        ),
        (
            "xrl/unsound/wait_all.xrl",
            "the wait_all on line 7 waits for the event 'paid', whose task 'pay' is held up at the wait_all on line 15: they wait for each other",
        ),
        (
            "xrl/unsound/parallel_sync.xrl",
            "the parallel_sync on line 6 waits for the condition 'room free', which has stopped at the stop on line 13",
        ),
        (
            "xrl/unsound/parallel_part_sync.xrl",
            "the parallel_part_sync on line 6 waits for one more branch, but too many have stopped, the last at the stop on line 21",
        ),
    ] {
        assert_eq!(first_message(path), message);
    }
}

#[test]
fn each_sample_net_shows_the_fault_that_it_is_named_after() {
    for name in [
        "deadlock",
        "livelock",
        "unbounded",
        "improper-completion",
        "dead-transition",
    ] {
        let report = joinwise(&format!("check --format json pnml/{name}.pnml")).report();
        assert_eq!(kinds(&report)[0], name.replace('-', "_"));
    }
}

#[test]
fn what_a_deadlock_starves_belongs_under_it() {
    let report = joinwise("check --format json tests/reported/xor_into_and.bpmn").report();
    assert_eq!(kinds(&report), ["deadlock"]);
    assert_eq!(report["properties"]["no_dead_transitions"], false);
    let elements = report["findings"][0]["elements"].as_array().unwrap();
    assert!(
        elements.iter().any(|element| element["id"] == "C"),
        "{elements:?}"
    );
}

#[test]
fn a_gateway_with_a_generated_id_is_named_by_its_neighbour() {
    let nodes = "<startEvent id='s'/><task id='a' name='Check'/><parallelGateway id='Gateway_06tqqfq'/>\
        <task id='b' name='Pay'/><task id='c'/><exclusiveGateway id='merge'/><endEvent id='e'/>";
    let report = bpmn_report(&process(
        nodes,
        "s>a>Gateway_06tqqfq>b>merge>e Gateway_06tqqfq>c>merge",
    ));
    assert_eq!(
        report["findings"][0]["message"],
        "the parallel branches from the parallel gateway after 'Check' meet at the exclusive gateway \
         'merge' without being joined, so 'e' is reached twice at once"
    );
}

#[test]
fn a_dead_activity_names_the_loose_flow_as_its_likely_cause() {
    let nodes = "<startEvent id='s'/><task id='a'/><sequenceFlow sourceRef='gone' targetRef='a'/>";
    let report = bpmn_report(&process(nodes, ""));
    assert_eq!(kinds(&report), ["dead_transition", "ignored_flow"]);
    assert!(
        report["findings"][0]
            .to_string()
            .contains("a likely cause: a sequence flow to the task 'a'")
    );
}

#[test]
fn an_end_reached_twice_is_a_warning_unless_its_subprocess_ran_twice() {
    let nodes = "<startEvent id='s'/><parallelGateway id='f'/><task id='a'/><task id='b'/><endEvent id='e'/>";
    let report = bpmn_report(&process(nodes, "s>f>a>e f>b>e"));
    assert_eq!(
        (&report["verdict"], kinds(&report)),
        (&"sound".into(), vec!["repeated_end"])
    );

    let inner = process(
        &format!("<standardLoopCharacteristics/>{nodes}"),
        "s>f>a>e f>b",
    );
    let report = bpmn_report(&process(&inner.replace("process>", "subProcess>"), ""));
    assert_eq!(
        (&report["verdict"], kinds(&report)),
        (&"sound".into(), vec![])
    );
}

#[test]
fn unread_and_lost_messages_are_reported_only_where_they_happen() {
    let sender = |paths| {
        process(
            "<startEvent id='s'/><task id='send'/><exclusiveGateway id='x'/><endEvent id='e'/>",
            paths,
        )
    };
    let rest = "<collaboration><messageFlow sourceRef='send' targetRef='read'/></collaboration>\
        <process><startEvent id='s2'/><task id='read'/><sequenceFlow sourceRef='s2' targetRef='read'/></process>";
    let once = bpmn_report(&(sender("s>send>x>e") + rest));
    assert_eq!(
        (kinds(&once), &once["assumptions"]),
        (vec![], &Value::Array(Vec::new()))
    );
    let often = bpmn_report(&(sender("s>send>x>e x>send") + rest));
    assert_eq!(kinds(&often), ["unread_message"]);
    assert!(often["assumptions"].to_string().contains("is lost"));
}

#[test]
fn a_fault_between_pools_says_so() {
    let report = joinwise("check --format json examples/quote.bpmn").report();
    assert!(report.to_string().contains("the fault lies between pools"));
    assert_eq!(joinwise("check --per-process examples/quote.bpmn").code, 0);
}

#[test]
fn the_papers_cases_come_out_as_published() {
    assert_eq!(
        joinwise("check examples/atm.bpmn examples/tender.uml examples/cancer.dot").code,
        0
    );
    assert_eq!(joinwise("check examples/tender.json").code, 1);
    assert_eq!(
        first_message("examples/cancer.dot"),
        "every run ends: no loop can repeat for ever"
    );
    let unlimited = include_str!("../../examples/cancer.dot").replace(", max_runs=5", "");
    let report = report_on("check", "cancer.dot", &unlimited);
    assert!(
        report["findings"][0]
            .to_string()
            .contains("a loop can repeat for ever")
    );
    assert_eq!(report["verdict"], "sound");
}

#[test]
fn a_long_run_is_shown_around_the_choice_that_leads_to_the_deadlock() {
    let chain = |name: &str| {
        (0..30)
            .map(|step| format!("{name}{step} -> "))
            .collect::<String>()
    };
    let graph = format!(
        "digraph {{ s [kind=start]; e [kind=end]; x, m [kind=xor]; f, j [kind=and]
            s -> {} f -> x -> a -> j -> m -> e; f -> j; x -> {} m }}",
        chain("before"),
        chain("after")
    );
    let shown = Folder::with(&[("a.dot", &graph)])
        .joinwise("check a.dot")
        .stdout;
    assert!(
        shown.contains("before29") && shown.contains("x [to after0]"),
        "{shown}"
    );
    assert!(shown.contains("(30 steps elsewhere)"), "{shown}");
}
