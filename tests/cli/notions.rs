//! `--notion`, `--cases`, what `explain` says of any net, and `explore --graph`.

use serde_json::{Value, json};

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET, joinwise, parallel_net, report_on};

/// It can gather any number of notes, and file them all again.
const UNBOUNDED_NET: &str = "place i init 1; place open; place notes; place o;
trans begin in i out open; trans write in open out open, notes; trans file in open, notes out open;
trans end in open out o;";

/// As pm4py writes it. A name that starts with `tau` is silent.
fn mined(transitions: &[(&str, &str, &str)]) -> String {
    let (mut places, mut nodes) = (std::collections::BTreeSet::new(), String::new());
    for (id, inputs, outputs) in transitions {
        let silent = r#"<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>"#;
        let silent = if id.starts_with("tau") { silent } else { "" };
        nodes += &format!(r#"<transition id="{id}">{silent}</transition>"#);
        let arcs = inputs.split_whitespace().map(|place| (place, place, *id));
        for (place, from, to) in arcs.chain(outputs.split_whitespace().map(|it| (it, *id, it))) {
            places.insert(place);
            nodes += &format!(r#"<arc id="{from}-{to}" source="{from}" target="{to}"/>"#);
        }
    }
    for id in places {
        let tokens = u8::from(id == "source");
        nodes += &format!(
            r#"<place id="{id}"><initialMarking><text>{tokens}</text></initialMarking></place>"#
        );
    }
    let end = r#"<finalmarkings><marking><place idref="sink"><text>1</text></place></marking></finalmarkings>"#;
    format!(r#"<pnml><net id="mined"><page id="page">{nodes}</page>{end}</net></pnml>"#)
}

fn checked(arguments: &str) -> Value {
    joinwise(&format!("check {arguments} --format json")).report()
}

fn ids(finding: &Value) -> Vec<&str> {
    let elements = finding["elements"]
        .as_array()
        .expect("a finding has elements");
    elements.iter().filter_map(|it| it["id"].as_str()).collect()
}

#[test]
fn each_notion_has_its_own_verdict_with_and_without_shortcuts() {
    for (file, expected) in [
        ("claim.pnml", [true, true, true, true]),
        ("dead-transition.pnml", [false, true, false, true]),
        ("deadlock.pnml", [false, false, true, true]),
        ("useless.tpn", [false, false, false, true]),
        ("unreachable-end.tpn", [false, false, false, false]),
    ] {
        let told = joinwise(&format!("explain pnml/{file} --format json")).report();
        for (notion, is_sound) in ["classical", "weak", "relaxed", "easy"]
            .into_iter()
            .zip(expected)
        {
            assert_eq!(told["notions"][notion], is_sound, "{file} {notion}");
            for method in ["", "--no-reduce"] {
                let report = checked(&format!("pnml/{file} --notion {notion} {method}"));
                let verdict = if is_sound { "sound" } else { "unsound" };
                assert_eq!(
                    [&report["verdict"], &report["notion"]],
                    [verdict, notion],
                    "{file}"
                );
            }
        }
    }
}

#[test]
fn a_weaker_notion_claims_no_more_than_it_proves() {
    let weak = checked("pnml/dead-transition.pnml --notion weak");
    assert_eq!(weak["properties"]["no_dead_transitions"], Value::Null);
    let easy = checked("pnml/useless.tpn --notion easy");
    assert_eq!(easy["properties"]["option_to_complete"], Value::Null);
    assert_eq!(easy["findings"][0]["trace"], json!(["assess", "pay"]));
}

#[test]
fn all_useless_transitions_are_named_with_a_run_to_the_first() {
    for command in ["check", "explain"] {
        let report = joinwise(&format!(
            "{command} pnml/useless.tpn --notion relaxed --format json"
        ))
        .report();
        let finding = &report["findings"][0];
        assert_eq!(finding["kind"], "useless_transition");
        assert_eq!(ids(finding), ["escalate", "settle"]);
        assert_eq!(finding["trace"], json!(["assess", "escalate"]));
    }
}

#[test]
fn an_unbounded_net_can_be_relaxed_sound_and_is_queried() {
    let verdict = |notion| report_on(&format!("check --notion {notion}"), "n.tpn", UNBOUNDED_NET);
    assert_eq!(verdict("relaxed")["verdict"], "sound");
    assert_eq!(verdict("weak")["verdict"], "unsound");
    let folder = Folder::with(&[
        ("n.tpn", UNBOUNDED_NET),
        ("f.ctl", "AG !(marked(open) & marked(o))\n!EF tokens(o) > 1"),
    ]);
    assert_eq!(folder.joinwise("query n.tpn --file f.ctl").code, 0);
}

#[test]
fn generalised_soundness_says_how_many_cases_a_fault_needs() {
    for command in ["check", "explain"] {
        let report = joinwise(&format!(
            "{command} pnml/batch.tpn --notion generalised --format json"
        ))
        .report();
        assert_eq!(
            (&report["verdict"], &report["cases"]),
            (&json!("unsound"), &json!(2))
        );
        assert_eq!(report["findings"][0]["marking"], json!({"parcel": 3}));
    }
    assert_eq!(
        checked("pnml/claim.pnml --notion generalised")["verdict"],
        "sound"
    );
    assert_eq!(
        joinwise("check pnml/claim.pnml --notion generalised --cases 2").code,
        2
    );
    assert_eq!(joinwise("check pnml/claim.pnml --cases 0").code, 2);
}

#[test]
fn cases_share_a_place_that_is_marked_at_both_ends() {
    // Two clerks are enough for one case, but two cases can each take one and wait for the other.
    let net = mined(&[
        ("a", "source clerks", "p"),
        ("b", "p clerks", "sink clerks"),
    ])
    .replace(
        r#"target="clerks"/>"#,
        r#"target="clerks"><inscription><text>2</text></inscription></arc>"#,
    )
    .replace(
        r#""clerks"><initialMarking><text>0"#,
        r#""clerks"><initialMarking><text>2"#,
    )
    .replace(
        "</marking>",
        r#"<place idref="clerks"><text>2</text></place></marking>"#,
    );
    assert_eq!(
        report_on("check --cases 1", "n.pnml", &net)["verdict"],
        "sound"
    );
    let report = report_on("check --cases 3", "n.pnml", &net);
    assert_eq!(report["cases"], 3);
    assert_eq!(
        report["findings"][0]["marking"],
        json!({"p": 2, "source": 1})
    );
}

#[test]
fn an_export_keeps_its_notion_and_its_cases() {
    let batch = include_str!("../../pnml/batch.tpn");
    let folder = Folder::with(&[("n.tpn", UNBOUNDED_NET), ("batch.tpn", batch)]);
    for (source, notion, verdict) in [
        ("n.tpn --notion relaxed", "relaxed", "sound"),
        ("batch.tpn --notion generalised", "generalised", "unsound"),
        ("batch.tpn --notion weak --cases 2", "weak", "unsound"),
    ] {
        assert_eq!(
            folder
                .joinwise(&format!("convert {source} -o out.pnml"))
                .code,
            0
        );
        let report = folder.joinwise("check out.pnml --format json").report();
        assert_eq!(
            [&report["notion"], &report["verdict"]],
            [notion, verdict],
            "{source}"
        );
    }
}

#[test]
fn explain_has_the_short_circuit_and_the_invariants() {
    let report = report_on("explain", "n.tpn", UNBOUNDED_NET);
    assert_eq!(report["short_circuit"]["bounded"], false);
    assert_eq!(
        report["structure"]["place_invariants"],
        json!([{"i": 1, "open": 1, "o": 1}])
    );
    let invariants = json!([
        {"transitions": {"write": 1, "file": 1}, "cases": 0},
        {"transitions": {"begin": 1, "end": 1}, "cases": 1},
    ]);
    assert_eq!(report["structure"]["transition_invariants"], invariants);
    let stuck = report_on("explain", "n.tpn", DEADLOCKING_NET);
    assert_eq!(
        stuck["short_circuit"],
        json!({"live": false, "bounded": true})
    );
}

#[test]
fn a_mined_net_is_told_its_simple_faults_first() {
    let work = ("work", "source", "sink");
    for (other, kind, words) in [
        (
            ("stray", "", "sink"),
            "unbounded",
            "'stray' has no input place",
        ),
        (
            ("stray", "a", "b"),
            "dead_transition",
            "not connected to the start",
        ),
    ] {
        for command in ["check", "explain"] {
            let report = report_on(command, "n.pnml", &mined(&[work, other]));
            let first = &report["findings"][0];
            assert_eq!(
                (first["kind"].as_str(), ids(first)[0]),
                (Some(kind), "stray")
            );
            assert!(
                first["message"]
                    .as_str()
                    .is_some_and(|it| it.contains(words)),
                "{first}"
            );
            assert_ne!(report["findings"][1]["kind"], kind);
        }
    }
}

#[test]
fn a_silent_step_that_is_to_blame_is_shown_by_its_neighbours() {
    let net = mined(&[
        ("a", "source", "p"),
        ("b", "p", "sink"),
        ("tau", "p", "lost"),
    ]);
    let text = Folder::with(&[("n.pnml", &net)])
        .joinwise("check n.pnml")
        .stdout;
    assert!(
        text.contains("run: a → (silent, after 'a' and before 'lost')"),
        "{text}"
    );
}

#[test]
fn two_nodes_with_one_id_get_advice_for_pm4py() {
    let report = report_on("check", "n.pnml", &mined(&[("sink", "source", "sink")]));
    assert!(
        report["findings"][0]["help"]
            .as_str()
            .is_some_and(|it| it.contains("pm4py"))
    );
}

#[test]
fn the_state_graph_marks_fates_and_omega() {
    let hostile = DEADLOCKING_NET.replace("trans left", r#"trans left~"<b>&""#);
    let folder = Folder::with(&[("stuck.tpn", &hostile), ("grows.tpn", UNBOUNDED_NET)]);
    assert_eq!(folder.joinwise("explore stuck.tpn --graph g.dot").code, 0);
    let dot = folder.read("g.dot");
    assert_eq!(
        (dot.matches("(dead)").count(), dot.matches("->").count()),
        (2, 2)
    );
    assert!(dot.contains(r"i\n(start, doomed)"), "{dot}");
    folder.joinwise("explore stuck.tpn --graph g.svg");
    assert!(folder.read("g.svg").contains("&#60;b&#62;&#38;"));
    assert_eq!(folder.joinwise("explore grows.tpn --graph g.dot").code, 1);
    let dot = folder.read("g.dot");
    assert!(
        dot.contains("open + ω·notes") && dot.contains(r"o\n(final)"),
        "{dot}"
    );
}

#[test]
fn a_state_graph_is_refused_if_it_is_too_large_or_would_replace_the_model() {
    let chart = "digraph { s [kind=start]; e [kind=end]; s -> a -> e }";
    let folder = Folder::with(&[
        ("wide.tpn", &parallel_net(9)),
        ("m.dot", chart),
        ("n.tpn", SOUND_NET),
    ]);
    for arguments in [
        "wide.tpn --graph g.svg",
        "m.dot --graph m.dot",
        "n.tpn --graph g.png",
    ] {
        assert_eq!(
            folder.joinwise(&format!("explore {arguments}")).code,
            2,
            "{arguments}"
        );
    }
    assert!(!folder.path().join("g.svg").exists());
    assert_eq!(folder.read("m.dot"), chart);
}
