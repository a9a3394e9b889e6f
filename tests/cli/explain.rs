//! `explain`, `--fix` and `convert --to lp`.

use serde_json::json;

use crate::support::{DEADLOCKING_NET, Folder, SOUND_NET, joinwise, report_on};

/// A choice whose branches meet in an AND join, for which a second join then waits in vain.
const GRAPH: &str = "digraph {
  s [kind=start]; e [kind=end];  // kept as it is
  fork [kind=and]; x [kind=xor]; inner [kind=and]; outer [kind=and];
  s -> fork -> x -> a -> inner -> outer -> e; x -> b -> inner; fork -> c -> outer;
}
";

#[test]
fn a_graph_has_its_joins_and_pairs_in_json() {
    let report = report_on("explain", "graph.dot", GRAPH);
    let graph = &report["graph"];
    for property in ["strongly_correct", "weakly_correct", "well_behaved"] {
        assert_eq!(graph[property], false, "{property}");
    }
    let joins = graph["joins"].as_array().unwrap().iter();
    let joins = joins.map(|join| json!([join["id"], join["fault"], join["root_cause"]]));
    assert_eq!(
        json!(Vec::from_iter(joins)),
        json!([["inner", "deadlock", true], ["outer", "deadlock", false]])
    );
    let instance = graph["joins"][0]["instance"].as_array().unwrap();
    assert!(instance.contains(&json!(["c", "outer"])));
    assert_eq!(
        graph["pairs"],
        json!([
            {"split": "fork", "join": "outer", "strong": true, "proper": true},
            {"split": "x", "join": "inner", "strong": true, "proper": false},
        ])
    );
    assert_eq!(report["findings"][0]["elements"][0]["id"], "inner");
    assert_eq!(
        report["repairs"][0]["edits"],
        json!([{
            "action": "change_kind", "id": "inner", "side": "join", "kind": "xor",
            "instruction": "make the AND connector 'inner' an XOR join", "fault": 0,
            "removes": [], "adds": [], "changes": ["inner"],
        }])
    );
}

#[test]
fn a_net_has_its_structure_and_every_property_in_json() {
    let report = report_on("explain", "net.tpn", DEADLOCKING_NET);
    assert_eq!(
        report["properties"],
        json!({"option_to_complete": false, "proper_completion": true, "no_dead_transitions": false})
    );
    let structure = &report["structure"];
    assert_eq!(structure["free_choice"], true);
    assert_eq!(structure["well_structured"], false);
    assert_eq!(structure["s_coverable"], false);
    assert_eq!(
        structure["place_transition_handles"],
        json!([["i", "join"]])
    );
    assert_eq!(
        structure["places_outside_invariants"],
        json!(["i", "a", "b", "o"])
    );
    assert_eq!(
        structure["non_live_transitions"],
        json!(["left", "right", "join"])
    );
}

#[test]
fn only_the_first_error_is_shown_in_full() {
    let text = Folder::with(&[("net.tpn", DEADLOCKING_NET)]).joinwise("explain net.tpn");
    assert_eq!(text.stdout.matches("error[").count(), 1, "{}", text.stdout);
    assert!(
        text.stdout
            .contains("  - dead_transition, line 2: the transition 'join' can never fire")
    );
}

#[test]
fn fix_changes_nothing_but_the_repair() {
    let folder = Folder::with(&[("graph.dot", GRAPH)]);
    assert_eq!(
        folder.joinwise("explain graph.dot --fix -o fixed.dot").code,
        1
    );
    let fixed = GRAPH.replace("inner [kind=and]", "inner [kind=xor]");
    assert_eq!(folder.read("fixed.dot"), fixed);
    assert_eq!(folder.read("graph.dot"), GRAPH);
    assert_eq!(
        folder.joinwise("explain graph.dot --fix -o -").stdout,
        fixed
    );
}

#[test]
fn every_unsound_sample_is_sound_once_fixed() {
    let folder = Folder::with(&[]);
    let samples = joinwise("check examples pnml xrl/unsound --format json").reports();
    let unsound = samples.iter().filter(|it| it["verdict"] == "unsound");
    let files: Vec<&str> = unsound.map(|it| it["file"].as_str().unwrap()).collect();
    assert!(files.len() > 20);
    for file in files {
        let name = file.replace('/', "-");
        let sample = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        std::fs::copy(sample, folder.path().join(&name)).unwrap();
        folder.joinwise(&format!("explain {name} --fix -o {name}"));
        let check = folder.joinwise(&format!("check {name}"));
        assert_eq!(check.code, 0, "{}", check.stdout);
    }
}

#[test]
fn fix_writes_nothing_without_a_repair() {
    // Each dead transition needs an edit of its own, and a repair has at most twelve.
    let dead = (0..13).map(|number| format!("trans dead{number} in i i out o;"));
    let hopeless = SOUND_NET.to_owned() + &dead.collect::<String>();
    let folder = Folder::with(&[
        ("sound.tpn", SOUND_NET),
        ("hopeless.tpn", &hopeless),
        ("invalid.tpn", "place"),
        ("out", "as it was"),
    ]);
    for (file, code) in [("sound.tpn", 0), ("hopeless.tpn", 1), ("invalid.tpn", 2)] {
        let outcome = folder.joinwise(&format!("explain {file} --fix -o out"));
        assert_eq!(outcome.code, code, "{}", outcome.stdout);
        assert!(outcome.stderr.contains("nothing was written"), "{file}");
        assert_eq!(folder.read("out"), "as it was");
    }
    let report = folder.joinwise("explain hopeless.tpn").stdout;
    assert!(report.contains("no small edit was found"), "{report}");
}

#[test]
fn fix_takes_one_file_and_an_output() {
    let folder = Folder::with(&[("a.tpn", DEADLOCKING_NET), ("b.tpn", DEADLOCKING_NET)]);
    for arguments in ["a.tpn --fix", "a.tpn b.tpn --fix -o out", ". --fix -o out"] {
        assert_eq!(folder.joinwise(&format!("explain {arguments}")).code, 2);
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn the_linear_program_is_for_loop_free_models() {
    let tender = joinwise("convert examples/tender.json --to lp -o -");
    assert!(tender.stdout.contains("\nSubject To\n") && tender.stdout.ends_with("\nEnd\n"));
    let with_loop = joinwise("convert examples/cancer.dot --to lp -o -");
    assert_eq!((with_loop.code, with_loop.stdout.as_str()), (2, ""));
    assert!(
        with_loop.stderr.contains("is on a loop"),
        "{}",
        with_loop.stderr
    );
}
