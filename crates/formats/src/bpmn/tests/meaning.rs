//! The rules that the token game does not draw.

use super::{BASE, assumed, process, read, scope, verdict};

#[test]
fn compensation_handlers_do_not_run_and_are_not_dead() {
    let boundary =
        "<boundaryEvent id='b' attachedToRef='a'><compensateEventDefinition/></boundaryEvent>";
    let inside = "<startEvent id='c'><compensateEventDefinition/></startEvent><task id='undo'/>";
    for handler in [
        format!("{boundary}<task id='undo' isForCompensation='true'/>"),
        format!("{boundary}<task id='undo'/><association sourceRef='b' targetRef='undo'/>"),
        format!(
            "<subProcess id='h' triggeredByEvent='true'>{}</subProcess>",
            scope(inside, "c>undo")
        ),
    ] {
        let body = process(&format!("{BASE}{handler}"), "s>a>e");
        assert_eq!(verdict(&read(&body)), "sound", "{handler}");
        assert!(
            assumed(&body, "compensation").contains(&"undo".to_owned()),
            "{handler}"
        );
    }
    let unmarked = process(&format!("{BASE}{boundary}<task id='undo'/>"), "s>a>e");
    assert_eq!(verdict(&read(&unmarked)), "undo");
}

#[test]
fn the_contents_of_an_ad_hoc_subprocess_are_not_checked() {
    let stuck = scope(
        "<exclusiveGateway id='x'/><parallelGateway id='j'/><task id='t'/>",
        "x>j x>t>j",
    );
    let within = |tag| process(&format!("{BASE}<{tag} id='h'>{stuck}</{tag}>"), "s>a>h>e");
    assert_eq!(verdict(&read(&within("adHocSubProcess"))), "sound");
    assert_eq!(assumed(&within("adHocSubProcess"), "ad-hoc"), ["h"]);
    assert_eq!(verdict(&read(&within("transaction"))), "stuck");
}

#[test]
fn a_complex_gateway_acts_as_an_inclusive_one() {
    let nodes = format!("{BASE}<complexGateway id='x'/><task id='b'/><complexGateway id='j'/>");
    let body = process(&nodes, "s>x>a>j>e x>b>j");
    assert_eq!(verdict(&read(&body)), "sound");
    assert_eq!(assumed(&body, "complex"), ["x", "j"]);
}

#[test]
fn a_link_goes_by_the_name_of_its_definition_or_else_of_its_event() {
    let linked = |throw: &str, catch: &str| {
        let nodes = format!(
            "{BASE}<intermediateThrowEvent id='t' name='A'><linkEventDefinition name='{throw}'/></intermediateThrowEvent>\
             <intermediateCatchEvent id='c' name='A'><linkEventDefinition name='{catch}'/></intermediateCatchEvent>"
        );
        verdict(&read(&process(&nodes, "s>t c>a>e")))
    };
    assert_eq!(
        [linked("B", "B"), linked("", ""), linked("A", "")],
        ["sound"; 3]
    );
    assert_eq!(linked("B", "C"), "a");
}

#[test]
fn a_cancel_end_goes_to_the_boundary_of_its_transaction() {
    let nodes = "<parallelGateway id='f'/><exclusiveGateway id='x'/><parallelGateway id='j'/>\
        <endEvent id='cancel'><cancelEventDefinition/></endEvent>";
    let transaction = format!(
        "<transaction id='t'>{}</transaction>",
        scope(nodes, "f>x>j f>j x>cancel")
    );
    let boundary =
        "<boundaryEvent id='b' attachedToRef='t'><cancelEventDefinition/></boundaryEvent>";
    let caught = process(&format!("{BASE}{transaction}{boundary}"), "s>t>e b>a");
    assert_eq!(verdict(&read(&caught)), "sound");
    assert_eq!(
        verdict(&read(&process(&format!("{BASE}{transaction}"), "s>t>a>e"))),
        "stuck"
    );
}

#[test]
fn a_catch_with_several_definitions_occurs_on_any_one() {
    let waiting_for = |definitions: &str| {
        let sender = process(
            "<startEvent id='s2'/><exclusiveGateway id='x'/><task id='send'/><endEvent id='e2'/>",
            "s2>x>send x>e2",
        );
        let receiver = process(
            &format!("{BASE}<intermediateCatchEvent id='c'>{definitions}</intermediateCatchEvent>"),
            "s>c>a>e",
        );
        let shared = "<messageEventDefinition id='shared'/><collaboration><messageFlow sourceRef='send' targetRef='c'/></collaboration>";
        verdict(&read(&format!("{shared}{sender}{receiver}")))
    };
    assert_eq!(waiting_for("<messageEventDefinition/>"), "stuck");
    assert_eq!(
        waiting_for("<eventDefinitionRef>shared</eventDefinitionRef>"),
        "stuck"
    );
    assert_eq!(
        waiting_for("<messageEventDefinition/><timerEventDefinition/>"),
        "sound"
    );
    assert_eq!(waiting_for("<signalEventDefinition/>"), "sound");
}

