use joinwise_model::{ArcKind, Kind, LinkStyle, Model, Point, StepRole};
use joinwise_net::{Completion, PlaceId, Transition, TransitionId};

use crate::ReadOptions;
use crate::fixtures::{ONE_STEP, complaint, model, pnml, sample, truth};

const FIRST: PlaceId = PlaceId::new(0);

fn net(body: &str) -> Model {
    model("n.pnml", pnml(body))
}

/// The arcs of a transition that has only the arc from the place, with these attributes and labels.
fn arcs(attributes: &str, labels: &str) -> Transition {
    let arc = format!("<arc source='p' target='t' {attributes}>{labels}</arc>");
    net(&format!("<place id='p'/><transition id='t'/>{arc}")).net[TransitionId::new(0)].clone()
}

fn step_ids(model: &Model) -> Vec<&str> {
    model.origins.steps.iter().map(|step| &*step.id).collect()
}

#[test]
fn samples_have_the_faults_that_their_names_say() {
    for (name, properties) in [
        ("claim.pnml", (true, true, 0)),
        ("travel-woped.pnml", (true, true, 0)),
        ("review.tpn", (true, true, 0)),
        ("deadlock.pnml", (false, true, 0)),
        ("livelock.pnml", (false, true, 0)),
        ("improper-completion.pnml", (false, false, 0)),
        ("dead-transition.pnml", (true, true, 1)),
    ] {
        let truth = truth(&sample(&format!("pnml/{name}")));
        let found = (
            truth.option_to_complete,
            truth.proper_completion,
            truth.dead_groups.len(),
        );
        assert_eq!(found, properties, "{name}");
    }
    let Model { net, goal, .. } = sample("pnml/unbounded.pnml");
    assert!(joinwise_testkit::naive::Graph::of(&net, &goal.unwrap(), 1000).is_none());
}

#[test]
fn a_woped_operator_is_one_element_and_a_subprocess_is_inlined() {
    let model = sample("pnml/travel-woped.pnml");
    assert_eq!(
        step_ids(&model),
        ["t1_op_1", "t1_op_2", "t2", "sub1_t1", "sub1_t2"]
    );
    let [first, second, _, inner, _] = [0, 1, 2, 3, 4].map(|at| model.origins.steps[at].element);
    assert_eq!(first, second);
    assert_eq!(model.elements[first].id, "t1");
    assert_eq!(model.elements[inner].geometry.sheet, 1);
    assert_eq!((model.net.place_count(), &*model.name), (5, "travel-woped"));
    let bent = &model.elements[model.elements.find("a2").unwrap()];
    assert_eq!(bent.geometry.waypoints, [Point { x: 140.0, y: 40.0 }]);
    assert!(model.remarks.is_empty() && model.assumptions.is_empty());
}

#[test]
fn a_subprocess_may_come_first_be_empty_or_miss_a_border_place() {
    let inner = |body: &str| net(&format!("<page id='t'><net>{body}</net></page>{ONE_STEP}"));
    let filled = inner(&ONE_STEP.replace("'t'", "'u'"));
    assert_eq!(
        (step_ids(&filled), filled.net.place_count()),
        (vec!["u"], 2)
    );
    assert_eq!(step_ids(&inner("<place id='i'/><place id='o'/>")), ["t"]);
    let partial = inner("<place id='i'/><transition id='u'/><arc source='i' target='u'/>");
    assert_eq!(partial.remarks[0].kind, Kind::IgnoredFlow);
}

#[test]
fn arc_kinds_are_read_in_every_spelling() {
    let none = Transition::default;
    for (attributes, labels, expected) in [
        ("type='normal'", "", none().taking([FIRST])),
        ("type='inhibitor'", "", none().inhibited_by([FIRST])),
        (
            "",
            "<type value='inhibitor'/>",
            none().inhibited_by([FIRST]),
        ),
        (
            "",
            "<arctype><text> inhibitor </text></arctype>",
            none().inhibited_by([FIRST]),
        ),
        (
            "",
            "<type><text>RESET</text></type>",
            none().resetting([FIRST]),
        ),
        ("", "<type value='test'/>", none().reading([FIRST])),
    ] {
        assert_eq!(arcs(attributes, labels), expected, "{attributes}{labels}");
    }
}

#[test]
fn a_special_arc_is_linked_from_its_place_however_it_is_drawn() {
    let model = net("<place id='p'/><transition id='t'/><arc source='t' target='p' type='reset'/>");
    let (_, link) = model.elements.links().next().unwrap();
    assert_eq!(model.elements[link.from].id, "p");
    assert_eq!(
        link.style,
        LinkStyle::Arc {
            kind: ArcKind::Reset,
            weight: 1
        }
    );
}

