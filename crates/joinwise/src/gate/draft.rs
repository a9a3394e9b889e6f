//! A first settings file, made from what a folder holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use joinwise_model::{Kind, Notion, Severity, Verdict, wording};

use super::Gate;
use super::paths::{self, Pattern};
use super::schema::KEYS;
use crate::{Checker, Task};

/// Build tools copy models into these, and packages bring their own.
const GENERATED: &[&str] = &["node_modules", "target", "build", "dist"];
/// A draft needs only a first look at each model.
const TIME_A_MODEL: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Survey {
    models: u64,
    notions: BTreeSet<&'static str>,
    /// For each kind of error or warning, the severity and the number of its findings.
    kinds: BTreeMap<Kind, (Severity, u64)>,
    unreadable: BTreeSet<String>,
}

impl Gate {
    /// The text of a commented settings file that suits `folder`, and names `baseline`. It leaves
    /// out generated folders and changes no verdict; what else may suit is there as a comment.
    pub fn draft(folder: impl AsRef<Path>, baseline: &str) -> String {
        let survey = Survey::of(&paths::absolute(folder.as_ref()));
        let has = |notion: Notion| survey.notions.contains(notion.name());
        let mut text = format!(
            "# Settings for `joinwise check` and `joinwise explain`. Paths start from this file's folder.\n\
             # It held {} when this was written.\n",
            wording::count(survey.models, "model")
        );
        let mut exclude = format!("exclude = {GENERATED:?}");
        if !survey.unreadable.is_empty() {
            exclude +=
                "\n# A file that is invalid never passes. Mend these, or add them to `exclude`:";
            let lines = survey
                .unreadable
                .iter()
                .map(|file| format!("\n#   {}", serde_json::Value::from(&file[..])));
            exclude.extend(lines);
        }
        let baseline = format!("baseline = {}", serde_json::Value::from(baseline));
        let settings = [
            ("exclude", exclude.as_str(), true),
            ("baseline", &baseline, true),
            ("executable", "# executable = true", has(Notion::Bpmn)),
            ("closed", "# closed = true", has(Notion::Bpmn)),
            ("per-process", "# per-process = true", has(Notion::Bpmn)),
            ("strict", "# strict = true", has(Notion::Extended)),
            ("notion", "# notion = \"weak\"", has(Notion::Classical)),
            ("timeout", "# timeout = 60", true),
            ("levels", &survey.levels(), true),
            ("allow", ALLOW_EXAMPLE, true),
        ];
        for key in KEYS {
            if let Some((_, lines, true)) = settings.iter().find(|it| it.0 == key.name) {
                text += &format!("\n# {}\n{lines}\n", key.meaning);
            }
        }
        text
    }
}

const ALLOW_EXAMPLE: &str = r#"# [[allow]]
# file = "claims/*.bpmn"
# kind = "lack_of_synchronization"
# element = "Task_remind"
# reason = "reminders may overlap""#;

impl Survey {
    fn of(folder: &Path) -> Self {
        let generated = GENERATED
            .iter()
            .flat_map(|name| Pattern::at_any_depth(folder, name));
        let gate = Gate {
            excluded: generated.collect(),
            skips_ignored: true,
            ..Gate::default()
        };
        let mut survey = Self::default();
        Checker::new()
            .timeout(TIME_A_MODEL)
            .stream(&Task::Check, gate.input(folder), |report| {
                let report = report.inner();
                survey.models += 1;
                survey
                    .notions
                    .extend(report.model.as_ref().map(|it| it.notion.name()));
                if report.verdict == Verdict::Invalid {
                    survey
                        .unreadable
                        .insert(paths::relative(folder, report.file.as_ref()));
                    return;
                }
                for finding in &report.findings {
                    if finding.severity != Severity::Note && finding.kind != Kind::Limit {
                        survey
                            .kinds
                            .entry(finding.kind)
                            .or_insert((finding.severity, 0))
                            .1 += 1;
                    }
                }
            });
        survey
    }

    fn levels(&self) -> String {
        let lines = self.kinds.iter().map(|(kind, &(severity, count))| {
            let other_level = if severity == Severity::Error {
                "warn"
            } else {
                "deny"
            };
            let found = wording::count(count, severity.name());
            format!(
                "\n# {} = \"{other_level}\"  # {found} here. {}",
                kind.name(),
                kind.summary()
            )
        });
        format!(
            "[levels]\n# warnings = \"deny\"{}",
            lines.collect::<String>()
        )
    }
}
