mod jumps;
mod token_game;

use joinwise_model::{Kind, Model};

use crate::ReadOptions;
use crate::fixtures::{complaint, model, rejection, sample, truth};

/// `nodes` is XML or words such as `a:OpaqueAction`; `edges` is paths such as `a>b>c`.
fn contents(nodes: &str, edges: &str) -> String {
    let mut xml = String::new();
    for node in nodes.split_whitespace() {
        let (id, uml_type) = node.split_once(':').unwrap_or((node, "OpaqueAction"));
        xml += &format!("<node xmi:type='uml:{uml_type}' xmi:id='{id}'/>");
    }
    for path in edges.split_whitespace() {
        for (source, target) in path.split('>').zip(path.split('>').skip(1)) {
            xml += &format!(
                "<edge xmi:type='uml:ControlFlow' xmi:id='{source}-{target}' source='{source}' target='{target}'/>"
            );
        }
    }
    xml
}

fn file(body: &str) -> String {
    format!("<uml:Model xmlns:uml='u' xmlns:xmi='x'>{body}</uml:Model>")
}

fn wrapped(body: &str) -> String {
    format!("<packagedElement xmi:type='uml:Activity' xmi:id='activity'>{body}</packagedElement>")
}

/// With the initial node `s`, the flow final `x` and the activity final `f`.
fn activity(nodes: &str, edges: &str, more: &str) -> Model {
    let nodes = format!("s:InitialNode x:FlowFinalNode f:ActivityFinalNode {nodes}");
    read(&(contents(&nodes, edges) + more))
}

fn read(body: &str) -> Model {
    model("a.uml", file(&wrapped(body)))
}

fn verdict(model: &Model) -> &'static str {
    let truth = truth(model);
    match (
        truth.is_safe,
        truth.option_to_complete,
        truth.dead_groups.is_empty(),
    ) {
        (false, ..) => "unsafe",
        (_, false, _) => "stuck",
        (.., false) => "dead",
        _ => "sound",
    }
}

/// The ids of the elements under the assumption that has these words.
fn assumed<'a>(model: &'a Model, words: &str) -> Vec<&'a str> {
    let found = model
        .assumptions
        .iter()
        .filter(|assumption| assumption.message.contains(words));
    let elements = found.flat_map(|assumption| &assumption.elements);
    elements.map(|&id| &*model.elements[id].id).collect()
}

#[test]
fn the_tender_is_sound_because_its_final_node_clears_the_waiting_token() {
    assert_eq!(verdict(&sample("examples/tender.uml")), "sound");
    let text = crate::fixtures::sample_text("examples/tender.uml");
    let uncleared = model("t.uml", text.replace("ActivityFinalNode", "FlowFinalNode"));
    assert_eq!(verdict(&uncleared), "stuck");
}

#[test]
fn nodes_route_as_uml_says() {
    for (nodes, edges, expected) in [
        ("a b c d", "s>a>b>d>x a>c>d", "sound"),
        ("d:DecisionNode a b c", "s>d>a>c>x d>b>c", "stuck"),
        ("a m:MergeNode b c", "s>a>b>m>x a>c>m", "unsafe"),
        ("a j:JoinNode", "s>j>x a>j", "sound"),
        ("t:InitialNode j:ForkNode a", "s>j>a t>j", "sound"),
        ("a o:CentralBufferNode b c", "s>a>o>b>x o>c", "sound"),
        ("p:ActivityParameterNode a", "p>a s>a", "sound"),
        ("o:CentralBufferNode a", "o>a s>a", "stuck"),
        ("m:MergeNode a", "s>m>a>m", "stuck"),
        ("m:MergeNode a b", "s>m>a>m b>f", "sound"),
        ("j:JoinNode a", "j>a s>f", "dead"),
    ] {
        assert_eq!(verdict(&activity(nodes, edges, "")), expected, "{edges}");
    }
}

#[test]
fn a_well_nested_activity_needs_no_reset_arcs() {
    assert!(activity("a b c d", "s>a>b>d>f a>c>d", "").net.is_plain());
}

#[test]
fn a_pin_merges_where_its_action_joins() {
    let action = "<node xmi:type='uml:OpaqueAction' xmi:id='c'><inputValue xmi:id='p'/><inputValue xmi:id='q'/></node>";
    let one_pin = activity("d:DecisionNode a b", "s>d>a>p d>b>p", action);
    assert_eq!(
        (verdict(&one_pin), assumed(&one_pin, "input pin")),
        ("sound", vec!["c"])
    );
    assert_eq!(
        verdict(&activity("d:DecisionNode a b", "s>d>a>p d>b>q", action)),
        "stuck"
    );
}

#[test]
fn a_decision_waits_for_its_input_flow() {
    let decision = "<node xmi:type='uml:DecisionNode' xmi:id='d' decisionInputFlow='a-d'/>";
    assert_eq!(verdict(&activity("a b", "s>d>b a>d>x", decision)), "sound");
}

fn structured(uml_type: &str, inside: &str) -> String {
    format!("<structuredNode xmi:type='uml:{uml_type}' xmi:id='n'>{inside}</structuredNode>")
}