#[test]
fn a_process_of_event_subprocesses_alone_never_runs() {
    let inside = "<startEvent id='t'><timerEventDefinition/></startEvent>";
    let body = process(
        &format!("<subProcess id='h' triggeredByEvent='true'>{inside}</subProcess>"),
        "",
    );
    assert_eq!(verdict(&read(&body)), "h");
}

#[test]
fn well_nested_models_need_no_special_arcs() {
    let inner = scope(
        "<startEvent id='s2'/><inclusiveGateway id='o'/><task id='b'/><task id='c'/><inclusiveGateway id='j'/>\
        <endEvent id='e2'><terminateEventDefinition/></endEvent>",
        "s2>o>b>j>e2 o>c>j",
    );
    let nodes = format!(
        "{BASE}<subProcess id='h'>{inner}</subProcess><boundaryEvent id='t' attachedToRef='a'/>"
    );
    assert!(read(&process(&nodes, "s>a>h>e t>h")).net.is_plain());
}

#[test]
fn an_event_subprocess_may_loop() {
    let inside = scope(
        "<standardLoopCharacteristics/><startEvent id='t'><timerEventDefinition/></startEvent><task id='b'/>",
        "t>b",
    );
    let nodes = format!("{BASE}<subProcess id='h' triggeredByEvent='true'>{inside}</subProcess>");
    assert_eq!(verdict(&read(&process(&nodes, "s>a>e"))), "sound");
}

#[test]
fn a_catch_that_leads_nowhere_may_be_reached_in_every_round() {
    let nodes = format!(
        "{BASE}<exclusiveGateway id='x'/><subProcess id='h'><endEvent id='up'><escalationEventDefinition/></endEvent></subProcess>\
         <boundaryEvent id='b' attachedToRef='h' cancelActivity='false'><escalationEventDefinition/></boundaryEvent>"
    );
    assert_eq!(verdict(&read(&process(&nodes, "s>h>x>a>e x>h"))), "sound");
}

#[test]
fn the_reply_to_the_last_message_of_a_process_comes_too_late_for_it() {
    let message = "<messageEventDefinition/>";
    let handler = format!(
        "<subProcess id='h' triggeredByEvent='true'><startEvent id='reply'>{message}</startEvent></subProcess>"
    );
    let flows = "<collaboration><messageFlow sourceRef='last' targetRef='got'/><messageFlow sourceRef='answer' targetRef='reply'/></collaboration>";
    let other = process(
        &format!("<startEvent id='got'>{message}</startEvent><task id='answer'/>"),
        "got>answer",
    );
    let asking = |paths| {
        let own = process(
            &format!(
                "{BASE}{handler}<intermediateThrowEvent id='last'>{message}</intermediateThrowEvent>"
            ),
            paths,
        );
        verdict(&read(&format!("{flows}{own}{other}")))
    };
    assert_eq!([asking("s>a>last"), asking("s>last>a>e")], ["h", "sound"]);
}

#[test]
fn a_receive_task_that_instantiates_is_a_message_start() {
    let sender = process("<task id='one'/><task id='two'/>", "one>two");
    let flows = "<collaboration><messageFlow sourceRef='two' targetRef='r'/></collaboration>";
    let with = |attribute, flows| {
        let nodes = format!("{BASE}<receiveTask id='r' {attribute}/><task id='b'/>");
        verdict(&read(&format!(
            "{flows}{sender}{}",
            process(&nodes, "s>a>e r>b")
        )))
    };
    assert_eq!(with("instantiate='true'", flows), "sound");
    assert_eq!(with("instantiate='true'", ""), "sound");
    assert_eq!(with("", flows), "r b");
}

#[test]
fn what_is_not_honoured_is_listed() {
    let both = "<errorEventDefinition/><escalationEventDefinition/>";
    let link = "<linkEventDefinition name='L'/>";
    for (node, words) in [
        ("<task id='n' startQuantity='2'/>", "quantities"),
        ("<task id='n' completionQuantity='3'/>", "quantities"),
        (
            "<task id='n'><standardLoopCharacteristics testBefore='true'/></task>",
            "at least once",
        ),
        (
            "<task id='n'><multiInstanceLoopCharacteristics behavior='One'/></task>",
            "instances throw",
        ),
        (
            "<eventBasedGateway id='n' eventGatewayType='Parallel'/>",
            "awaits one event",
        ),
        (
            "<endEvent id='n'><eventDefinitionRef>gone</eventDefinitionRef></endEvent>",
            "not in this file",
        ),
        (
            &format!("<endEvent id='n'>{both}</endEvent>"),
            "only the first",
        ),
        (
            &format!(
                "<intermediateCatchEvent id='c'>{link}</intermediateCatchEvent><intermediateCatchEvent id='n'>{link}</intermediateCatchEvent>"
            ),
            "first catch",
        ),
    ] {
        let plain = "<task id='b' startQuantity='1' completionQuantity='1'/>";
        let body = process(&format!("{BASE}{plain}{node}"), "s>a>b>e");
        assert_eq!(assumed(&body, words), ["n"], "{node}");
    }
    let pool = "<collaboration><participant processRef='p'><participantMultiplicity maximum='3'/></participant></collaboration>";
    let body = format!("{pool}<process id='p'>{BASE}</process>");
    assert_eq!(assumed(&body, "one instance"), ["p"]);
}
