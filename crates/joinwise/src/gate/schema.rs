//! The keys of the settings file, and the JSON schema that gives editors completion for them.

use joinwise_model::{Kind, Level};
use serde_json::{Map, Value, json};

use super::{Gate, Subject};
use crate::Notion;

pub(super) struct Key {
    pub name: &'static str,
    pub meaning: &'static str,
    schema: fn() -> Value,
}

const fn key(name: &'static str, meaning: &'static str, schema: fn() -> Value) -> Key {
    Key {
        name,
        meaning,
        schema,
    }
}

pub(super) const LEVELS: &[(&str, Level)] = &[
    ("allow", Level::Allow),
    ("warn", Level::Warn),
    ("deny", Level::Deny),
];

pub(super) const KEYS: &[Key] = &[
    key(
        "exclude",
        "Globs of files and folders that are never checked.",
        || json!({"type": "array", "items": text()}),
    ),
    key(
        "gitignore",
        "Skip what git ignores in folders. On by default.",
        flag,
    ),
    key(
        "baseline",
        "The file of known findings, which `check --write-baseline` writes.",
        text,
    ),
    key(
        "executable",
        "Check BPMN as an engine runs it: only executable processes, and conditions decide.",
        flag,
    ),
    key(
        "closed",
        "Every process that is called must be in one of the checked files.",
        flag,
    ),
    key(
        "per-process",
        "Check each BPMN process alone, with every message available.",
        flag,
    ),
    key(
        "strict",
        "Take any departure of an XRL route from its DTD as invalid.",
        flag,
    ),
    key("notion", "The notion of soundness for nets.", || {
        names(&Notion::named())
    }),
    key(
        "timeout",
        "The seconds for each model.",
        || json!({"type": ["number", "string"], "exclusiveMinimum": 0}),
    ),
    key(
        "memory",
        "The memory for the whole run, such as \"512M\".",
        || json!({"type": ["string", "integer"]}),
    ),
    key(
        "levels",
        "Whether each kind of finding is allowed, warned of or denied.",
        levels,
    ),
    key(
        "allow",
        "Single findings that are meant, each with its reason.",
        || {
            let mut entry = object(ALLOW_KEYS);
            entry["required"] = json!(["file", "kind", "reason"]);
            json!({"type": "array", "items": entry})
        },
    ),
];

pub(super) const ALLOW_KEYS: &[Key] = &[
    key("file", "A glob of the files that it holds for.", text),
    key(
        "kind",
        "The kind of finding.",
        || json!({"enum": Kind::ALL.iter().map(|kind| kind.name()).collect::<Value>()}),
    ),
    key(
        "element",
        "The id of any element that the finding names.",
        text,
    ),
    key("reason", "Why the finding is meant.", text),
];

fn flag() -> Value {
    json!({"type": "boolean"})
}

fn text() -> Value {
    json!({"type": "string", "minLength": 1})
}

fn names<T>(named: &[(&str, T)]) -> Value {
    json!({"enum": named.iter().map(|(name, _)| *name).collect::<Value>()})
}

fn levels() -> Value {
    let kinds = Kind::ALL.iter().map(|kind| (kind.name(), kind.summary()));
    let subjects = kinds.chain([(Subject::WARNINGS, "Every kind of warning.")]);
    properties(subjects.map(|(name, meaning)| (name, meaning, names(LEVELS))))
}

fn object(keys: &[Key]) -> Value {
    properties(
        keys.iter()
            .map(|key| (key.name, key.meaning, (key.schema)())),
    )
}

fn properties<'a>(keys: impl Iterator<Item = (&'a str, &'a str, Value)>) -> Value {
    let described = keys.map(|(name, meaning, mut schema)| {
        schema["description"] = meaning.into();
        (name.to_owned(), schema)
    });
    json!({"type": "object", "additionalProperties": false, "properties": described.collect::<Map<_, _>>()})
}

impl Gate {
    /// The JSON schema of the settings file.
    pub fn schema() -> String {
        let mut schema = object(KEYS);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = Self::SETTINGS.into();
        format!("{schema:#}\n")
    }
}