#[test]
fn a_structured_node_runs_its_contents() {
    let stuck = "d:DecisionNode a b i:InitialNode e:ActivityFinalNode";
    let around = |uml_type, edges| {
        activity(
            "z",
            "s>n>z>x",
            &structured(uml_type, &contents(stuck, edges)),
        )
    };
    assert_eq!(
        verdict(&around("StructuredActivityNode", "i>d>a>b d>b")),
        "stuck"
    );
    assert_eq!(
        verdict(&around("StructuredActivityNode", "i>d>b d>e a>b")),
        "sound"
    );
    let opaque = around("LoopNode", "i>d>a>b d>b");
    assert_eq!(
        (verdict(&opaque), assumed(&opaque, "not checked")),
        ("sound", vec!["n"])
    );
    let group = activity(
        "",
        "s>a>f",
        &structured("StructuredActivityNode", &contents("a", "")),
    );
    assert_eq!(
        (verdict(&group), assumed(&group, "only groups")),
        ("sound", vec!["n"])
    );
}

#[test]
fn tokens_pass_through_an_expansion_region() {
    let nodes = "<node xmi:type='uml:ExpansionNode' xmi:id='in' regionAsInput='n'/>\
        <node xmi:type='uml:ExpansionNode' xmi:id='out' regionAsOutput='n'/>";
    let region = structured("ExpansionRegion", &contents("a", "in>a>out")) + nodes;
    let model = activity("z", "s>in out>z>x", &region);
    assert_eq!(
        (verdict(&model), assumed(&model, "stands for all")),
        ("sound", vec!["n"])
    );
}

#[test]
fn an_interrupting_edge_empties_its_region() {
    let region = "<group xmi:type='uml:InterruptibleActivityRegion' xmi:id='r' node='a b d j' interruptingEdge='d-z'/>";
    let edges = "s>a>b>j>x a>d>j d>z";
    let nodes = "a b d:DecisionNode j:JoinNode z";
    assert_eq!(verdict(&activity(nodes, edges, "")), "stuck");
    assert_eq!(verdict(&activity(nodes, edges, region)), "sound");
}

#[test]
fn an_event_interrupts_only_while_its_region_is_busy() {
    let cancel = |region: &str| {
        let event = format!(
            "<group xmi:type='uml:InterruptibleActivityRegion' xmi:id='r' node='a b'/>\
             <node xmi:type='uml:AcceptEventAction' xmi:id='e' inInterruptibleRegion='r'/>\
             <edge xmi:type='uml:ControlFlow' source='e' target='m' {region}/>"
        );
        verdict(&activity("a b m:MergeNode z", "s>a>b>m>z", &event))
    };
    assert_eq!([cancel(""), cancel("interrupts='r'")], ["unsafe", "sound"]);
}

#[test]
fn an_exception_handler_does_not_start_with_its_activity() {
    let protected =
        "<node xmi:type='uml:OpaqueAction' xmi:id='a'><handler handlerBody='h'/></node>";
    let leading_on = activity("h m:MergeNode z", "s>a>m>z h>m", protected);
    assert_eq!(
        (verdict(&leading_on), assumed(&leading_on, "exception can")),
        ("sound", vec!["h"])
    );
    assert_eq!(verdict(&activity("h z", "s>a>z h>z", protected)), "stuck");
    let idle = activity("h", "s>a", protected);
    assert_eq!(
        (verdict(&idle), assumed(&idle, "does not run")),
        ("sound", vec!["h"])
    );
}

#[test]
fn guards_and_weights_are_assumptions_and_a_dangling_edge_is_a_warning() {
    let edge = "<edge xmi:type='uml:ControlFlow' xmi:id='e'><source xmi:idref='a'/><target href='#x'/>\
        <guard><body>late</body></guard><weight value='3'/></edge>";
    let model = activity("a", "s>a>gone", edge);
    assert_eq!(
        [assumed(&model, "guard"), assumed(&model, "weight")],
        [["e"]; 2]
    );
    assert_eq!(
        model.elements[model.elements.find("e").unwrap()].name(),
        "late"
    );
    assert_eq!(
        (model.remarks.len(), model.remarks[0].kind),
        (1, Kind::IgnoredFlow)
    );
}

#[test]
fn nodes_and_edges_may_be_stored_outside_their_activity() {
    let outside = "<ownedMember xmi:type='uml:Pseudostate' kind='initial' xmi:id='s'/>\
        <ownedMember xmi:type='uml:Pseudostate' kind='final' xmi:id='x'/>\
        <ownedMember xmi:type='uml:Pseudostate' kind='junction' xmi:id='d'/>\
        <ownedMember xmi:type='uml:Activity' xmi:id='a'/><ownedMember xmi:type='uml:SendSignalAction' xmi:id='b'/>";
    let body = format!(
        "{outside}{}{}",
        contents("", "a>b"),
        wrapped(&contents("", "s>d>x s>a d>b"))
    );
    let reading = crate::read("a.xmi", file(&body).as_bytes(), &ReadOptions::default());
    assert!(matches!(&reading[..], [Ok(model)] if verdict(model) == "sound"));
    let drawn = "<uml:DiagramElement preferredShapeType='FlowFinalNode' subject='x'/>";
    assert_eq!(verdict(&model("a.xmi", file(&(body + drawn)))), "stuck");
}

#[test]
fn a_file_with_nothing_to_check_is_invalid() {
    assert!(rejection("a.uml", file("<packagedElement xmi:type='uml:Class'/>")).is_foreign);
    for (text, words) in [
        (file(&wrapped("")), "no activity in this file has a node"),
        (
            "<XMI xmi.version='1.1'><UML:ActivityGraph/></XMI>".to_owned(),
            "XMI 1",
        ),
        (
            file(&wrapped(&contents("a a", ""))),
            "two nodes share the id 'a'",
        ),
        (
            file(&wrapped(&contents("a", "//@node.0>//@node.1"))),
            "by their ids",
        ),
    ] {
        let (message, _) = complaint("a.uml", &text);
        assert!(message.contains(words), "{message}");
    }
}
