//! The repair that a modeller would make comes first.

use std::sync::Arc;

use joinwise_model::{Connector, Model, Side};
use joinwise_testkit::models::{activity, graph, model, net, process};
use joinwise_testkit::sketches;

use super::repairs;

#[track_caller]
fn assert_first(model: &Arc<Model>, description: &str) {
    assert_eq!(repairs(model).unwrap()[0].description, description);
}

fn route(body: &str) -> Arc<Model> {
    model("route.xrl", &format!("<route name='r'>{body}</route>"))
}

#[test]
fn a_join_is_changed_before_its_split() {
    let statements = "x [kind=xor]; j [kind=and]; s -> x -> a -> j -> e; x -> b -> j";
    assert_first(&graph(statements), "make the AND connector 'j' an XOR join");
    let nodes =
        "InitialNode:s ForkNode:f OpaqueAction:a MergeNode:j OpaqueAction:z FlowFinalNode:e";
    let model = activity(nodes, "s>f>a>j>z>e f>j");
    assert_first(&model, "make the merge node 'j' a join node");
}

#[test]
fn a_missing_merge_is_added() {
    let statements = "f [kind=and]; x [kind=xor]; j [kind=and];
        s -> f -> x -> a -> j -> e; x -> b -> j; f -> c -> j";
    let merge = "add an XOR join before 'j', for the edges from 'a' and 'b'";
    assert_first(&graph(statements), merge);
}

#[test]
fn a_missing_join_is_added() {
    let model = process(
        "startEvent:s parallelGateway:f task:a task:b task:z endEvent:e",
        "s>f>a>z>e f>b>z",
    );
    let join = "add a parallel gateway before 'z', for the sequence flows from 'a' and 'b'";
    assert_first(&model, join);
}

#[test]
fn a_decision_is_never_made_parallel() {
    let all = |choice: &str| {
        let statements = format!(
            "f [kind=and]; x [kind=xor, label=\"{choice}\"]; j [kind=and]; last [kind=or];
             s -> f -> x -> pack -> j -> last -> e; x -> refuse -> last; f -> bill -> j"
        );
        repairs(&graph(&statements)).unwrap()
    };
    assert_eq!(
        all("x")[0].description,
        "make the XOR connector 'x' an AND split"
    );
    let repairs = all("In stock?");
    assert_eq!(
        repairs[0].description,
        "make the AND connector 'j' an OR join"
    );
    for repair in repairs {
        let x = repair.model.elements.find("x").unwrap();
        assert_eq!(repair.model.connector(x, Side::Split), Some(Connector::Xor));
        assert_eq!(repair.model.links(x, Side::Split).len(), 2);
    }
}

#[test]
fn a_message_that_may_not_come_is_sent_on_the_other_path_too() {
    let text = include_str!("../../../../examples/quote.bpmn");
    let sending = "let the end event 'Declined' also send a message to 'Quote received'";
    let model = model("quote.bpmn", text);
    assert_first(&model, sending);
    let repaired = repairs(&model).unwrap().remove(0).repaired_text;
    let repaired = joinwise_testkit::models::model("quote.bpmn", &repaired);
    assert_eq!(repaired.remarks, [], "the new flow is read as it is drawn");
}

#[test]
fn a_weight_is_corrected() {
    let model = net(&["split: i > a a a", "work: a > b", "gather: b b > o"]);
    let repairs = repairs(&model).unwrap();
    assert_eq!(repairs[0].edits[0].action, "change_weight");
}

#[test]
fn faults_that_follow_each_other_get_an_edit_each() {
    let statements = "x [kind=xor]; j [kind=and]; f [kind=and]; m [kind=xor];
        s -> x -> a -> j -> f -> c -> m -> e; x -> b -> j; f -> d -> m";
    let repairs = repairs(&graph(statements)).unwrap();
    let mut changed: Vec<_> = (repairs[0].edits.iter().map(|edit| &edit.arguments[0].1)).collect();
    changed.sort();
    assert_eq!(changed, ["j", "m"]);
}

#[test]
fn a_route_gets_a_timeout_or_has_its_stop_moved() {
    let waiting = route(
        "<sequence><wait_all><event_ref name='done'/></wait_all>
         <task name='a' address='x'><event name='done'/></task></sequence>",
    );
    assert_first(&waiting, "add a timeout to the wait_all on line 1");
    let stopping = route("<sequence><stop/><task name='a' address='x'/></sequence>");
    assert_first(&stopping, "move the stop on line 1 after the task 'a'");
}

