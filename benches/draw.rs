//! From a file to its finished page: reading, checking, layout and painting together.

use std::time::Duration;

use anyhow::{Result, ensure};
use joinwise_testkit::blocks::Nesting::{Bushy, Deep};
use joinwise_testkit::charts::{self, Chart};
use joinwise_testkit::routes;

use crate::harness::{Bench, Job, Table, seconds, target};

const TARGET: Duration = Duration::from_secs(2);

pub fn pages(bench: &Bench) -> Result<()> {
    let graph = |size, nesting| Chart::nested(1, size, charts::AND_XOR, nesting).to_graph();
    let bpmn = Chart::nested(1, 500, charts::BPMN, Bushy).to_bpmn();
    let models = [
        ("graph, nested blocks", "a.json", graph(500, Bushy)),
        ("graph, deeply nested", "b.json", graph(500, Deep)),
        ("graph, a 9 by 9 grid", "c.json", Chart::grid(9).to_graph()),
        ("BPMN without coordinates", "d.bpmn", bpmn),
        ("XRL, 100 branches", "e.xrl", routes::event_ring(100, false)),
        ("graph, 50,000 nodes", "f.json", graph(50_000, Bushy)),
    ];
    let table = Table::new(&["`check --format html`", "nodes drawn", "time", "page"]);
    for (title, name, text) in models {
        let path = bench.write(name, text)?;
        row(&table, title, page_of(bench).arg(path), TARGET)?;
    }
    for (title, folder) in [("the IBM nets", "ibm"), ("the BPMN corpus", "bpmn")] {
        if let Some(path) = bench.corpus(folder) {
            row(&table, title, page_of(bench).arg(path), Duration::MAX)?;
        }
    }
    Ok(())
}

fn page_of(bench: &Bench) -> Job {
    bench.joinwise("check --format html")
}

fn row(table: &Table, title: &str, job: Job, limit: Duration) -> Result<()> {
    let run = job.best_of(3)?;
    let nodes = run.stdout.matches(r#"<g class="node"#).count();
    ensure!(nodes > 0, "{title} is not drawn: {}", run.stderr);
    table.row(&[
        title.to_owned(),
        nodes.to_string(),
        target(seconds(run.wall), run.wall < limit),
        format!("{} KiB", run.stdout.len() >> 10),
    ]);
    Ok(())
}
