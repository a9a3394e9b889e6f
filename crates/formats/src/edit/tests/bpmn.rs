use joinwise_model::Connector::{And, Xor};
use joinwise_testkit::sketches;

use super::{File, NewNode, Side};

fn process() -> File {
    let text = r#"<b:definitions xmlns:b="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:v="vendor"
    xmlns:d="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="dc" xmlns:di="di">
  <b:process id="p">
    <b:laneSet><b:lane id="lane"><b:flowNodeRef>c</b:flowNodeRef></b:lane></b:laneSet>
    <b:startEvent id="s"/>
    <b:exclusiveGateway id="x" default="xb" v:colour='red'>
      <b:outgoing>xa</b:outgoing>
      <b:outgoing>xb</b:outgoing>
    </b:exclusiveGateway>
    <b:task id="a"/>
    <b:complexGateway id="b"><b:activationCondition>2</b:activationCondition></b:complexGateway>
    <b:task id="c">
      <b:extensionElements><v:form/></b:extensionElements>
      <b:incoming>ac</b:incoming>
      <b:incoming>bc</b:incoming>
    </b:task>
    <b:sequenceFlow id="xa" sourceRef="x" targetRef="a"/>
    <b:sequenceFlow id="xb" sourceRef="x" targetRef="b"/>
    <b:sequenceFlow id="ac" sourceRef="a" targetRef="c"/>
    <b:sequenceFlow id="bc" sourceRef="b" targetRef="c"/>
    <b:sequenceFlow id="sx" sourceRef="s" targetRef="x"/>
  </b:process>
  <d:BPMNDiagram><d:BPMNPlane bpmnElement="p">
    <d:BPMNShape bpmnElement="a"><dc:Bounds x="100" y="0" width="100" height="80"/></d:BPMNShape>
    <d:BPMNShape bpmnElement="c"><dc:Bounds x="300" y="0" width="100" height="80"/></d:BPMNShape>
    <d:BPMNEdge bpmnElement="xb"><di:waypoint x="25" y="65"/><di:waypoint x="25" y="140"/></d:BPMNEdge>
    <d:BPMNEdge bpmnElement="ac"><di:waypoint x="200" y="40"/><di:waypoint x="300" y="40"/></d:BPMNEdge>
  </d:BPMNPlane></d:BPMNDiagram>
</b:definitions>"#;
    File::new("a.bpmn", text)
}

/// The whole line that holds `part`, with the line end before it.
fn line<'a>(file: &'a File, part: &str) -> &'a str {
    let text = &file.0.source.text;
    let at = text.find(part).unwrap();
    &text[text[..at].rfind('\n').unwrap()..at + text[at..].find('\n').unwrap()]
}

#[test]
fn a_gateway_loses_what_its_new_kind_cannot_have() {
    let file = process();
    let tag = ("exclusiveGateway", "parallelGateway");
    file.assert_gives(
        &[file.set("x", Side::Split, And)],
        &[tag, tag, (" default=\"xb\"", "")],
    );
    let (tag, condition) = (
        ("complex", "exclusive"),
        "<b:activationCondition>2</b:activationCondition>",
    );
    file.assert_gives(
        &[file.set("b", Side::Split, Xor)],
        &[tag, tag, (condition, "")],
    );
}

#[test]
fn a_removed_flow_leaves_no_reference_behind() {
    let file = process();
    let lines = [">xb<", "id=\"xb\"", "Element=\"xb\""].map(|part| (line(&file, part), ""));
    file.assert_gives(
        &[file.remove("x>b")],
        &[&lines[..], &[(" default=\"xb\"", "")]].concat(),
    );
}

