//! The repair that a modeller would make comes first.

use std::sync::Arc;

use joinwise_model::{Connector, Model, Side};

use super::repairs;
use crate::fixtures::{activity, graph, model, net, process};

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
    let repaired = crate::fixtures::model("quote.bpmn", &repaired);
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
