//! Calls into the same file.

use super::{BASE, read, scope, verdict};

fn calling_itself(nodes: &str, flows: &str) -> String {
    let nodes = format!("{BASE}<callActivity id='c' calledElement='p'/>{nodes}");
    verdict(&read(&format!(
        "<process id='p'>{}</process>",
        scope(&nodes, flows)
    )))
}

#[test]
fn a_call_returns_only_if_some_way_avoids_the_recursion() {
    let choice = "<exclusiveGateway id='x'/>";
    let block = "<parallelGateway id='f'/><parallelGateway id='j'/>";
    let stop = "<endEvent id='stop'><terminateEventDefinition/></endEvent>";
    let timer = "<boundaryEvent id='t' attachedToRef='c'><timerEventDefinition/></boundaryEvent>";
    assert_eq!(calling_itself("", "s>c>a>e"), "stuck");
    assert_eq!(calling_itself(choice, "s>x>c>a>e x>e"), "sound");
    assert_eq!(calling_itself(block, "s>f>c>e f>a"), "stuck");
    assert_eq!(calling_itself(timer, "s>c>a>e t>e"), "sound");
    let nodes = format!("{block}{stop}");
    assert_eq!(calling_itself(&nodes, "s>f>c>j>stop f>a>j"), "stuck");
    assert_eq!(calling_itself(&nodes, "s>f>c>a>e f>stop"), "sound");
}

#[test]
fn two_processes_of_one_file_may_call_each_other_without_end() {
    let calling = |target: &str| {
        let zeebe = "<extensionElements><zeebe:calledElement processId='q'/></extensionElements>";
        verdict(&read(&format!(
            "<process id='p'><callActivity id='c'>{zeebe}</callActivity></process>\
             <process id='q'><callActivity id='d' calledElement='{target}'/></process>"
        )))
    };
    assert_eq!(
        ["p", "elsewhere", "${p}"].map(calling),
        ["stuck", "sound", "sound"]
    );
}

#[test]
fn a_recursion_ends_where_there_may_be_nothing_to_repeat() {
    let each = "<multiInstanceLoopCharacteristics/>";
    let call = "<callActivity id='c' calledElement='p'";
    let looping = |before| {
        format!("{call}><standardLoopCharacteristics testBefore='{before}'/></callActivity>")
    };
    for (inside, expected) in [
        (format!("{call}>{each}</callActivity>"), "sound"),
        (
            format!("<subProcess id='h'>{each}{call}/></subProcess>"),
            "sound",
        ),
        (looping(true), "sound"),
        (looping(false), "stuck"),
    ] {
        let model = read(&format!("<process id='p'>{inside}</process>"));
        assert_eq!(verdict(&model), expected, "{inside}");
    }
}
