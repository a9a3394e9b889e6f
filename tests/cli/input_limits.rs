//! The stated limits on input, in every reader. The limit on nodes takes seconds to reach in most of
//! them, so the benchmark `input-limits` tries those.

use crate::support::{Folder, report_on};

#[track_caller]
fn assert_past_limit(name: &str, content: &str, limit: &str) {
    let report = report_on("check --per-process", name, content);
    let finding = &report["findings"][0];
    assert_eq!(report["verdict"], "invalid", "{name}: {report}");
    assert_eq!(finding["kind"], "limit", "{name}: {finding}");
    let message = finding["message"].as_str().unwrap_or_default();
    assert!(message.contains(limit), "{name}: {message}");
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

const ONE_STEP: &str = "<place id='i'/><place id='o'/><transition id='t'/>\
    <arc source='i' target='t'/><arc source='t' target='o'/>";

/// A sound model in each language that nests, exactly `depth` levels deep.
fn nested(depth: usize) -> [(&'static str, String); 6] {
    let within = |outer: usize, open: &str, inner: &str, close: &str| {
        let opened = repeated(depth - outer, |level| open.replace('#', &level.to_string()));
        format!("{opened}{inner}{}", close.repeat(depth - outer))
    };
    let pages = within(3, "<page>", ONE_STEP, "</page>");
    let blocks = within(
        2,
        "<sequence>",
        "<task name='t' address='a'/>",
        "</sequence>",
    );
    let subprocesses = within(3, "<subProcess id='s#'>", "<task id='t'/>", "</subProcess>");
    let action = "<node xmi:type='uml:OpaqueAction' xmi:id='t'/>";
    let groups = within(
        2,
        "<structuredNode xmi:id='s#'>",
        action,
        "</structuredNode>",
    );
    let graph = r#""nodes": [{"id": "s", "kind": "start"}, {"id": "e", "kind": "end"}],
        "edges": [{"from": "s", "to": "e"}]"#;
    let subgraphs = within(1, "{", "s [kind=start]; e [kind=end]; s -> e", "}");
    [
        ("a.pnml", format!("<pnml><net id='n'>{pages}</net></pnml>")),
        ("a.xrl", format!("<route name='r'>{blocks}</route>")),
        (
            "a.bpmn",
            format!("<definitions><process>{subprocesses}</process></definitions>"),
        ),
        ("a.uml", format!("<uml:Activity>{groups}</uml:Activity>")),
        (
            "a.json",
            format!(r#"{{{graph}, "notes": {}}}"#, within(1, "[", "", "]")),
        ),
        ("a.dot", format!("digraph {{{subgraphs}}}")),
    ]
}

#[test]
fn nesting_is_read_up_to_its_limit_and_no_further() {
    for (name, content) in nested(1_000) {
        assert_eq!(
            report_on("check", name, &content)["verdict"],
            "sound",
            "{name}"
        );
    }
    for (name, content) in nested(1_001).into_iter().chain(nested(50_000)) {
        assert_past_limit(name, &content, "1,000 levels of nesting");
    }
}

#[test]
fn formulas_nest_up_to_the_limit_and_no_further() {
    for (open, close) in [("(", ")"), ("!!", ""), ("EF ", ""), ("final -> ", "")] {
        let answer = |depth: usize| {
            let formula = format!("{}initial{}", open.repeat(depth), close.repeat(depth));
            Folder::with(&[("a.tpn", crate::support::SOUND_NET), ("a.ctl", &formula)])
                .joinwise("query a.tpn --file a.ctl")
        };
        assert_eq!(
            answer(if open == "!!" { 499 } else { 999 }).code,
            0,
            "{open}"
        );
        assert!(answer(50_000).stdout.contains("1,000 levels"), "{open}");
    }
}

#[test]
fn counts_past_the_limit_are_invalid_and_never_wrap() {
    let net = |more: String| format!("<pnml><net id='n'>{ONE_STEP}{more}</net></pnml>");
    let arc = |weight| format!("<arc source='i' target='t' inscription='{weight}'/>");
    for count in ["1000000001", "4294967297", "18446744073709551617"] {
        let end = format!("<marking><place idref='o'>{count}</place></marking>");
        for content in [
            net(format!("<place id='p' initialMarking='{count}'/>")),
            net(format!("<place id='p' capacity='{count}'/>")),
            net(format!("<finalmarkings>{end}</finalmarkings>")),
            net(arc(count)),
        ] {
            assert_past_limit("a.pnml", &content, "1,000,000,000 tokens");
        }
        assert_past_limit("a.tpn", &format!("place i init {count};"), "1,000,000,000");
        let graph =
            format!("digraph {{s [kind=start]; e [kind=end]; t [max_runs={count}]; s -> t -> e}}");
        assert_past_limit("a.dot", &graph, "1,000,000,000");
    }
    assert_past_limit("a.pnml", &net(arc("1000000000").repeat(5)), "1,000,000,000");
}

#[test]
fn a_count_that_would_wrap_in_a_run_is_unknown() {
    let fill = "<transition id='t'/><arc source='i' target='t'/>\
        <arc source='t' target='o' inscription='1000000000'/>";
    let net = format!("<net><place id='i' initialMarking='5'/><place id='o'/>{fill}</net>");
    let report = report_on("explore", "a.pnml", &net);
    assert_eq!(report["verdict"], "unknown");
    assert!(report.to_string().contains("4,294,967,295"), "{report}");
}

#[test]
fn a_small_file_that_stands_for_a_huge_model_is_invalid() {
    let side = |letter| repeated(1_500, |node| format!("{letter}{node} "));
    let graph = format!(
        "digraph {{s [kind=start]; {{{}}} -> {{{}}}}}",
        side('a'),
        side('b')
    );
    assert_past_limit("a.dot", &graph, "2,000,000");

    let processes = repeated(6_000, |at| format!("<process><task id='t{at}'/></process>"));
    let alone = format!("<definitions>{processes}</definitions>");
    assert_past_limit("a.bpmn", &alone, "start or final markings");

    let handlers = repeated(7_000, |at| {
        format!(
            "<subProcess id='h{at}' triggeredByEvent='true'><startEvent id='s{at}'/></subProcess>"
        )
    });
    let process = format!("<definitions><process><task id='t'/>{handlers}</process></definitions>");
    assert_past_limit("a.bpmn", &process, "100,000,000 reset and inhibitor arcs");
}

#[test]
fn a_custom_entity_is_invalid_and_what_it_names_is_not_opened() {
    let entities = "<!DOCTYPE x [<!ENTITY outside SYSTEM 'other.txt'><!ENTITY inside 'text'>]>";
    for root in ["pnml", "route", "definitions", "uml:Model"] {
        for usage in [">&outside;", " name='&inside;'>"] {
            let model = format!("{entities}<{root}{usage}</{root}>");
            let folder = Folder::with(&[("a.xml", &model), ("other.txt", "unrelated words")]);
            let outcome = folder.joinwise("check a.xml");
            assert_eq!(outcome.code, 2);
            assert!(
                outcome.stdout.contains("custom entity"),
                "{}",
                outcome.stdout
            );
            assert!(!outcome.stdout.contains("unrelated words"));
        }
    }
}

#[test]
fn a_file_past_the_size_limit_is_invalid_unread() {
    let folder = Folder::with(&[]);
    for ending in ["pnml", "tpn", "xrl", "json", "dot", "bpmn", "uml"] {
        let sparse = std::fs::File::create(folder.path().join(format!("big.{ending}")));
        sparse.unwrap().set_len((256 << 20) + 1).unwrap();
        let outcome = folder.joinwise(&format!("check big.{ending} --memory 32M"));
        assert_eq!(outcome.code, 2);
        assert!(outcome.stdout.contains("256 MiB"));
    }
}
