use std::sync::Arc;

use fastrand::Rng;
use joinwise_model::{
    Element, Elements, Model, Notion, PlaceRole, Shape, Source, Span, StepRole, Translation,
};
use joinwise_net::{Completion, Goal, Net, PlaceId, TransitionId};
use joinwise_testkit::naive::Graph;
use joinwise_testkit::{cases, nets, routes};

use super::{Export, ExportError, WriteOptions, names};
use crate::ReadOptions;
use crate::fixtures::{self, complaint, model, model_with, sample, sample_text, truth};

const AWKWARD: [&str; 9] = [
    "a",
    "a",
    "1st",
    "page",
    "arc",
    "x <&> \"y\" 'z' ]]> &amp;",
    "שלום 😀",
    "two\r\nlines\tand \\n",
    "PLACE",
];

fn pnml(model: &Model) -> Result<Export, ExportError> {
    crate::pnml::write(model, &WriteOptions::default())
}

fn tpn(model: &Model) -> Result<Export, ExportError> {
    crate::tpn::write(model, &WriteOptions::default())
}

fn lola(model: &Model) -> Result<Export, ExportError> {
    crate::lola::write::write(model, &WriteOptions::default())
}

fn dot(model: &Model) -> Result<Export, ExportError> {
    crate::graph::dot::write::write(model, &WriteOptions::default())
}

/// As a translator would make it, with awkward names and steps of every role.
fn translated(net: &Net, goal: Goal, rng: &mut Rng) -> Model {
    let mut elements = Elements::default();
    let mut translation = Translation::default();
    let name = |rng: &mut Rng| AWKWARD[rng.usize(..AWKWARD.len())].to_owned();
    let element = elements.push(Element::new(name(rng), "task", Shape::Task, Span::at(0)));
    for place in net.places() {
        translation.place(name(rng), element, PlaceRole::Holds);
        translation.net.set_capacity(place, net.capacity(place));
    }
    for step in net.transitions() {
        let roles = [
            StepRole::Begins,
            StepRole::Ends,
            StepRole::Occurs,
            StepRole::Routes,
        ];
        let role = rng.choice(roles).unwrap();
        translation.step(name(rng), element, role, net[step].clone());
    }
    let notions = [
        Notion::Classical,
        Notion::Extended,
        Notion::Graph,
        Notion::Bpmn,
        Notion::Uml,
    ];
    let kind = (&crate::bpmn::NOTATION, rng.choice(notions).unwrap());
    let source = Arc::new(Source::new("m", ""));
    Model::new(
        name(rng),
        kind,
        &source,
        elements,
        translation.finish(),
        Ok(goal),
    )
}

fn generated(seed: u64) -> Model {
    let (net, goal) = nets::arbitrary(seed);
    translated(&net, goal, &mut Rng::with_seed(seed))
}

fn reread(model: &Model) -> Model {
    fixtures::model("export.pnml", pnml(model).unwrap().text)
}

#[test]
fn generated_nets_and_goals_survive_pnml() {
    for seed in cases(1000) {
        let model = generated(seed);
        let back = reread(&model);
        assert_eq!(back.net, model.net, "seed {seed}");
        assert_eq!(
            (&back.goal, back.notion),
            (&model.goal, model.notion),
            "seed {seed}"
        );
        let mut ids = back.elements.iter().map(|(_, element)| &element.id);
        assert!(ids.all(|id| names::is_xml_id(id)), "seed {seed}");
        assert_eq!(pnml(&back), pnml(&model), "seed {seed}");
    }
}

#[test]
fn generated_nets_and_goals_survive_iso_pnml() {
    let options = WriteOptions {
        iso: true,
        ..WriteOptions::default()
    };
    for seed in cases(300) {
        let model = generated(seed);
        let text = crate::pnml::write(&model, &options).unwrap().text;
        let (back, plain) = (fixtures::model("export.pnml", text), reread(&model));
        assert_eq!(
            (&back.net, &back.goal),
            (&model.net, &model.goal),
            "seed {seed}"
        );
        assert_eq!(back.origins, plain.origins, "seed {seed}");
    }
}

#[test]
fn generated_routes_survive_pnml() {
    for seed in cases(100) {
        let route = routes::arbitrary(&mut Rng::with_seed(seed), 8).to_route();
        let model = model("route.xrl", route);
        let back = reread(&model);
        assert_eq!(
            (back.net, back.goal),
            (model.net, model.goal),
            "seed {seed}"
        );
    }
}