#[test]
fn weights_are_read_in_every_spelling() {
    for label in [
        "<text> 3\n</text>",
        "<graphics/><value>3</value>",
        "<value>Default,3</value>",
        "<value>Red,0,Blue,3</value>",
        "<text><![CDATA[3]]></text>",
        "<text>&#51;<!-- three --></text>",
        "<text>+03.0</text>",
        "3",
    ] {
        let labels = format!("<inscription>{label}</inscription>");
        assert_eq!(arcs("", &labels).inputs, [(FIRST, 3)], "{label}");
    }
    for label in [
        "0",
        "-1",
        "0.7",
        "1.000",
        "1,000",
        "two",
        "Default,0",
        "#(P0)",
    ] {
        let arc = format!(
            "<arc source='i' target='t'><inscription><text>{label}</text></inscription></arc>"
        );
        let (message, excerpt) = complaint("n.pnml", &pnml(&format!("{ONE_STEP}{arc}")));
        assert!(
            message.ends_with("is not a positive whole number"),
            "{message}"
        );
        assert_eq!(excerpt, format!("<text>{label}</text>"));
    }
}

#[test]
fn a_capacity_of_zero_is_no_limit() {
    let capacity = |count| {
        let place = format!("<place id='p'><capacity><value>{count}</value></capacity></place>");
        net(&place).net.capacity(FIRST)
    };
    assert_eq!([capacity(0), capacity(2)], [None, Some(2)]);
}

#[test]
fn references_lead_across_pages() {
    let model = net(
        "<page><arc source='far' target='u'/><referencePlace id='far' ref='near'/>\
        <page><referencePlace id='near' ref='p'/><referenceTransition id='u' ref='t'/></page></page>\
        <page><place id='p'/><transition id='t'/></page>",
    );
    assert_eq!(model.net[TransitionId::new(0)].inputs, [(FIRST, 1)]);
    assert_eq!(
        (model.net.place_count(), model.net.transition_count()),
        (1, 1)
    );
}

#[test]
fn faults_are_named_and_pointed_at() {
    for (culprit, message) in [
        ("<place/>", "this <place> has no id"),
        ("<transition id='i'/>", "two nodes share the id 'i'"),
        (
            "<referencePlace id='i' ref='o'/>",
            "two nodes share the id 'i'",
        ),
        (
            "<arc source='i' target='x'/>",
            "the arc refers to 'x', which is not in the net",
        ),
        ("<arc source='i'/>", "this <arc> has no target"),
        (
            "<arc source='i' target='o'/>",
            "the arc from 'i' to 'o' connects two places",
        ),
        (
            "<arc source='i' target='t' type='timed'/>",
            "the arc type 'timed' is not supported",
        ),
        (
            "<referencePlace id='r' ref='r'/>",
            "the references that lead to 'r' form a cycle",
        ),
        (
            "<referencePlace id='r' ref='t'/>",
            "this <referencePlace> refers to a transition",
        ),
    ] {
        let found = complaint("n.pnml", &pnml(&format!("{ONE_STEP}{culprit}")));
        assert_eq!(found, (message.to_owned(), culprit.to_owned()));
    }
}

#[test]
fn high_level_nets_are_refused_as_such() {
    let marked = |id, tokens| {
        format!("<place id='{id}'><initialMarking><value>{tokens}</value></initialMarking></place>")
    };
    for text in [
        "<pnml><net type='http://www.pnml.org/version-2009/grammar/symmetricnet'/></pnml>"
            .to_owned(),
        pnml("<place id='p'><hlinitialMarking/></place>"),
        pnml("<transition id='t'><jointype><text>XOR</text></jointype></transition>"),
        pnml(&(marked("p", "Red,1") + &marked("q", "Red,0,Blue,1"))),
    ] {
        let (message, _) = complaint("n.pnml", &text);
        assert!(message.contains("coloured or high-level net"), "{message}");
    }
}

#[test]
fn each_net_of_a_file_is_read_on_its_own() {
    let text = format!(
        "<pnml><net id='a'><place/></net><module><net id='b'>{ONE_STEP}</net></module></pnml>"
    );
    let reading = crate::read("n.pnml", text.as_bytes(), &ReadOptions::default());
    assert!(matches!(&reading[..], [Err(_), Ok(second)] if second.name == "b"));
    assert!(
        model("n.xml", format!("<net id='n'>{ONE_STEP}</net>"))
            .goal
            .is_ok()
    );
}

