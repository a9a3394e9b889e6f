//! `joinwise explore`.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::Args;

use super::options::{FormatName, Options};
use super::output;
use super::reporting::{Reporting, input_at};
use crate::{Report, Task, Verdict};

#[derive(Args)]
pub struct Explore {
    /// A model, or - for standard input
    file: PathBuf,
    /// Also tell whether the net is live, quasi-live and reversible
    #[arg(long)]
    liveness: bool,
    /// Draw the reachability graph, or the coverability graph of an unbounded net, as .dot or .svg
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// List every state, and never use decision diagrams
    #[arg(long)]
    no_reduce: bool,
    #[command(flatten)]
    options: Options,
}

impl Explore {
    pub fn run(self) -> anyhow::Result<Verdict> {
        ensure!(
            matches!(self.options.format, FormatName::Text | FormatName::Json),
            "`explore` reports as text or json"
        );
        let mut checker = self.options.checker()?.liveness(self.liveness);
        if self.no_reduce {
            checker = checker.no_reduce();
        }
        let graph = self.graph.as_deref();
        let draw = graph.map(drawing_for).transpose()?;
        output::check_is_no_model(graph, &checker, &input_at(&self.file))?;
        output::check_writable(graph)?;
        ensure!(
            graph.is_none() || graph != self.options.output.as_deref(),
            "--graph and --output name the same file"
        );
        let mut drawings = Vec::new();
        let verdict = Reporting::new(
            checker.state_graph(draw.is_some()),
            &[self.file],
            &self.options,
        )
        .run(&Task::Explore, |report| {
            drawings.extend(draw.map(|draw| draw(report)))
        })?;
        if let Some(Some(first)) = drawings.first() {
            output::write(graph, first.as_bytes())?;
            if drawings.len() > 1 {
                output::tell(
                    "note",
                    "there are several models, and the graph is that of the first",
                )?;
            }
        }
        Ok(verdict)
    }
}

fn drawing_for(path: &Path) -> anyhow::Result<fn(&Report) -> Option<String>> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    match ending.to_str() {
        Some("dot" | "gv") => Ok(Report::state_graph_dot),
        Some("svg") => Ok(Report::state_graph_svg),
        _ => bail!("the name after --graph must end in .dot or .svg"),
    }
}