/// What another tool sees, which knows no read arcs and not our record.
#[test]
fn read_arcs_as_loops_keep_the_behaviour() {
    for seed in cases(1000) {
        let model = generated(seed);
        let goal = model.goal.as_ref().unwrap();
        let Some(graph) = Graph::of(&model.net, goal, 200) else {
            continue;
        };
        let unrecorded = pnml(&model).unwrap().text.replace("<read ", "<unknown ");
        let plain = tpn(&model)
            .ok()
            .map(|export| fixtures::model("n.tpn", export.text));
        for other in plain
            .into_iter()
            .chain([fixtures::model("n.pnml", unrecorded)])
        {
            let seen = Graph::of(&other.net, goal, 200).unwrap();
            assert_eq!(
                (&seen.markings, &seen.edges),
                (&graph.markings, &graph.edges),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn plain_formats_refuse_exactly_the_nets_that_are_not_plain() {
    for seed in cases(200) {
        let model = generated(seed);
        let accepted = [tpn(&model).is_ok(), lola(&model).is_ok()];
        assert_eq!(accepted, [model.net.is_plain(); 2], "seed {seed}");
    }
    let heavy =
        "<arc source='i' target='t'><inscription><text>900000000</text></inscription></arc>";
    let heavy = model(
        "n.pnml",
        fixtures::pnml(&format!("{}{heavy}", fixtures::ONE_STEP)),
    );
    assert!(matches!(tpn(&heavy), Err(ExportError::TooLarge { .. })));
}

#[test]
fn a_net_that_was_read_keeps_its_ids_labels_and_positions() {
    for path in ["pnml/travel-woped.pnml", "pnml/review.tpn"] {
        let model = sample(path);
        let back = reread(&model);
        assert_eq!(
            (&back.net, &back.origins.steps.len()),
            (&model.net, &model.origins.steps.len())
        );
        for (_, element) in model
            .elements
            .iter()
            .filter(|(_, element)| element.link().is_none())
        {
            let twin = &back.elements[back.elements.find(&element.id).unwrap()];
            assert_eq!(twin.label, element.label);
            assert!(
                element.geometry.bounds.is_none()
                    || twin.geometry.bounds == element.geometry.bounds
            );
        }
    }
}

fn labelled(label: &str) -> Model {
    let mut model = model("n.tpn", "place i init 1; place o; trans t in i out o o;");
    model.elements[model.origins.steps[0].element].label = Some(label.to_owned());
    model
}

#[test]
fn labels_stay_text() {
    let label_of = |model: Model| {
        model.elements[model.origins.steps[0].element]
            .name()
            .to_owned()
    };
    for label in AWKWARD {
        assert_eq!(label_of(reread(&labelled(label))), label);
    }
    let hostile = labelled("a\"];\n\\N &lt; \x1b");
    assert_eq!(label_of(reread(&hostile)), "a\"];\n\\N &lt; ␛");
    assert_eq!(pnml(&hostile).unwrap().notes.len(), 1);
    assert_eq!(
        label_of(model("n.tpn", tpn(&hostile).unwrap().text)),
        "a']; \\N &lt; ␛"
    );
    assert!(
        dot(&hostile)
            .unwrap()
            .text
            .contains(r#"label="a\"];\n\\N &amp;lt; ␛"]"#)
    );
}

#[test]
fn lola_gets_legal_names() {
    let model = model(
        "n.tpn",
        "place \"a (b)\" init 1; place F; trans 1 in \"a (b)\" out F F;",
    );
    let expected = "PLACE\n  a__b_,\n  _F;\n\nMARKING a__b_: 1;\n\nTRANSITION _1\n  CONSUME a__b_: 1;\n  PRODUCE _F: 2;\n";
    assert_eq!(lola(&model).unwrap().text, expected);
}

const VERSION_1: &str = "crates/formats/tests/fixtures/export-version-1.pnml";

/// The fixture is never changed: files like it are on users' disks.
#[test]
fn version_1_stays_readable() {
    let model = sample(VERSION_1);
    let goal = model.goal.as_ref().unwrap();
    let step = TransitionId::new;
    assert_eq!(model.notion, Notion::Bpmn);
    assert_eq!(
        goal.starts,
        [vec![1, 0, 0, 0].into(), vec![0, 1, 0, 0].into()]
    );
    let Completion::Resting {
        places,
        must_be_dead: false,
    } = &goal.completion
    else {
        panic!("{:?}", goal.completion);
    };
    assert!(places.ones().eq([3]) && goal.safe.ones().eq([0, 1, 2]));
    assert_eq!(goal.must_fire, [[step(0), step(1)]]);
    assert_eq!(model.net[step(2)].reads, [(PlaceId::new(3), 1)]);
    assert_eq!(model.net[step(1)].inhibitors, [(PlaceId::new(0), 1)]);
    assert_eq!(model.net[step(3)].resets, [PlaceId::new(3)]);
    assert_eq!(model.net.capacity(PlaceId::new(3)), Some(2));
    assert!(truth(&model).is_sound());
}

#[test]
fn an_export_is_checked_as_it_now_stands() {
    let text = sample_text(VERSION_1);
    let added = text.replace("</page>", "<transition id='new'/><arc source='mail' target='new'/><arc source='phone' target='new'/></page>");
    assert_eq!(truth(&model("n.pnml", added)).dead_groups, [1]);
    let cut = model(
        "n.pnml",
        text.replace(r#"<arc id="arc_9" source="finish" target="receipt"/>"#, ""),
    );
    assert_eq!(cut.net[TransitionId::new(2)].reads, []);
    let (message, _) = complaint("n.pnml", &text.replace("version=\"1\"", "version=\"3\""));
    assert_eq!(message, "this export is of version '3', which is unknown");
    let options = ReadOptions {
        notion: Some(Notion::Classical),
        ..ReadOptions::default()
    };
    assert_eq!(
        model_with("n.pnml", &text, &options).notion,
        Notion::Classical
    );
}

#[test]
fn the_short_circuit_leads_from_the_end_to_the_start() {
    let net = model(
        "n.tpn",
        "place i; place short_circuit; trans t in i out short_circuit;",
    );
    let circuit = super::short_circuited(&net).unwrap();
    let back = reread(&circuit);
    let [source, sink] = [0, 1].map(PlaceId::new);
    let added = &back.net[TransitionId::new(1)];
    assert_eq!(
        (&added.inputs[..], &added.outputs[..]),
        (&[(sink, 1)][..], &[(source, 1)][..])
    );
    assert_eq!(back.origins.steps[1].id, "short_circuit_2");
    assert_eq!(back.stored_marking, Some(vec![1, 0].into()));
    assert!(matches!(
        super::short_circuited(&circuit),
        Err(ExportError::NoCircuit { .. })
    ));
}
