//! Files as tools write them, and faulty ones.

use joinwise_model::{Kind, Shape};

use super::{file, process, read, scope, verdict};
use crate::fixtures::{complaint, mentioned, sample};

#[test]
fn a_flow_with_a_loose_end_is_left_out_with_a_warning() {
    let nodes = "<startEvent id='s'/><task id='a'/><dataObject id='data'/>";
    for flow in [
        "sourceRef='nothing'",
        "sourceRef='data'",
        "sourceRef=''",
        "",
    ] {
        let model = read(&process(
            &format!("{nodes}<sequenceFlow targetRef='a' {flow}/>"),
            "",
        ));
        assert_eq!(verdict(&model), "a");
        assert_eq!(model.remarks[0].kind, Kind::IgnoredFlow);
        assert_eq!(mentioned(&model, &model.remarks[0]), ["a"]);
    }
}

#[test]
fn a_message_flow_at_a_gateway_counts_as_one_at_the_border() {
    let sender = process("<startEvent id='s'/><exclusiveGateway id='x'/>", "s>x");
    let flow = "<collaboration><messageFlow id='m' sourceRef='x' targetRef='a'/></collaboration>";
    let model = read(&format!("{flow}{sender}{}", process("<task id='a'/>", "")));
    assert_eq!(verdict(&model), "sound");
    assert_eq!(mentioned(&model, &model.remarks[0]), ["m"]);
    assert!(
        model.assumptions[0]
            .message
            .contains("sender is not modelled")
    );
}

#[test]
fn references_may_carry_a_prefix_and_a_boundary_event_may_stand_anywhere() {
    let inner = scope("<startEvent id='s'/><task id='a'/><task id='b'/>", "s>a");
    let nodes = format!(
        "<boundaryEvent id='t' attachedToRef='tns:a'/><subProcess id='h'>{inner}</subProcess>"
    );
    assert_eq!(verdict(&read(&process(&nodes, "t>b"))), "sound");
}

#[test]
fn faulty_files_name_their_cause() {
    let across = process(
        "<task id='a'/><subProcess id='h'><task id='b'/></subProcess>",
        "a>b",
    );
    let between = process("<task id='a'/>", "a>b") + &process("<task id='b'/>", "");
    for (body, words, excerpt) in [
        (across.as_str(), "crosses the border", "<sequenceFlow"),
        (&between, "crosses the border", "<sequenceFlow"),
        (
            &process("<task id='a'/><endEvent id='a'/>", ""),
            "two flow nodes have the id 'a'",
            "<endEvent",
        ),
        ("<process/>", "nothing to check", "<definitions"),
        (
            "<choreography><startEvent/></choreography>",
            "choreography",
            "<definitions",
        ),
    ] {
        let (message, found) = complaint("a.bpmn", &file(body));
        assert!(
            message.contains(words) && found.starts_with(excerpt),
            "{message}: {found}"
        );
    }
}

#[test]
fn a_pool_takes_its_name_and_its_place_from_its_participant() {
    let model = sample("examples/quote.bpmn");
    let element = |id| &model.elements[model.elements.find(id).unwrap()];
    let pool = element("supplier");
    assert_eq!((&pool.shape, pool.name()), (&Shape::Pool, "Supplier"));
    assert_eq!(
        pool.geometry.bounds.map(|it| (it.y, it.height)),
        Some((200.0, 240.0))
    );
    assert_eq!(element("available_declined").geometry.waypoints.len(), 3);
}
