use joinwise_formats::xml::Document;
use joinwise_net::Budget;
use joinwise_report::svg;

use crate::{AWKWARD, deadlock, read};

/// The text of each element with this tag, or with this class.
fn find(svg: &str, tag_or_class: &str) -> Vec<String> {
    let document = Document::parse(svg, &Budget::unlimited()).expect("the drawing is well-formed");
    let found = document.root().descendants().filter(|node| {
        node.name() == tag_or_class || node.attribute("class") == Some(tag_or_class)
    });
    found.map(|node| node.text().to_owned()).collect()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn labels_stay_text() {
    for label in AWKWARD {
        let report = deadlock("model.json", label);
        for svg in [
            svg::model(report.model.as_ref().unwrap()),
            svg::report(&report).unwrap(),
        ] {
            assert!(
                squeezed(&find(&svg, "text").concat()).contains(&squeezed(label)),
                "{label}"
            );
            assert!(find(&svg, "script").is_empty());
        }
    }
}

#[test]
fn a_line_break_in_a_label_is_kept() {
    let lines = find(
        &svg::report(&deadlock("model.json", "a\r\nc")).unwrap(),
        "text",
    );
    assert!(lines.windows(2).any(|pair| pair == ["a", "c"]), "{lines:?}");
}

#[test]
fn control_characters_get_stand_ins() {
    let svg = svg::report(&deadlock("model.json", "a\0\u{1b}\u{202e}\u{ffff}b")).unwrap();
    assert!(find(&svg, "text").contains(&"a␀␛��b".to_owned()));
    assert!(!svg.contains(['\0', '\u{1b}', '\u{202e}', '\u{ffff}']));
}

#[test]
fn a_report_shows_the_fault_its_run_and_its_tokens() {
    let svg = svg::report(&deadlock("model.json", "Accept")).unwrap();
    let legend = find(&svg, "legend");
    assert_eq!(legend[0], "Deadlock: the join waits after 'Accept'");
    assert!(legend[3].ends_with("→ Accept"), "{legend:?}");
    assert_eq!(find(&svg, "accent tinted").len(), 2);
    assert_eq!(find(&svg, "edge visited").len(), 3);
    // One before the join, and one in the legend.
    assert_eq!(find(&svg, "token").len(), 2);
}

#[test]
fn colours_are_written_out_for_both_modes() {
    let style = find(
        &svg::report(&deadlock("model.json", "Accept")).unwrap(),
        "style",
    )
    .concat();
    let (light, dark) = style
        .split_once("@media (prefers-color-scheme: dark)")
        .unwrap();
    assert!(light.contains(".paper { fill: #ffffff") && dark.contains(".paper { fill: #0f141b"));
    assert!(!style.contains("var("));
}

#[test]
fn a_net_shows_its_tokens_weights_and_kinds_of_arc() {
    let model = read(
        "net.pnml",
        r#"<pnml><net id="n">
          <place id="in"><initialMarking><text>12</text></initialMarking></place>
          <place id="guard"/><transition id="go"/>
          <arc id="1" source="in" target="go"><inscription><text>3</text></inscription></arc>
          <arc id="2" source="guard" target="go" type="inhibitor"/>
        </net></pnml>"#,
    );
    let svg = svg::model(&model);
    assert_eq!(find(&svg, "count"), ["12"]);
    assert!(find(&svg, "text").contains(&"3".to_owned()));
    assert_eq!(
        [find(&svg, "tip").len(), find(&svg, "tip hollow").len()],
        [1, 1]
    );
}

#[test]
fn the_translated_net_has_every_place_and_transition() {
    let model = deadlock("model.json", "Accept").model.unwrap();
    let titles = find(&svg::net(&model), "title");
    let count = |noun| {
        titles
            .iter()
            .filter(|title| title.starts_with(noun))
            .count()
    };
    assert_eq!(
        [count("place"), count("transition")],
        [model.net.place_count(), model.net.transition_count()]
    );
}