#[test]
fn a_new_gateway_gets_a_lane_a_shape_and_drawn_flows() {
    let file = process();
    let gateway = r#"</b:task>
    <b:parallelGateway id="Gateway_1">
      <b:incoming>ac</b:incoming>
      <b:incoming>bc</b:incoming>
      <b:outgoing>Flow_1</b:outgoing>
    </b:parallelGateway>"#;
    let edited = file.apply(&file.join_before("c", ["a", "b"])).unwrap();
    assert!(edited.contains(gateway), "{edited}");
    assert!(edited.contains("<b:flowNodeRef>Gateway_1</b:flowNodeRef></b:lane>"));
    assert!(edited.contains("<b:incoming>Flow_1</b:incoming>\n    </b:task>"));
    let edited = File::new("a.bpmn", edited);
    let drawn = |id| &edited.0.elements[edited.id(id)].geometry;
    let (new, path) = (drawn("Gateway_1").bounds.unwrap(), &drawn("ac").waypoints);
    assert_eq!((new.y, new.width), (15.0, 50.0));
    assert!(
        new.x > 200.0 && new.x + new.width < 300.0,
        "between the tasks"
    );
    assert_eq!([path[0].x, path[1].x], [200.0, new.x]);
    let path = drawn("Flow_1").waypoints.iter().map(|point| point.x);
    assert!(path.eq([new.x + new.width, 300.0]));
}

#[test]
fn a_new_gateway_goes_where_there_is_room() {
    let file = File::new(
        "a.bpmn",
        process().0.source.text.replace("x=\"300\"", "x=\"215\""),
    );
    let edited = File::new(
        "a.bpmn",
        file.apply(&file.join_before("c", ["a", "b"])).unwrap(),
    );
    let new = edited.0.elements[edited.id("Gateway_1")]
        .geometry
        .bounds
        .unwrap();
    assert!(new.y > 80.0 || new.y + new.height < 0.0, "{new:?}");
}

#[test]
fn a_gateway_that_loses_its_join_gets_another_direction() {
    let nodes = "task:a task:b parallelGateway:g task:c task:d";
    let text = sketches::process(nodes, "a>g>c b>g>d")
        .replace("id='g'", "id='g' gatewayDirection='Mixed'");
    let file = File::new("a.bpmn", text);
    let edited = file.apply(&file.join_before("g", ["a", "b"])).unwrap();
    assert!(edited.contains("id='g' gatewayDirection='Diverging'"));
    assert!(edited.contains("id=\"Gateway_1\" gatewayDirection=\"Converging\""));
}

#[test]
fn what_breaks_a_rule_is_refused() {
    let nodes = "startEvent:s exclusiveGateway:x eventBasedGateway:race task:a exclusiveGateway:m endEvent:e \
        intermediateCatchEvent:t:timer intermediateCatchEvent:u:timer intermediateCatchEvent:come:link";
    let text = sketches::process(nodes, "s>x>race>t>m>e race>u>m x>a>m");
    let file = File::new("a.bpmn", &text);
    for (from, to) in [
        ("a", "e"),
        ("m", "a"),
        ("race", "a"),
        ("x", "t"),
        ("x", "come"),
    ] {
        assert_eq!(file.apply(&[file.add(from, to)]), None, "{from} to {to}");
    }
    assert!(file.apply(&[file.add("x", "e")]).is_some());
    let executable = File::new(
        "a.bpmn",
        text.replace("<process", "<process isExecutable='true'"),
    );
    assert_eq!(executable.apply(&[executable.add("x", "e")]), None);
}

#[test]
fn a_default_flow_stays_the_default_of_the_choice_that_takes_it_over() {
    let guarded = "targetRef=\"a\"><b:conditionExpression/></b:sequenceFlow>";
    let file = File::new(
        "a.bpmn",
        process()
            .0
            .source
            .text
            .replace("targetRef=\"a\"/>", guarded),
    );
    let gateway = file.add_node(NewNode::Gateway(Xor), Side::Split, "x");
    let moved = ["x>a", "x>b"].map(|flow| file.redirect(flow, Side::Split, "new"));
    let edited = file
        .apply(&[[gateway, file.add("x", "new")], moved].concat())
        .unwrap();
    assert!(
        edited.contains("id=\"x\" v:colour") && edited.contains("id=\"Gateway_1\" default=\"xb\"")
    );
}