#[test]
fn final_markings_are_alternatives_and_may_list_zeros() {
    let model = net(
        "<place id='p'><initialMarking><text>2</text></initialMarking></place><place id='q'/>\
        <finalmarkings><marking/><marking><place idref='p'><text>0</text></place><place idref='q'><text>2</text></place></marking>\
        <marking><place idref='p'><text>1</text></place></marking></finalmarkings>",
    );
    let goal = model.goal.unwrap();
    assert_eq!(goal.starts, [vec![2, 0].into()]);
    assert_eq!(
        goal.completion,
        Completion::Exactly(vec![vec![0, 2].into(), vec![1, 0].into()])
    );
}

#[test]
fn silence_is_kept_and_time_priority_and_guards_are_assumptions() {
    let model = net(
        "<transition id='s'><toolspecific tool='ProM' activity='$invisible$'/></transition>\
        <transition id='t'><timed><value>true</value></timed></transition>\
        <transition id='p'><priority><value>2</value></priority></transition>\
        <transition id='g' guard='x&gt;1'/><transition id='plain' guard='true'/>",
    );
    assert_eq!(model.origins.steps[0].role, StepRole::Silent);
    assert_eq!(model.origins.steps[1].role, StepRole::Occurs);
    let affected: Vec<Vec<&str>> = (model.assumptions.iter())
        .map(|assumption| {
            assumption
                .elements
                .iter()
                .map(|&id| &*model.elements[id].id)
                .collect()
        })
        .collect();
    assert_eq!(affected, [["t"], ["p"], ["g"]]);
}

#[test]
fn a_marking_weight_or_type_is_read_in_any_form() {
    for (attributes, labels) in [
        ("", "<initialMarking tokens='2'/>"),
        ("", "<initialmarking><text>2</text></initialmarking>"),
        ("", "<marking><value>2</value></marking>"),
        ("tokens='2'", ""),
        (
            "initialMarking='2'",
            "<initialMarking><text>+2</text></initialMarking>",
        ),
        (
            "",
            "<initialMarking><graphics><offset x='1' y='1'/></graphics></initialMarking><initialMarking>2</initialMarking>",
        ),
    ] {
        let model = net(&format!("<place id='p' {attributes}>{labels}</place>"));
        assert_eq!(
            model.stored_marking.unwrap()[FIRST],
            2,
            "{attributes} {labels}"
        );
    }
    assert_eq!(arcs("", "<inscription weight='3'/>").inputs, [(FIRST, 3)]);
    assert_eq!(
        arcs("", "<inscription><text/><graphics/></inscription>").inputs,
        [(FIRST, 1)]
    );
    assert_eq!(
        arcs("", "<arcType><text>reset</text></arcType>").resets,
        [FIRST]
    );
}

#[test]
fn what_is_present_and_cannot_be_read_is_invalid() {
    let place = |labels| format!("<place id='p'>{labels}</place>");
    let arc = |labels| format!("<arc source='i' target='t'>{labels}</arc>");
    for (part, words) in [
        (
            place("<initialMarking tokens='two'/>"),
            "'two' is not a whole number",
        ),
        (
            place("<initialMarking n='2'/>"),
            "token count in this <initialMarking> cannot be read",
        ),
        (
            place("<initialMarking><value><int>2</int></value></initialMarking>"),
            "cannot be read",
        ),
        (
            place("<capacity><max>2</max></capacity>"),
            "capacity in this <capacity>",
        ),
        (place("<finalMarking n='1'/>"), "cannot be read"),
        (
            place("<initialMarking>1</initialMarking><initialMarking>2</initialMarking>"),
            "both as '1' and as '2'",
        ),
        (
            arc("<inscription weight='0'/>"),
            "'0' is not a positive whole number",
        ),
        (
            arc("<inscription>2</inscription><weight>3</weight>"),
            "both as '2' and as '3'",
        ),
        (arc("<type kind='inhibitor'/>"), "arc type in this <type>"),
        (
            "<referencePlace id='r' ref='i'><initialMarking>1</initialMarking></referencePlace>"
                .to_owned(),
            "no marking or capacity of its own",
        ),
        (
            "<inhibitorArc source='o' target='t'/>".to_owned(),
            "<inhibitorArc> cannot be read",
        ),
        ("<arcs><arc/></arcs>".to_owned(), "<arcs> cannot be read"),
        (
            "<finalMarkings><place idref='o'/></finalMarkings>".to_owned(),
            "this <place> cannot be read",
        ),
    ] {
        let (message, _) = complaint("n.pnml", &pnml(&format!("{ONE_STEP}{part}")));
        assert!(message.contains(words), "{part}: {message}");
    }
}

#[test]
fn an_unknown_label_is_an_assumption() {
    let model = net(&format!(
        "{ONE_STEP}<transition id='u'><receive idref='order'/></transition>"
    ));
    let [assumption] = &model.assumptions[..] else {
        panic!("{:?}", model.assumptions);
    };
    assert_eq!(assumption.elements, [model.elements.find("u").unwrap()]);
}
