use std::collections::BTreeSet;

use joinwise_model::{Kind, Model};
use joinwise_net::{Marking, PlaceId, TransitionId};

use crate::ReadOptions;
use crate::fixtures::truth;

/// The node `x` has a flow `f0`, `f1`, ... for each condition; `-` is none, and `default` the default.
fn split(tag: &str, conditions: &[&str]) -> String {
    let default = conditions.iter().position(|&it| it == "default");
    let default = default.map_or(String::new(), |at| format!("default='f{at}'"));
    let mut text = format!(
        "<startEvent id='s'/><{tag} id='x' {default}/><sequenceFlow sourceRef='s' targetRef='x'/>"
    );
    for (at, &condition) in conditions.iter().enumerate() {
        let inside = match condition {
            "-" | "default" => String::new(),
            _ => format!("<conditionExpression><![CDATA[{condition}]]></conditionExpression>"),
        };
        text += &format!(
            "<task id='t{at}'/><sequenceFlow id='f{at}' sourceRef='x' targetRef='t{at}'>{inside}</sequenceFlow>"
        );
    }
    text
}

fn read(contents: &str, executable: bool) -> Model {
    let text =
        format!("<definitions><process isExecutable='true'>{contents}</process></definitions>");
    let options = ReadOptions {
        executable,
        ..ReadOptions::default()
    };
    crate::read("a.bpmn", text.as_bytes(), &options)
        .remove(0)
        .unwrap()
}

/// The sets of flows that `x` can take, as in "0 01 stuck".
fn ways(tag: &str, conditions: &[&str], executable: bool) -> String {
    let model = read(&split(tag, conditions), executable);
    let id = |place: PlaceId| model.origins[place].id.as_str();
    let steps = model.net.transitions();
    let is_before_tasks = |step: &TransitionId| {
        !model.elements[model.origins[*step].element]
            .id
            .starts_with('t')
    };
    let steps: Vec<_> = steps.filter(is_before_tasks).collect();
    let (mut pending, mut ways): (Vec<Marking>, BTreeSet<String>) =
        (model.starts(), BTreeSet::new());
    while let Some(marking) = pending.pop() {
        let waiting = pending.len();
        for &step in steps
            .iter()
            .filter(|&&step| model.net.is_enabled(&marking, step))
        {
            let mut next = marking.clone();
            model.net.fire(&mut next, step).unwrap();
            pending.push(next);
        }
        if pending.len() == waiting {
            let taken = marking.marked().filter_map(|(place, _)| {
                id(place)
                    .strip_prefix('f')
                    .or((id(place) == "x.stuck").then_some("stuck"))
            });
            ways.insert(taken.collect());
        }
    }
    Vec::from_iter(ways).join(" ")
}

#[test]
fn conditions_keep_flows_apart_and_decide_only_on_an_engine() {
    let (task, or, xor) = ("task", "inclusiveGateway", "exclusiveGateway");
    for (tag, conditions, as_drawn, as_run) in [
        (task, &["a", "not a"][..], "0 1", "0 1"),
        (task, &["a", "not a", "-"], "02 12 2", "02 12"),
        (task, &["a", "not a", "default"], "0 1 2", "0 1 2"),
        (or, &["a > 5", "a > 9"], "0 01 1", "0 01 stuck"),
        (
            or,
            &["a", "b", "not a", "not b"],
            "0 01 03 1 12 2 23 3",
            "01 03 12 23",
        ),
        (or, &["a", "f(b)", "not a"], "0 01 1 12 2", "0 01 12 2"),
        (or, &["a", "b and not b", "c"], "0 02 1 2", "0 02 2 stuck"),
        (or, &["-", "-"], "0 01 1", "01"),
        (or, &["a", "-", "default"], "0 01 1 2", "01 1"),
        (xor, &["a > 5", "a > 9", "-"], "0 1 2", "0 2"),
        (xor, &["a > 0"], "0", "0 stuck"),
        (xor, &["f(a) and false"], "0", "stuck"),
        ("parallelGateway", &["a", "not a"], "01", "01"),
    ] {
        let found = [false, true].map(|executable| ways(tag, conditions, executable));
        assert_eq!(found, [as_drawn, as_run], "{tag} {conditions:?}");
    }
}

#[test]
fn a_wide_split_keeps_its_flows_apart_in_a_small_net() {
    let ways = ways(
        "task",
        &["a and b", "a and c", "a and d", "a and e", "not a"],
        false,
    );
    assert_eq!(ways.split(' ').count(), 16);
    assert!(
        ways.ends_with(" 3 4") && ways.matches('4').count() == 1,
        "{ways}"
    );

    let pair = |at| [format!("v{at}"), format!("not v{at}")];
    let conditions: Vec<String> = (0..20).flat_map(pair).collect();
    let conditions: Vec<&str> = conditions.iter().map(String::as_str).collect();
    let model = read(&split("inclusiveGateway", &conditions), false);
    assert!(model.net.transition_count() < 300 && model.assumptions.is_empty());
}

#[test]
fn an_inclusive_join_hears_of_the_flows_that_conditions_rule_out() {
    let conditions = ["a", "not a", "b", "not b", "c and not c"];
    let flow = |at| format!("<sequenceFlow sourceRef='t{at}' targetRef='j'/>");
    let flows: String = (0..conditions.len()).map(flow).collect();
    let text = split("inclusiveGateway", &conditions) + "<inclusiveGateway id='j'/>" + &flows;
    assert!(truth(&read(&text, false)).is_sound());
    let as_run = truth(&read(&text, true));
    assert!(as_run.option_to_complete && as_run.dead_groups.len() == 1);
}

#[test]
fn no_timer_rescues_a_case_from_a_gap() {
    let text = format!(
        "<subProcess id='sub'>{}</subProcess>
         <boundaryEvent attachedToRef='sub'><timerEventDefinition/></boundaryEvent>",
        split("exclusiveGateway", &["a"])
    );
    assert!(!truth(&read(&text, true)).option_to_complete);
}

#[test]
fn the_warnings_name_values_and_earlier_conditions() {
    let conditions = [
        "${a > 500 && b != 'x'}",
        "${a > 1000 && b == 'y'}",
        "${a < 500}",
    ];
    let model = read(&split("exclusiveGateway", &conditions), false);
    let [gap, dead] = &model.remarks[..] else {
        panic!("{:?}", model.remarks);
    };
    assert_eq!(
        (gap.kind, dead.kind),
        (Kind::ConditionGap, Kind::DeadBranch)
    );
    assert_eq!(
        Vec::from_iter(gap.values.iter().map(|it| &it.0)),
        ["a", "b"]
    );
    assert!(
        dead.message
            .ends_with("since `${a > 500 && b != 'x'}` comes first")
    );

    let model = read(&split("task", &["=a < 100", "=a > 100"]), false);
    let message = "for `a = 100` no flow out of the task 'x' is taken";
    assert_eq!(model.remarks[0].message, message);
}

#[test]
fn what_is_not_understood_is_an_assumption_on_an_engine() {
    let text = split("exclusiveGateway", &["${f(a)}", "${b}"]);
    let counts = [false, true].map(|executable| read(&text, executable).assumptions.len());
    assert_eq!(counts, [0, 1]);
}