#[test]
fn a_split_that_asks_a_question_is_the_one_to_change() {
    let statements =
        "x [kind=and, label=\"Tall?\"]; m [kind=xor]; s -> x -> a -> m -> e; x -> b -> m";
    let repairs = repairs(&graph(statements)).unwrap();
    let all: Vec<_> = repairs.iter().map(|it| &it.description).collect();
    assert_eq!(all, ["make the AND connector 'Tall?' an XOR split"]);
}

#[test]
fn a_flow_that_is_drawn_twice_loses_its_copy() {
    let text = sketches::process("startEvent:s task:a task:b endEvent:e", "s>a>b>e a>b");
    let model = model("process.bpmn", &text.replacen("id='a_b'", "id='first'", 1));
    let edit = &repairs(&model).unwrap()[0].edits[0];
    assert_eq!(edit.action, "remove_arc");
    assert_eq!(edit.removed, [model.elements.find("a_b").unwrap()]);
}

#[test]
fn a_mistyped_link_gets_the_name_of_its_partner() {
    let nodes = "startEvent:s intermediateThrowEvent:go:link intermediateCatchEvent:come:link task:a endEvent:e";
    let text = sketches::process(nodes, "s>go come>a>e")
        .replacen("Definition/", "Definition name='Celar'/", 1)
        .replacen("Definition/", "Definition name='Cellar'/", 1);
    let repair = repairs(&model("process.bpmn", &text)).unwrap().remove(0);
    assert_eq!(repair.edits[0].action, "rename_link");
    assert_eq!(repair.model.source.text, text.replace("Celar", "Cellar"));
}

#[test]
fn a_way_back_into_a_parallel_join_ends_at_a_merge() {
    let nodes = "startEvent:s parallelGateway:f task:a task:b parallelGateway:j task:c exclusiveGateway:x endEvent:e";
    let merge = "add an exclusive gateway before 'c', and let the sequence flow from 'x' to 'j' end there instead";
    assert_first(&process(nodes, "s>f>a>j>c>x>e f>b>j x>j"), merge);
}

#[test]
fn a_task_that_is_left_over_is_not_connected() {
    let nodes = "startEvent:s parallelGateway:f task:a task:b task:old endEvent:e endEvent:z";
    assert!(
        repairs(&process(nodes, "s>f>a>e f>b>z"))
            .unwrap()
            .is_empty()
    );
}

#[test]
fn each_edit_says_its_fault_and_what_it_changes() {
    let statements = "top [kind=xor]; end [kind=xor]; x [kind=xor]; j [kind=and]; f [kind=and];
        s -> top -> x -> a -> j -> end -> e; x -> b -> j; top -> f -> c -> end; f -> d -> end";
    let model = graph(statements);
    let report = crate::explain(&model, Default::default(), &Default::default());
    let repair = &report.explanation.as_ref().unwrap().repairs[0];
    let mut told: Vec<_> = (repair.edits.iter())
        .map(|edit| {
            let counts = [edit.changed.len(), edit.removed.len(), edit.added.len()];
            (edit.action, report.findings[edit.fault].kind.name(), counts)
        })
        .collect();
    told.sort_unstable();
    let join = ("add_join", "lack_of_synchronization", [0, 2, 4]);
    assert_eq!(told, [join, ("change_kind", "deadlock", [1, 0, 0])]);
}

#[test]
fn a_workflow_net_stays_one() {
    // With its markings declared, the net could be checked with `p` cut loose.
    let text = "<pnml><net id='n'><place id='i'><initialMarking><text>1</text></initialMarking></place>
        <place id='p'/><place id='o'/><transition id='a'/><transition id='b'/>
        <arc source='i' target='a'/><arc source='a' target='o'/><arc source='a' target='p'/>
        <arc source='p' target='b'/><arc source='b' target='o'/>
        <finalmarkings><marking><place idref='o'><text>1</text></place></marking></finalmarkings></net></pnml>";
    let repairs = repairs(&model("net.pnml", text)).unwrap();
    assert!(!repairs.is_empty());
    for repair in repairs {
        assert_eq!(repair.model.remarks, [], "{}", repair.description);
    }
}
