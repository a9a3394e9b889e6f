//! Settings, levels and baselines.

use serde_json::Value;

use crate::support::{
    DEADLOCKING_NET, Folder, Outcome, SOUND_NET, command, parallel_net, report_on,
};

pub const ORDER: &str = include_str!("../released/0.1.0/models/order.bpmn");
pub const WARNED_ROUTE: &str =
    r#"<route name="r"><task name="pay" address="a" colour="red"/></route>"#;

/// A choice of branches `a` and `b`. Each that is named runs a choice into a parallel join.
fn branches(faulty: &[&str]) -> String {
    let branch = |name: &str| {
        let kind = if faulty.contains(&name) { "and" } else { "xor" };
        format!(
            "pick -> x{name}; x{name} [kind=xor]; j{name} [kind={kind}];
             x{name} -> {name}1 -> j{name}; x{name} -> {name}2 -> j{name}; j{name} -> merge;"
        )
    };
    format!(
        "digraph {{ s [kind=start]; e [kind=end]; pick [kind=xor]; merge [kind=xor];
         s -> pick; {} {} merge -> e; }}",
        branch("a"),
        branch("b")
    )
}

fn code_with(settings: &str, arguments: &str) -> i32 {
    let files = [
        ("joinwise.toml", settings),
        ("m/bad.tpn", DEADLOCKING_NET),
        ("m/warned.xrl", WARNED_ROUTE),
    ];
    Folder::with(&files).joinwise(arguments).code
}

#[test]
fn a_team_adopts_it_in_three_commands_and_then_sees_only_the_new_fault() {
    let folder = Folder::with(&[
        ("models/two.dot", &branches(&["a"])),
        ("models/order.bpmn", ORDER),
        ("target/copy.bpmn", "broken"),
    ]);
    assert_eq!(folder.joinwise("init").code, 0);
    assert_eq!(folder.joinwise("check .").code, 1);
    assert_eq!(
        folder
            .joinwise("check . --write-baseline joinwise-baseline.json")
            .code,
        0
    );
    for arguments in [
        "check .",
        "explain models",
        "check models/two.dot --no-reduce",
    ] {
        assert_eq!(folder.joinwise(arguments).code, 0, "{arguments}");
    }
    let below = Outcome::of(command(&folder.path().join("models"), "check ."), "");
    assert_eq!(below.code, 0, "{}", below.stderr);

    folder.write(
        "models/order.bpmn",
        &format!("\n\n{}", ORDER.replace("\"Ship\"", "\"Send\"")),
    );
    folder.write("models/two.dot", &branches(&["a", "b"]));
    for arguments in [
        "check . --only-failures",
        "check . --only-failures -v",
        "explain models/two.dot",
    ] {
        let outcome = folder.joinwise(arguments);
        assert_eq!(outcome.code, 1, "{arguments}");
        let errors: Vec<_> = outcome
            .stdout
            .lines()
            .filter(|it| it.contains(" waits for "))
            .collect();
        assert!(
            matches!(errors[..], [only] if only.contains("'jb'")),
            "{}",
            outcome.stdout
        );
        assert!(!outcome.stdout.contains("order.bpmn"), "{}", outcome.stdout);
    }
    assert_eq!(folder.joinwise("init").code, 2);
}

#[test]
fn either_of_two_faults_can_be_accepted_without_hiding_the_other() {
    let allow = |join| {
        format!(
            "[[allow]]\nfile = '*.dot'\nkind = 'deadlock'\nelement = '{join}'\nreason = 'known'\n"
        )
    };
    let both = allow("ja") + &allow("jb");
    for (settings, code) in [(allow("ja"), 1), (allow("jb"), 1), (both, 0)] {
        let folder = Folder::with(&[
            ("joinwise.toml", &settings),
            ("two.dot", &branches(&["a", "b"])),
        ]);
        let outcome = folder.joinwise("check two.dot --format json");
        let report = outcome.report();
        assert_eq!(
            (outcome.code, &report["passed"]),
            (code, &Value::from(code == 0)),
            "{report}"
        );
        assert_eq!(report["verdict"], "unsound");
    }
}

