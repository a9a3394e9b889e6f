use std::sync::Arc;

use joinwise_model::{Finding, Kind, Report, Verdict};
use joinwise_report::html::{Page, framed, page};
use serde_json::Value;

use crate::{AWKWARD, deadlock, read};

fn data(page: &str) -> &str {
    let (_, rest) = page
        .split_once(r#"<script type="application/json">"#)
        .expect("there is data");
    rest.split_once("</script>").expect("the data ends").0
}

#[test]
fn no_label_adds_a_tag() {
    let tags = |label| {
        let page = page(&[deadlock(&format!("of {label}.json"), label)]);
        let markup = page.replace("<text ", "").replace("</text>", "");
        (markup.matches('<').count(), data(&page).contains('<'))
    };
    for label in AWKWARD {
        assert_eq!(tags(label), (tags("Accept").0, false), "{label}");
    }
}

#[test]
fn no_control_character_reaches_the_page() {
    let page = page(&[deadlock("model.json", "a\0\u{1b}\u{202e}b")]);
    assert!(!page.contains(['\0', '\u{1b}', '\u{202e}']) && !data(&page).contains("\\u00"));
}

#[test]
fn the_players_steps_are_the_trace_and_its_changes_add_up_to_the_marking() {
    let report = deadlock("model.json", "Accept");
    let data: Value = serde_json::from_str(data(&page(std::slice::from_ref(&report)))).unwrap();
    let (model, run) = (
        report.model.unwrap(),
        &report.findings[0].witness.as_ref().unwrap().run,
    );
    let list = |value: &Value| value.as_array().unwrap().clone();
    let steps = list(&data["cards"][0]["run"]["steps"]);
    let texts: Vec<_> = steps.iter().map(|step| step["text"].clone()).collect();
    assert_eq!(
        texts,
        Vec::from_iter(model.trace(&run.steps).into_iter().map(|step| step.text))
    );

    let changes = steps
        .iter()
        .flat_map(|step| list(&step["moves"]))
        .flat_map(|it| list(&it[1]));
    let mut counts = vec![0; model.elements.len()];
    for change in list(&data["cards"][0]["run"]["start"])
        .into_iter()
        .chain(changes)
    {
        let id = data["spots"][change[0].as_u64().unwrap() as usize]["id"]
            .as_str()
            .unwrap();
        counts[model.elements.find(id).unwrap().index()] += change[1].as_i64().unwrap();
    }
    let [(element, 1)] = model.tokens(&model.marking_after(run).unwrap())[..] else {
        panic!("one token is left");
    };
    assert_eq!(
        (
            counts[element.index()],
            counts.iter().map(|it| it.abs()).sum::<i64>()
        ),
        (1, 1)
    );
}

#[test]
fn several_reports_get_an_index_with_the_worst_first() {
    let reports = [
        Report::new("a.xrl", Verdict::Sound),
        Report::new("b.xrl", Verdict::Unknown),
        deadlock("c.json", "Accept"),
        Report::new("d.xrl", Verdict::Invalid),
    ];
    let index = page(&reports);
    let order = ["d.xrl", "c.json", "b.xrl", "a.xrl"]
        .map(|file| index.find(&format!(">{file}</a>")).unwrap());
    assert!(order.is_sorted());
    assert!(!page(&reports[..1]).contains("<table"));
}

#[test]
fn a_page_keeps_no_model() {
    let (report, mut page) = (deadlock("model.json", "Accept"), Page::default());
    page.add(&report);
    let model = Arc::downgrade(report.model.as_ref().unwrap());
    let source = Arc::downgrade(report.source.as_ref().unwrap());
    drop(report);
    assert_eq!((model.strong_count(), source.strong_count()), (0, 0));
    assert!(page.text().contains(">Accept</text>"));
}

#[test]
fn models_of_one_file_are_linked_by_their_names() {
    let reports = ["Accept", "Reject", "Accept"].map(|name| deadlock("a.json", name));
    let page = page(&reports);
    for key in ["%28Accept%29", "%28Reject%29", "%28Accept%29%202"] {
        assert!(
            page.contains(&format!(r##"href="#model=a.json%20{key}""##)),
            "{key}"
        );
    }
}

#[test]
fn a_node_that_a_finding_calls_by_its_id_shows_that_id() {
    let text = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
        <startEvent id="begin"/><task id="work"/><sequenceFlow id="f" sourceRef="begin" targetRef="work"/>
    </process></definitions>"#;
    let model = Arc::new(read("a.bpmn", text));
    let task = model.elements.find("work").unwrap();
    let page = page(&[Report {
        findings: vec![Finding::error(Kind::DeadTransition, "it never runs").on(task, "")],
        ..Report::on(&model, Verdict::Unsound)
    }]);
    assert!(page.contains(">work</text>") && !page.contains(">begin</text>"));
}

#[test]
fn a_framed_page_is_one_element() {
    let frame = framed(&page(&[deadlock("model.json", AWKWARD[2])]));
    assert_eq!(frame.matches('<').count(), 2, "{frame}");
}
