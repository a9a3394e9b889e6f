//! Reads `joinwise.toml`. A fault anywhere in it gives no gate at all.

use std::path::{Path, PathBuf};
use std::time::Duration;

use joinwise_model::{Level, Source};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::paths::{self, Pattern};
use super::schema::{ALLOW_KEYS, KEYS, LEVELS};
use super::{Allowance, Gate, Subject, text};
use crate::quantities::{parse_seconds, parse_size};
use crate::{Checker, Error, Notion};

type Value<'a> = Spanned<DeValue<'a>>;

/// The options of a [`Checker`] that the file sets.
#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    switches: Vec<(Switch, bool)>,
    notion: Option<Notion>,
    timeout: Option<Duration>,
    memory: Option<usize>,
}

type Switch = fn(Checker, bool) -> Checker;

impl Options {
    pub fn apply(&self, checker: Checker) -> Checker {
        let switches = self.switches.iter();
        let checker = switches.fold(checker, |checker, &(set, is_on)| set(checker, is_on));
        let checker = self.notion.into_iter().fold(checker, Checker::notion);
        let checker = self.timeout.into_iter().fold(checker, Checker::timeout);
        self.memory
            .into_iter()
            .fold(checker, Checker::process_memory)
    }
}

pub(super) fn read(path: &Path) -> Result<Gate, Error> {
    let reader = Reader {
        source: &text::read(path)?,
        folder: paths::folder_of(path),
    };
    let table = DeTable::parse(&reader.source.text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        text::fault(reader.source, offset, error.message())
    })?;
    let mut gate = Gate {
        skips_ignored: true,
        ..Gate::default()
    };
    for (key, value) in table.get_ref() {
        let mut switch = |set: Switch| {
            reader
                .flag(value)
                .map(|is_on| gate.options.switches.push((set, is_on)))
        };
        match key.get_ref().as_ref() {
            "executable" => switch(Checker::executable)?,
            "closed" => switch(Checker::closed)?,
            "per-process" => switch(Checker::per_process)?,
            "strict" => switch(Checker::strict)?,
            "gitignore" => gate.skips_ignored = reader.flag(value)?,
            "notion" => gate.options.notion = Some(reader.notion(value)?),
            "timeout" => gate.options.timeout = Some(reader.quantity(value, parse_seconds)?),
            "memory" => gate.options.memory = Some(reader.quantity(value, parse_size)?),
            "baseline" => gate.baseline_file = Some(path.with_file_name(reader.string(value)?)),
            "exclude" => {
                gate.excluded = reader.list(value, |it| reader.glob(it, Pattern::at_any_depth))?
            }
            "levels" => gate.levels = reader.levels(value)?,
            "allow" => gate.allowances = reader.list(value, |it| reader.allowance(it))?,
            typed => {
                let known = KEYS.iter().map(|key| key.name).collect();
                return Err(reader.fault(key, text::unknown("setting", typed, known)));
            }
        }
    }
    Ok(gate)
}

struct Reader<'a> {
    source: &'a Source,
    folder: PathBuf,
}

impl Reader<'_> {
    fn fault<T>(&self, at: &Spanned<T>, message: impl std::fmt::Display) -> Error {
        text::fault(self.source, at.span().start, message)
    }

    fn flag(&self, value: &Value) -> Result<bool, Error> {
        let flag = value.get_ref().as_bool();
        flag.ok_or_else(|| self.fault(value, "expected true or false, with no quotes"))
    }

    fn string<'v>(&self, value: &'v Value) -> Result<&'v str, Error> {
        let text = value.get_ref().as_str().filter(|it| !it.trim().is_empty());
        text.ok_or_else(|| self.fault(value, "expected some text in quotes"))
    }

    fn list<T>(
        &self,
        value: &Value,
        item: impl Fn(&Value) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let message = "expected a list, as in `exclude = [\"old/**\"]` or `[[allow]]`";
        let items = value
            .get_ref()
            .as_array()
            .ok_or_else(|| self.fault(value, message))?;
        items.iter().map(item).collect()
    }

    fn table<'v, 't>(&self, value: &'v Value<'t>) -> Result<&'v DeTable<'t>, Error> {
        let table = value.get_ref().as_table();
        table.ok_or_else(|| self.fault(value, "expected a table of keys and values"))
    }

    /// A number, or text such as `"512M"`.
    fn quantity<T>(
        &self,
        value: &Value,
        parse: fn(&str) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        let number = self.source.text[value.span()].replace('_', "");
        parse(value.get_ref().as_str().unwrap_or(&number)).map_err(|it| self.fault(value, it))
    }

    fn glob(
        &self,
        value: &Value,
        new: fn(&Path, &str) -> Result<Pattern, String>,
    ) -> Result<Pattern, Error> {
        new(&self.folder, self.string(value)?).map_err(|it| self.fault(value, it))
    }

    fn one_of<T: Copy>(&self, value: &Value, what: &str, known: &[(&str, T)]) -> Result<T, Error> {
        let typed = self.string(value)?;
        let found = known.iter().find(|(name, _)| *name == typed).map(|it| it.1);
        let names = known.iter().map(|it| it.0).collect();
        found.ok_or_else(|| self.fault(value, text::unknown(what, typed, names)))
    }

    fn notion(&self, value: &Value) -> Result<Notion, Error> {
        self.one_of(value, "notion", &Notion::named())
    }

    /// `warnings` comes first, so that a single kind wins over it.
    fn levels(&self, value: &Value) -> Result<Vec<(Subject, Level)>, Error> {
        let mut levels = Vec::new();
        for (kind, level) in self.table(value)? {
            let name = kind.get_ref().as_ref();
            let subject = Subject::named(name).map_err(|message| {
                match KEYS.iter().any(|it| it.name == name) {
                    true => self.fault(kind, format!("`{name}` must stand above [levels]")),
                    false => self.fault(kind, message),
                }
            })?;
            levels.push((subject, self.one_of(level, "level", LEVELS)?));
        }
        levels.sort_by_key(|&(subject, _)| subject != Subject::Warnings);
        Ok(levels)
    }

    fn allowance(&self, value: &Value) -> Result<Allowance, Error> {
        let table = self.table(value)?;
        let known: Vec<_> = ALLOW_KEYS.iter().map(|key| key.name).collect();
        if let Some(key) = table
            .keys()
            .find(|key| !known.contains(&key.get_ref().as_ref()))
        {
            return Err(self.fault(key, text::unknown("key of [[allow]]", key.get_ref(), known)));
        }
        let required = |key: &str| {
            (table.get(key))
                .ok_or_else(|| self.fault(value, format!("this [[allow]] needs a `{key}`")))
        };
        let kind = required("kind")?;
        let element = table.get("element").map(|it| self.string(it)).transpose()?;
        Ok(Allowance {
            files: self.glob(required("file")?, Pattern::new)?,
            kind: text::kind_named(self.string(kind)?, &[]).map_err(|it| self.fault(kind, it))?,
            element: element.map(str::to_owned),
            reason: self.string(required("reason")?)?.to_owned(),
            origin: format!(
                "{}:{}",
                self.source.name,
                self.source.line_number(value.span().start)
            ),
        })
    }
}
