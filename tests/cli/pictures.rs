//! The page, the drawings and the exports that show a model.

use std::fs;
use std::path::Path;

use joinwise_formats::xml::Document;
use joinwise_net::Budget;

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET, joinwise};

const LABEL: &str = "</script><b a=\"1\">'x' &amp; ]]> \\N שלום 👩🏽‍🔬";

#[test]
fn the_picture_in_the_docs_is_current() {
    let drawn = joinwise("check examples/order.bpmn --format svg").stdout;
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/order.svg");
    if std::env::var_os("JOINWISE_BLESS").is_some() {
        fs::write(&path, &drawn).unwrap();
    }
    assert!(drawn.contains("Deadlock"));
    assert!(
        fs::read_to_string(path).unwrap() == drawn,
        "run the first command of docs/pictures.md"
    );
}

/// A task with this label, in each language.
fn models(label: &str) -> [(&'static str, String); 6] {
    let xml = (label.replace('&', "&amp;").replace('<', "&lt;"))
        .replace('>', "&gt;")
        .replace('"', "&quot;");
    let json = serde_json::to_string(label).expect("a string is JSON");
    [
        (
            "a.pnml",
            format!(
                r#"<pnml><net id="n"><place id="i"/><place id="o"/>
                <transition id="t"><name><text>{xml}</text></name></transition>
                <arc id="a" source="i" target="t"/><arc id="b" source="t" target="o"/></net></pnml>"#
            ),
        ),
        (
            "a.xrl",
            format!(r#"<route name="r"><task name="{xml}" address="a"/></route>"#),
        ),
        (
            "a.json",
            format!(
                r#"{{"nodes": [{{"id": "s", "kind": "start"}}, {{"id": "e", "kind": "end"}},
                {{"id": "t", "kind": "task", "label": {json}}}],
                "edges": [{{"from": "s", "to": "t"}}, {{"from": "t", "to": "e"}}]}}"#
            ),
        ),
        (
            "a.dot",
            format!("digraph {{ s [kind=start]; e [kind=end]; t [label={json}]; s -> t -> e }}"),
        ),
        (
            "a.bpmn",
            format!(
                r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
                <process id="p"><task id="t" name="{xml}"/></process></definitions>"#
            ),
        ),
        (
            "a.uml",
            format!(
                r#"<uml:Model xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" xmlns:xmi="http://www.omg.org/spec/XMI/20131001">
                <packagedElement xmi:type="uml:Activity" xmi:id="a">
                <node xmi:type="uml:OpaqueAction" xmi:id="t" name="{xml}"/></packagedElement></uml:Model>"#
            ),
        ),
    ]
}

/// The text of all its `<text>` elements, without white space.
fn text_of(xml: &str) -> String {
    let document = Document::parse(xml, &Budget::unlimited()).expect("it is well-formed");
    let texts = (document.root().descendants()).filter(|node| node.name() == "text");
    texts.flat_map(|it| it.text().split_whitespace()).collect()
}

#[test]
fn a_label_stays_text_from_every_language_to_every_format() {
    let squeezed: String = LABEL.split_whitespace().collect();
    for (name, model) in models(LABEL) {
        let folder = Folder::with(&[(name, &model)]);
        let output = |command: &str| {
            let outcome = folder.joinwise(&format!("{command} {name}"));
            assert_eq!(outcome.code, 0, "{command} {name}: {}", outcome.stderr);
            outcome.stdout
        };
        for command in ["convert --to svg", "convert --to pnml"] {
            let text = text_of(&output(command));
            assert!(text.contains(&squeezed), "{command} {name}: {text}");
        }
        text_of(&output("convert --to svg --net"));
        let dot = output("convert --to dot");
        let in_dot = r#"</script><b a=\"1\">'x' &amp;amp; ]]> \\N שלום 👩🏽‍🔬"#;
        assert!(dot.contains(in_dot), "{name}: {dot}");
        let page = output("explain --format html");
        assert!(page.contains("שלום") && !page.contains("<b a"), "{name}");
        assert_eq!(page.matches("</script>").count(), 2, "{name}");
    }
}

#[test]
fn a_drawing_is_of_one_file_and_leaves_no_file_behind_otherwise() {
    let files = [
        ("a.tpn", SOUND_NET),
        ("b.tpn", DEADLOCKING_NET),
        ("c.tpn", "place"),
    ];
    let folder = Folder::with(&files);
    for (paths, cause) in [("a.tpn b.tpn", "--format html"), ("c.tpn", "c.tpn:1:")] {
        let outcome = folder.joinwise(&format!("check {paths} --format svg -o out.svg"));
        assert_eq!(outcome.code, 2);
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
        assert!(!folder.path().join("out.svg").exists());
    }
}

#[test]
fn of_several_models_in_a_file_the_worst_is_drawn() {
    let net = |name: &str, weight: u8| {
        format!(
            r#"<net id="{name}"><place id="i"/><place id="o"/><transition id="t"/><arc id="b" source="t" target="o"/>
            <arc id="a" source="i" target="t"><inscription><text>{weight}</text></inscription></arc></net>"#
        )
    };
    let nets = format!("<pnml>{}{}</pnml>", net("fine", 1), net("stuck", 2));
    let outcome = Folder::with(&[("a.pnml", &nets)]).joinwise("check a.pnml --format svg");
    assert_eq!(outcome.code, 1);
    assert!(outcome.stdout.contains("<title>stuck</title>"));
}
