//! Tokens that do not simply follow edges: optional pins, awaited events and exceptions.

use super::{activity, assumed, contents, structured, verdict};

fn action_with_pin(inside: &str) -> String {
    format!(
        "<node xmi:type='uml:OpaqueAction' xmi:id='c'><inputValue xmi:id='p'>{inside}</inputValue></node>"
    )
}

#[test]
fn an_optional_pin_is_not_waited_for_but_is_emptied() {
    for (bound, expected) in [
        ("<lowerValue/>", "sound"),
        ("<lowerValue value='0'/>", "sound"),
        ("<lower>0</lower>", "sound"),
        ("<lowerValue value='1'/>", "stuck"),
        ("<upperValue/>", "stuck"),
    ] {
        let model = activity(
            "d:DecisionNode a m:MergeNode",
            "s>d>a>m>c>x d>m a>p",
            &action_with_pin(bound),
        );
        assert_eq!(verdict(&model), expected, "{bound}");
    }
}

#[test]
fn a_token_that_comes_late_to_an_optional_pin_is_left_there() {
    let optional = action_with_pin("<lowerValue/>");
    assert_eq!(
        verdict(&activity("a b", "s>a>c>x a>b>p", &optional)),
        "stuck"
    );
    assert_eq!(
        verdict(&activity("a b", "s>a>c>f a>b>p", &optional)),
        "sound"
    );
    let only_optional = activity("a", "s>a>p c>x", &optional);
    assert_eq!(
        (
            verdict(&only_optional),
            assumed(&only_optional, "optional pins")
        ),
        ("sound", vec!["c"])
    );
}

#[test]
fn an_event_is_awaited_once_for_each_visit_to_its_region() {
    let awaiting = |nodes: &str, edges, members| {
        let region = format!(
            "<group xmi:type='uml:InterruptibleActivityRegion' xmi:id='r' node='e {members}'/>"
        );
        verdict(&activity(
            &format!("e:AcceptEventAction {nodes}"),
            edges,
            &region,
        ))
    };
    // The join needs the event, in every round and only where the region is entered.
    let (nodes, members) = ("m:MergeNode a j:JoinNode d:DecisionNode", "a j");
    assert_eq!(awaiting(nodes, "s>m>a>j>d>x d>m e>j", members), "sound");
    assert_eq!(awaiting(nodes, "s>m>d>a>j>m d>x e>j", members), "sound");
    // A second token that enters in the same visit does not bring a second event.
    assert_eq!(
        awaiting("a b c j:JoinNode", "s>a>b>j>x a>c>j e>j", "b c j"),
        "sound"
    );
    // The event need not occur before the token has left.
    assert_eq!(awaiting("a b j:JoinNode", "s>a>b>j>x e>j", "a"), "stuck");
    assert_eq!(awaiting("a", "s>x e>a", "a"), "dead");
}

/// A fork, of which one branch may raise an exception instead of reaching the join.
fn raising(raised: &str) -> String {
    let flow = contents(
        "i:InitialNode a d:DecisionNode j:JoinNode",
        "i>a>j i>d>j d>r",
    );
    format!(
        "{flow}<node xmi:type='uml:RaiseExceptionAction' xmi:id='r'><exception {raised}/></node>"
    )
}

const TYPES: &str = "<nestedClassifier xmi:id='fault'/><nestedClassifier xmi:id='other'/>\
    <nestedClassifier xmi:id='jam'><generalization general='fault'/></nestedClassifier>";

#[test]
fn a_raised_exception_goes_to_a_handler_for_its_type() {
    for (raised, caught, is_caught) in [
        ("type='fault'", "exceptionType='fault'", true),
        ("type='jam'", "exceptionType='other fault'", true),
        ("type='fault'", "exceptionType='jam'", false),
        ("type='fault'", "exceptionType='other'", false),
        ("", "exceptionType='other'", true),
        ("type='fault'", "", true),
    ] {
        let inside = format!("<handler handlerBody='h' {caught}/>{}", raising(raised));
        let node = structured("StructuredActivityNode", &inside) + TYPES;
        // The join waits for the protected node, unless the whole activity ends.
        let model = activity("h b z k:JoinNode", "s>n>k>z>x s>b>k", &node);
        let idle = assumed(&model, "does not run");
        assert_eq!(
            (verdict(&model), idle.is_empty()),
            ("sound", is_caught),
            "{raised} {caught}"
        );
    }
}

#[test]
fn the_case_goes_on_after_the_nearest_protected_node() {
    let always = contents("r:RaiseExceptionAction", "");
    let nested = |inner_handler: &str| {
        let inner = format!(
            "<node xmi:type='uml:StructuredActivityNode' xmi:id='in'>{inner_handler}{always}</node>"
        );
        let inside = format!("<handler handlerBody='h'/>{inner}{}", contents("y", "in>y"));
        activity(
            "h z",
            "s>n>z>x",
            &structured("StructuredActivityNode", &inside),
        )
    };
    assert_eq!(verdict(&nested("<handler handlerBody='h'/>")), "sound");
    assert_eq!(verdict(&nested("")), "dead");
    assert_eq!(
        verdict(&activity("r:RaiseExceptionAction z", "s>r>z", "")),
        "dead"
    );
}

#[test]
fn a_handler_does_not_free_a_case_that_is_stuck_inside_its_node() {
    let protected = |join: &str| {
        let flow = contents(
            &format!("i:InitialNode d:DecisionNode a b j:{join}"),
            "i>d>a>j d>b>j",
        );
        let node = structured(
            "StructuredActivityNode",
            &format!("<handler handlerBody='h'/>{flow}"),
        );
        verdict(&activity("h m:MergeNode", "s>n>m>x h>m", &node))
    };
    assert_eq!(
        [protected("JoinNode"), protected("MergeNode")],
        ["stuck", "sound"]
    );
}

#[test]
fn what_is_not_heeded_is_an_assumption() {
    let action = |attributes: &str, inside: &str| {
        format!("<node xmi:type='uml:CallBehaviorAction' xmi:id='c' {attributes}>{inside}</node>")
    };
    let streaming = "<ownedBehavior xmi:id='b'><ownedParameter isStream='true'/></ownedBehavior>";
    for (xml, words) in [
        (action("isLocallyReentrant='true'", ""), "reentrant"),
        (
            action("", "<argument><lowerValue value='2'/></argument>"),
            "lower bound",
        ),
        (
            action("", "<result><lowerValue/></result>"),
            "optional output",
        ),
        (action("", "<argument selection='b'/>"), "selections"),
        (action("behavior='b'", "") + streaming, "streaming"),
    ] {
        assert_eq!(assumed(&activity("", "s>c", &xml), words), ["c"], "{words}");
        assert!(
            assumed(
                &activity("", "s>c", &action("", "<argument/><result/>")),
                words
            )
            .is_empty()
        );
    }
}
