use joinwise_net::{PlaceId, TransitionId};

use crate::fixtures::{complaint, model};

#[test]
fn names_labels_and_repeated_places() {
    let text = "-- a comment\rtrans \"t 1\"~\"Pay; now\" in a, \"in\" a a out\n;place a init 3;place \"in\";";
    let model = model("order.TPN", text);
    let arcs = &model.net[TransitionId::new(0)];
    assert_eq!(arcs.inputs, [(PlaceId::new(0), 3), (PlaceId::new(1), 1)]);
    assert_eq!(model.stored_marking, Some(vec![3, 0].into()));
    let transition = &model.elements[model.origins.steps[0].element];
    assert_eq!((&*transition.id, transition.name()), ("t 1", "Pay; now"));
    assert_eq!(&text[transition.head.range()], "trans \"t 1\"");
    assert!(text[transition.span.range()].ends_with("out\n;"));
    assert_eq!(model.name, "order");
}

#[test]
fn faults_are_named_and_pointed_at() {
    for (text, message, excerpt) in [
        (
            "place p place q;",
            "expected `;`, but found 'place'",
            "place",
        ),
        (
            "place p; trans t in p",
            "expected `;`, but found the end of the file",
            "",
        ),
        (
            "plaice p;",
            "expected `place` or `trans`, but found 'plaice'",
            "plaice",
        ),
        (
            "place \"p;\nplace \"q\";",
            "this quote is not closed on its line",
            "\"",
        ),
        (
            "place p init -1;",
            "the token count '-1' is not a whole number of 0 or more",
            "-1",
        ),
        ("place p; trans p;", "two nodes share the id 'p'", "trans p"),
        (
            "trans t in q;",
            "the transition refers to 'q', which is not in the net",
            "q",
        ),
        (
            "trans t out t;",
            "the transition refers to 't', which is not a place",
            "t",
        ),
    ] {
        assert_eq!(
            complaint("n.tpn", text),
            (message.to_owned(), excerpt.to_owned())
        );
    }
}
