//! The flags of the gate, which `check` and `explain` share.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::output;
use crate::{Baseline, Gate, Level};

#[derive(Args)]
#[command(next_help_heading = "Gate")]
pub struct Gating {
    /// The settings file [default: the nearest joinwise.toml here or above]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no settings file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Leave out the files that GLOB matches, also those that are named
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Accept the findings that FILE stores
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Leave the models that pass out of the report
    #[arg(long)]
    pub only_failures: bool,
    #[command(flatten)]
    levels: Levels,
}

impl Gating {
    pub fn settings_file(&self) -> Option<PathBuf> {
        let nearest = || Gate::find(".").filter(|_| !self.no_config);
        self.config.clone().or_else(nearest)
    }

    /// With no baseline yet. `outputs` are the files that the command is to write.
    pub fn without_baseline(&self, outputs: &[Option<&Path>]) -> anyhow::Result<Gate> {
        let mut gate = Gate::new();
        if let Some(file) = self.settings_file() {
            for &output in outputs {
                output::check_is_not(output, &file, "the settings file")?;
            }
            gate = Gate::read(file)?;
        }
        let gate = self
            .exclude
            .iter()
            .try_fold(gate, |gate, glob| gate.exclude(glob))?;
        let mut levels = self.levels.0.iter();
        Ok(levels.try_fold(gate, |gate, (kind, level)| gate.level(kind, *level))?)
    }

    pub fn baseline_file(&self, gate: &Gate) -> Option<PathBuf> {
        self.baseline
            .as_deref()
            .or(gate.baseline_file())
            .map(Path::to_owned)
    }

    pub fn gate(&self, output: Option<&Path>) -> anyhow::Result<Gate> {
        let gate = self.without_baseline(&[output])?;
        let Some(file) = self.baseline_file(&gate) else {
            return Ok(gate);
        };
        output::check_is_not(output, &file, "the baseline")?;
        file.metadata().with_context(|| {
            format!(
                "cannot read the baseline {0}, which `check --write-baseline {0}` writes",
                file.display()
            )
        })?;
        Ok(gate.baseline(Baseline::read(file)?))
    }
}

/// In the order in which they were typed, since the last holds.
struct Levels(Vec<(String, Level)>);

const LEVEL_FLAGS: [(&str, Level, &str); 3] = [
    ("allow", Level::Allow, "Accept findings of this kind"),
    ("warn", Level::Warn, "Show findings of this kind, and pass"),
    (
        "deny",
        Level::Deny,
        "Fail on findings of this kind; `warnings` is every warning",
    ),
];

impl Args for Levels {
    fn augment_args(command: Command) -> Command {
        command.args(LEVEL_FLAGS.map(|(name, _, help)| {
            let flag = Arg::new(name).long(name).value_name("KIND").help(help);
            flag.action(ArgAction::Append).value_delimiter(',')
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Levels {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = Vec::new();
        for (name, level, _) in LEVEL_FLAGS {
            let positions = matches.indices_of(name).into_iter().flatten();
            let kinds = matches.get_many::<String>(name).into_iter().flatten();
            typed.extend(positions.zip(kinds.map(|kind| (kind.clone(), level))));
        }
        typed.sort_by_key(|&(position, _)| position);
        Ok(Self(typed.into_iter().map(|(_, level)| level).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|levels| *self = levels)
    }
}