#[test]
fn a_limit_behind_an_accepted_fault_does_not_pass() {
    // A bounded search finds the short way into a trap, and cannot vouch for the wide rest.
    let net = parallel_net(12)
        + "place stuck; place never; trans astray in i out stuck; trans other in i out never; trans back in stuck, never out o;";
    let folder = Folder::with(&[("wide.tpn", &net)]);
    let outcome = folder.joinwise("check wide.tpn --allow deadlock --bounded 3 --format json");
    assert_eq!(
        (outcome.code, &outcome.report()["verdict"]),
        (3, &Value::from("unsound"))
    );
}

#[test]
fn levels_decide_the_exit_code_and_flags_win() {
    for (settings, arguments, code) in [
        ("", "check m/warned.xrl", 0),
        ("", "check m/warned.xrl --deny warnings", 1),
        ("", "check m/warned.xrl --deny warnings --allow syntax", 0),
        ("", "check m/warned.xrl --allow syntax --deny syntax", 1),
        (
            "[levels]\nsyntax = 'warn'\nwarnings = 'deny'",
            "check m/warned.xrl",
            0,
        ),
        (
            "[levels]\nwarnings = 'deny'",
            "check m/warned.xrl --no-config",
            0,
        ),
        (
            "[levels]\ndeadlock = 'warn'\ndead_transition = 'allow'",
            "check m",
            0,
        ),
        (
            "[levels]\ndeadlock = 'warn'\ndead_transition = 'allow'",
            "check m --deny deadlock",
            1,
        ),
        (
            "strict = true\n[levels]\nsyntax = 'allow'",
            "check m/warned.xrl",
            2,
        ),
        (
            "timeout = 1e-9\n[levels]\nlimit = 'allow'",
            "check m/bad.tpn",
            3,
        ),
        ("timeout = 1e-9", "check m/bad.tpn --timeout 60", 1),
        ("exclude = ['m/bad.*']", "check m", 0),
        ("exclude = ['m/**']", "check m", 0),
        ("exclude = ['bad.tpn']", "check m/bad.tpn", 0),
        ("exclude = ['*/*/bad.tpn']", "check m", 1),
        ("", "check m --exclude m/b*", 0),
        ("", "check m --deny dedlock", 2),
    ] {
        assert_eq!(
            code_with(settings, arguments),
            code,
            "{settings}: {arguments}"
        );
    }
}

#[test]
fn what_git_ignores_is_skipped_once_there_are_settings_unless_it_is_named() {
    let folder = Folder::with(&[
        (".gitignore", "out/\n"),
        ("out/bad.tpn", DEADLOCKING_NET),
        ("a.tpn", SOUND_NET),
    ]);
    assert_eq!(folder.joinwise("check .").code, 1);
    folder.write("joinwise.toml", "");
    assert_eq!(folder.joinwise("check .").code, 0);
    assert_eq!(folder.joinwise("check out/bad.tpn").code, 1);
    folder.write("joinwise.toml", "gitignore = false");
    assert_eq!(folder.joinwise("check .").code, 1);
}

