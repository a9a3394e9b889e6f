//! The warnings on BPMN's handlers and events.

use joinwise::{Checker, Report, Verdict};

use crate::sketch::{file, found, process, scope};

const TIMER: &str = "<timerEventDefinition/>";
const ERROR: &str = "<errorEventDefinition/>";
const NONE: [&str; 0] = [];

fn check(body: &str) -> Vec<Report> {
    Checker::new().check_bytes("a.bpmn", file(body))
}

fn boundary(id: &str, host: &str, definition: &str) -> String {
    format!("<boundaryEvent id='{id}' attachedToRef='{host}'>{definition}</boundaryEvent>")
}

fn handler(definition: &str) -> String {
    format!(
        "<subProcess id='h' triggeredByEvent='true'><startEvent id='on'>{definition}</startEvent></subProcess>"
    )
}

#[test]
fn a_rescued_join_is_reported_beside_an_error_elsewhere() {
    let with = |inner: &str, after: &str| {
        let nodes = format!(
            "<subProcess id='h'>{}</subProcess>{}",
            scope("", inner),
            boundary("t", "h", TIMER)
        );
        check(&process("main", &nodes, &format!("s>h>e t>{after}")))
    };
    let stuck = "s1>p1>a>p2>e1 p1>x1>p2 x1>e2";
    assert_eq!(found(&with(stuck, "e"), "rescued_deadlock"), ["p2 t"]);
    let unsound = with(stuck, "x2>b>p3 x2>p3");
    assert_eq!(unsound[0].verdict(), Verdict::Unsound);
    assert_eq!(found(&unsound, "rescued_deadlock"), ["p2 t"]);
    // Not well nested, but every token arrives.
    let crossed = "s1>p1>a>p2>p4>e1 p1>p3>p2 p3>b>p4";
    assert_eq!(found(&with(crossed, "e"), "rescued_deadlock"), NONE);
    // Something else in the scope can move.
    let busy = format!("{stuck} p1>x3>c>x3");
    assert_eq!(found(&with(&busy, "e"), "rescued_deadlock"), NONE);
}

#[test]
fn a_loop_that_only_a_failure_ends_is_reported() {
    let with = |nodes: &str, paths| {
        let reports = check(&process(
            "main",
            &format!("{}{nodes}", handler(ERROR)),
            paths,
        ));
        assert_eq!(reports[0].verdict(), Verdict::Sound);
        found(&reports, "rescued_deadlock")
    };
    assert_eq!(with("", "s>x1>a>b>x1"), ["a on"]);
    assert_eq!(with("", "s>x1>a>x2>x1 x2>e"), NONE);
    assert_eq!(with(&boundary("t", "b", ERROR), "s>x1>a>b>x1 t>e"), NONE);
    // Only a case in which a task has failed gets there.
    assert_eq!(with(&boundary("t", "c", ERROR), "s>c>e t>x1>a>x1"), NONE);
}

#[test]
fn a_message_that_never_comes_under_an_error_handler_is_reported() {
    let with = |catcher: &str, sender| {
        let flow = "<collaboration><messageFlow sourceRef='tell' targetRef='r'/></collaboration>";
        let pools = process("one", catcher, "s1>r>e1") + &process("two", "", sender);
        found(&check(&format!("{flow}{pools}")), "rescued_deadlock")
    };
    assert_eq!(with(&handler(ERROR), "s>x>tell x>e"), ["r on"]);
    assert_eq!(with(&handler(ERROR), "s>tell>e"), NONE);
    assert_eq!(
        with(
            &(handler(ERROR) + &boundary("t", "r", ERROR)),
            "s>x>tell x>e"
        ),
        NONE
    );
}

#[test]
fn an_error_names_the_warning_that_explains_it() {
    let recursive = process(
        "main",
        "<callActivity id='c' calledElement='main'/>",
        "s>c>e",
    );
    for (reports, cause) in [
        (
            joinwise::check("tests/handlers/link_names_differ.bpmn"),
            "the link catch 'Despatch'",
        ),
        (
            Checker::new().explain("tests/handlers/doubled_flow.bpmn"),
            "is drawn twice",
        ),
        (
            check(&process("main", &handler(TIMER), "s>x>a>p>c x>b>p")),
            "can get stuck",
        ),
        (check(&recursive), "never returns"),
    ] {
        let detail = &reports[0].findings()[0].details[0];
        assert!(
            detail.starts_with("the cause: ") && detail.contains(cause),
            "{detail}"
        );
    }
}

fn signals(paths: &str) -> Vec<String> {
    let mut nodes = "<eventBasedGateway id='g'/>".to_owned();
    for number in (1..=2).filter(|it| paths.contains(&format!("hear{it}"))) {
        let signal = format!("<signalEventDefinition signalRef='signal{number}'/>");
        nodes += &format!(
            "<intermediateThrowEvent id='say{number}'>{signal}</intermediateThrowEvent>\
             <intermediateCatchEvent id='hear{number}'>{signal}</intermediateCatchEvent>"
        );
    }
    found(&check(&process("main", &nodes, paths)), "missed_event")
}

#[test]
fn a_signal_is_missed_only_where_an_engine_could_throw_it_first() {
    assert_eq!(signals("s>p>a>say1 p>b>hear1"), ["hear1 say1"]);
    for paths in [
        "s>x>say1 x>hear1",
        "s>p>a>say1 p>g>hear1 g>b",
        "s>x1>p1>a>say1>p2>x2>e p1>hear1>p2 x2>x1",
        "s>p1>hear1>b>say2 p1>a>p2>hear2 p2>c>say1",
    ] {
        assert_eq!(signals(paths), NONE, "{paths}");
    }
}

#[test]
fn a_compensation_needs_a_handler_of_what_can_have_completed() {
    let with = |attribute: &str, paths| {
        let nodes = format!(
            "{}<task id='undo' isForCompensation='true'/><association sourceRef='t' targetRef='undo'/>\
             <intermediateThrowEvent id='c'><compensateEventDefinition {attribute}/></intermediateThrowEvent>",
            boundary("t", "a", "<compensateEventDefinition/>")
        );
        found(&check(&process("main", &nodes, paths)), "idle_handler")
    };
    assert_eq!(with("", "s>c>a>e"), ["c"]);
    assert_eq!(with("", "s>x>c x>a"), ["c"]);
    assert_eq!(with("activityRef='b'", "s>a>b>c"), ["c"]);
    assert_eq!(with("activityRef='a'", "s>a>b>c"), NONE);
    assert_eq!(with("", "s>p>c p>a"), NONE);
    assert_eq!(with("", "s>x1>c>a>x2>x1 x2>e"), NONE);
}
