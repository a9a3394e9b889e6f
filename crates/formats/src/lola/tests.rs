use std::path::Path;

use joinwise_model::Side;
use joinwise_net::{Budget, PlaceId, TransitionId};

use crate::Search;
use crate::edit::{Change, Editor, End, NewNode};
use crate::fixtures::{complaint, model, sample, truth};

const NET: &str = "{ a claim }\nPLACE SAFE 1: i, 2nd; SAFE: o;\nMARKING i;\n\
    TRANSITION t.1 WEAK FAIR CONSUME i; PRODUCE 2nd, 2nd: 1; /* twice */\n\
    TRANSITION u CONSUME 2nd : 2; PRODUCE o;\n";

#[test]
fn bounds_fairness_comments_and_repeated_places_are_read() {
    for name in ["claim.lola", "-"] {
        let model = model(name, NET);
        assert_eq!(
            model.net[TransitionId::new(0)].outputs,
            [(PlaceId::new(1), 2)]
        );
        assert_eq!(model.stored_marking, Some(vec![1, 0, 0].into()));
        assert!(truth(&model).is_sound());
    }
    assert_eq!(Search::of(Path::new("claim.lola")), Search::Skips);
}

#[test]
fn an_export_reads_back() {
    for path in [
        "pnml/review.tpn",
        "pnml/travel-woped.pnml",
        "pnml/deadlock.pnml",
    ] {
        let net = sample(path);
        let export = super::write::write(&net, &Default::default()).unwrap();
        let back = model("n.lola", export.text);
        assert_eq!((back.net, back.goal), (net.net, net.goal), "{path}");
    }
}

#[test]
fn a_fault_is_named_where_it_lies() {
    for (right, wrong, words, excerpt) in [
        (
            "MARKING i;",
            "MARKING i",
            "expected `,` or `;`",
            "TRANSITION",
        ),
        (
            "MARKING i;",
            "MARKING j;",
            "'j', which is not in the net",
            "j",
        ),
        ("2nd : 2", "2nd: 0", "not a positive whole number", "2nd: 0"),
        ("SAFE: o;", "SAFE: o, i;", "two nodes share the id 'i'", "i"),
        ("twice */", "twice", "never closed", "/*"),
        (
            "PRODUCE o;",
            "",
            "expected `PRODUCE`, but found the end",
            "",
        ),
        ("PLACE", "SORT", "expected `PLACE`", "SORT"),
    ] {
        let (message, found) = complaint("n.lola", &NET.replace(right, wrong));
        assert!(message.contains(words), "{message}");
        assert_eq!(found, excerpt);
    }
}

#[test]
fn a_change_touches_only_its_lists() {
    let model = model("n.lola", NET);
    let id = |name| model.elements.find(name).unwrap();
    let (link, beside, side) = (model.links(id("u"), Side::Join)[0], id("u"), Side::Join);
    let editor = Editor::new(&model, &Budget::unlimited()).unwrap();
    let edited = |changes: &[Change]| editor.apply(changes).unwrap();
    assert_eq!(
        edited(&[Change::SetWeight { link, weight: 3 }]),
        NET.replace("2nd : 2", "2nd: 3")
    );
    assert_eq!(
        edited(&[Change::RemoveLink(link)]),
        NET.replace("2nd : 2", "")
    );
    let through_new_place = [
        Change::AddNode {
            kind: NewNode::Place,
            beside,
            side,
        },
        Change::AddLink {
            from: End::Old(id("t.1")),
            to: End::New,
        },
        Change::MoveLink {
            link,
            side: Side::Split,
            to: End::New,
        },
    ];
    let expected = (NET.replace("SAFE: o;", "SAFE: o, place_1;"))
        .replace("2nd: 1;", "2nd: 1, place_1: 1;")
        .replace("2nd : 2", "place_1: 2");
    assert_eq!(edited(&through_new_place), expected);
}
