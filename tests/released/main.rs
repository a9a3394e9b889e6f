//! The two promises: what was written against a release, or stored by it, keeps working.
//!
//! The folder of a release holds models, the files that it wrote from them, its flags, and the exit
//! code and JSON of some of its runs. None of these is ever changed, and neither is `library.rs`.

mod library;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// Their values are facts about the model. Every other field keeps only its type: wording, the
/// method and the choice among a model's faults may improve.
const FACTS: &[&str] = &[
    "file",
    "model",
    "verdict",
    "notion",
    "name",
    "formula",
    "holds",
    "vacuous",
    "edges",
    "max_tokens_place",
    "deadlock",
    "live",
    "quasi_live",
    "reversible",
    "option_to_complete",
    "proper_completion",
    "no_dead_transitions",
    "free_choice",
    "well_structured",
    "s_coverable",
    "strongly_correct",
    "weakly_correct",
    "well_behaved",
    "nesting",
];

fn release() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1.0")
}

fn recorded(name: &str) -> String {
    fs::read_to_string(release().join(name)).expect("the record is readable")
}

fn joinwise(arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_joinwise"))
        .current_dir(release())
        .args(shlex::split(arguments).expect("the quotes are closed"))
        .output()
        .expect("the command starts")
}

/// Whether a program that reads `old` finds all that it knows in `new`.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Null, _) => true,
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(name, old)| {
            new.get(name).is_some_and(|new| match name.as_str() {
                "marking" | "start" => new.is_object(),
                "edits" => new[0]["action"].is_string(),
                "help" if new.is_null() => true,
                "file" => new.as_str().map(|it| it.replace('\\', "/")).as_deref() == old.as_str(),
                name if FACTS.contains(&name) && !old.is_null() => old == new,
                _ => is_kept(old, new),
            })
        }),
        (Value::Array(old), Value::Array(new)) => match old.first() {
            Some(first @ Value::Object(_)) => new.iter().any(|new| is_kept(first, new)),
            Some(first) => new.iter().all(|new| is_kept(first, new)),
            None => true,
        },
        _ => std::mem::discriminant(old) == std::mem::discriminant(new),
    }
}

#[test]
fn runs_keep_their_exit_codes_and_their_json() {
    for line in recorded("runs.jsonl").lines() {
        let run: Value = serde_json::from_str(line).unwrap();
        let arguments = run["arguments"].as_str().unwrap();
        let output = joinwise(&format!("{arguments} --format json"));
        assert_eq!(output.status.code().unwrap(), run["exit"], "{arguments}");
        let reports = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let reports: Vec<Value> = reports.map(Result::unwrap).collect();
        let old_reports = run["reports"].as_array().unwrap();
        assert_eq!(reports.len(), old_reports.len(), "{arguments}");
        for (old, new) in old_reports.iter().zip(&reports) {
            assert!(is_kept(old, new), "{arguments}\nwas {old}\nnow {new}");
            if old["verdict"] != "sound" && old.get("holds").is_none() {
                assert_eq!(
                    old["findings"][0]["kind"], new["findings"][0]["kind"],
                    "{arguments}"
                );
            }
            if old.get("edges").is_some() {
                assert_eq!(old["states"], new["states"], "{arguments}");
            }
        }
    }
}

#[test]
fn a_lost_field_or_a_changed_fact_is_noticed() {
    let old = serde_json::json!({"verdict": "sound", "findings": [{"kind": "syntax"}]});
    assert!(is_kept(&old, &old));
    for new in [
        serde_json::json!({"verdict": "unsound", "findings": [{"kind": "syntax"}]}),
        serde_json::json!({"verdict": "sound", "findings": [{"type": "syntax"}]}),
        serde_json::json!({"verdict": "sound", "findings": 1}),
    ] {
        assert!(!is_kept(&old, &new), "{new}");
    }
}

#[test]
fn commands_keep_their_flags_and_values() {
    for line in recorded("flags.txt").lines() {
        let mut words = line.split(' ');
        let command = words.next().unwrap();
        let help = String::from_utf8(joinwise(&format!("{command} --help")).stdout).unwrap();
        let offered: Vec<_> = help.split([' ', ',', ':', ']', '\n']).collect();
        for word in words {
            assert!(offered.contains(&word), "{command} has lost {word}");
        }
    }
}
