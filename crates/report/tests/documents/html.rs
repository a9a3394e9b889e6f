use joinwise_model::{Report, Verdict};
use joinwise_report::html::page;
use serde_json::Value;

use crate::{AWKWARD, deadlock};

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