#[test]
fn a_bad_settings_file_or_baseline_is_refused_with_its_line() {
    let entry = |kind, digits| {
        format!(
            "{{\"version\":1,\"findings\":[\n{{\"file\":\"a\",\"kind\":\"{kind}\",\"fingerprint\":\"{digits}\"}}]}}"
        )
    };
    for (name, content, cause) in [
        (
            "joinwise.toml",
            "strict = true\nexclud = []",
            "did you mean `exclude`",
        ),
        (
            "joinwise.toml",
            "[levels]\ndedlock = 'warn'",
            "did you mean `deadlock`",
        ),
        (
            "joinwise.toml",
            "[levels]\ndeadlock = 'warm'",
            "did you mean `warn`",
        ),
        ("joinwise.toml", "[levels]\nstrict = true", "above [levels]"),
        (
            "joinwise.toml",
            "\n[[allow]]\nfile = 'a'\nkind = 'deadlock'",
            "needs a `reason`",
        ),
        ("joinwise.toml", "\nexclude = ['[a']", "no glob"),
        ("joinwise.toml", "\nstrict = 'yes'", "true or false"),
        ("joinwise.toml", "\nmemory = 512", "at least 1M"),
        ("joinwise.toml", "\n<<<<<<< HEAD", ""),
        (
            "b.json",
            &entry("dedlock", "0123456789abcdef"),
            "did you mean `deadlock`",
        ),
        ("b.json", &entry("deadlock", "0123"), "16 hexadecimal"),
        ("b.json", "{\"findings\":[],\n\"version\":2}", "version 1"),
        ("b.json", "{\"version\":1,\n<<<<<<< HEAD", "no baseline"),
    ] {
        let folder = Folder::with(&[(name, content), ("a.tpn", SOUND_NET)]);
        let outcome = folder.joinwise("check a.tpn --baseline b.json");
        assert_eq!(
            (outcome.code, outcome.stdout.as_str()),
            (2, ""),
            "{content}"
        );
        let told = outcome.stderr;
        assert!(
            told.contains(&format!("{name}:2:")) && told.contains(cause),
            "{told}"
        );
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let folder = Folder::with(&[("order.bpmn", ORDER)]);
    folder.joinwise("check . --write-baseline b.json");
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    folder.write("b.json", &as_on_windows(&folder.read("b.json")));
    folder.write(
        "joinwise.toml",
        &as_on_windows("# known\nbaseline = 'b.json'\n"),
    );
    assert_eq!(folder.joinwise("check .").code, 0);
}

#[test]
fn an_entry_that_matches_nothing_gets_one_note() {
    let folder = Folder::with(&[
        ("a.dot", &branches(&["a"])),
        ("b.dot", &branches(&[])),
        ("z.json", "{}"),
    ]);
    folder.joinwise("check . --write-baseline .known");
    folder.write(
        "joinwise.toml",
        "[[allow]]\nfile = '*'\nkind = 'deadlock'\nreason = 'known'",
    );
    let notes = |arguments| {
        let outcome = folder.joinwise(arguments);
        assert_eq!(outcome.code, 0, "{}", outcome.stdout);
        outcome.stdout.matches("note[stale_entry]").count()
    };
    assert_eq!(
        (
            notes("check ."),
            notes("check . --no-config --baseline .known")
        ),
        (0, 0)
    );
    folder.write("a.dot", &branches(&[]));
    assert_eq!(
        (
            notes("check ."),
            notes("check . --no-config --baseline .known")
        ),
        (1, 1)
    );
    assert_eq!(notes("check b.dot --no-config --baseline .known"), 0);
    assert_eq!(folder.joinwise("check . --deny stale_entry").code, 1);
}

/// These values are stored in users' baselines. The hashes were worked out from `docs/gate.md`.
#[test]
fn fingerprints_never_change() {
    let wait = r#"<route name="r"><sequence><task name="a" address="a"/><wait_all><event_ref name="e"/></wait_all>
        <task name="b" address="b"><event name="e"/></task></sequence></route>"#;
    let loose = ORDER
        .replace(
            "<sequenceFlow ",
            "<sequenceFlow id='loose' sourceRef='pack'/><sequenceFlow ",
        )
        .replacen("id='loose'", "id='first'", 1);
    let nameless = "<definitions><process><startEvent id='s'/><task id='t'/><task/>
        <sequenceFlow sourceRef='s' targetRef='t'/></process></definitions>";
    for (name, content, kind, fingerprint) in [
        ("a.bpmn", ORDER, "deadlock", "5c551808a016cda4"),
        ("a.tpn", DEADLOCKING_NET, "deadlock", "28bffe37e0b74f9a"),
        ("a.xrl", wait, "deadlock", "e14b21a232d9b1c3"),
        ("a.bpmn", &loose, "ignored_flow", "e2e25a5043cb3b7e"),
        ("a.bpmn", nameless, "dead_transition", "5ce9c50914130c83"),
    ] {
        let report = report_on("check", name, content);
        let findings = report["findings"].as_array().unwrap();
        let finding = findings.iter().find(|it| it["kind"] == kind).expect(kind);
        assert_eq!(finding["fingerprint"], fingerprint, "{finding}");
    }
}

#[test]
fn a_baseline_of_version_1_is_written_and_read() {
    let stored = "{\"version\":1,\"findings\":[\n\
        {\"file\":\"../m/order.bpmn\",\"kind\":\"deadlock\",\"fingerprint\":\"5c551808a016cda4\"}\n]}\n";
    let folder = Folder::with(&[("m/order.bpmn", ORDER), ("ci/old.json", stored)]);
    assert_eq!(folder.joinwise("check m --baseline ci/old.json").code, 0);
    folder.joinwise("check m --write-baseline ci/new.json");
    assert_eq!(folder.read("ci/new.json"), stored);
    assert_eq!(
        folder
            .joinwise("check m --write-baseline m/order.bpmn")
            .code,
        2
    );
    assert_eq!(
        folder
            .joinwise("check m --baseline ci/old.json -o ci/old.json")
            .code,
        2
    );
    assert_eq!(
        (folder.read("m/order.bpmn"), folder.read("ci/old.json")),
        (ORDER.into(), stored.into())
    );
}

#[test]
fn each_format_tells_what_is_new_and_what_is_accepted() {
    let hostile = ORDER.replace("\"Ship\"", "\"&lt;b&gt;100%&#10;::stop\"");
    let folder = Folder::with(&[("old.bpmn", ORDER)]);
    folder.joinwise("check . --write-baseline .known");
    folder.write("a,b.bpmn", &hostile);
    folder.write("new.bpmn", ORDER);
    let print = |format| {
        folder
            .joinwise(&format!("check . --baseline .known --format {format}"))
            .stdout
    };
    let parsed = |format| serde_json::from_str::<Value>(&print(format)).unwrap();

    let results = &parsed("sarif")["runs"][0]["results"];
    assert_eq!(
        (&results[1]["baselineState"], &results[2]["baselineState"]),
        (&"new".into(), &"unchanged".into())
    );
    assert!(
        results[1]["suppressions"].is_null() && results[2]["suppressions"][0]["kind"] == "external"
    );
    assert_eq!(
        results[2]["partialFingerprints"]["joinwise/v1"],
        "5c551808a016cda4"
    );

    let annotations = print("github");
    assert_eq!(annotations.lines().count(), 2);
    assert!(
        annotations.starts_with("::error file=a%2Cb.bpmn,line=12,col=5,")
            && annotations.contains("100%25")
    );

    let issues = parsed("gitlab");
    assert_eq!(issues.as_array().unwrap().len(), 2);
    assert_ne!(issues[0]["fingerprint"], issues[1]["fingerprint"]);
    assert_eq!(
        issues[1]["location"],
        serde_json::json!({"path": "new.bpmn", "lines": {"begin": 12}})
    );

    let tests = print("junit");
    let budget = joinwise_net::Budget::unlimited();
    assert!(
        joinwise_formats::xml::Document::parse(&tests, &budget).is_ok() && !tests.contains("<b>")
    );
    assert!(
        tests.contains(r#"tests="3" failures="2" errors="0""#),
        "{tests}"
    );
}

#[test]
fn the_totals_of_a_folder_end_with_its_warnings() {
    let folder = Folder::with(&[("a.xrl", WARNED_ROUTE), ("b.xrl", WARNED_ROUTE)]);
    assert!(
        folder
            .joinwise("check .")
            .stdout
            .ends_with("2 models: 2 sound, 2 warnings\n")
    );
    assert_eq!(
        folder.joinwise("check . --only-failures").stdout,
        "2 models: 2 sound, 2 warnings\n"
    );
}
