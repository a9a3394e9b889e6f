//! From a file to its finished page: reading, checking, layout and painting together.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use joinwise_testkit::blocks::Nesting::{Bushy, Deep};
use joinwise_testkit::charts::{self, Chart};
use joinwise_testkit::routes;

use crate::harness::{Bench, Table, seconds, target};

/// For a model of 500 nodes.
const TARGET: Duration = Duration::from_secs(2);

pub fn pages(bench: &Bench) -> Result<()> {
    let graph = |size, nesting| Chart::nested(1, size, charts::AND_XOR, nesting).to_graph();
    let bpmn = Chart::nested(1, 500, charts::BPMN, Bushy).to_bpmn();
    let models = [
        ("graph, nested blocks", "a.dot", graph(500, Bushy)),
        ("graph, deeply nested", "b.dot", graph(500, Deep)),
        (
            "graph, a 10 by 10 grid",
            "c.dot",
            Chart::grid(10).to_graph(),
        ),
        ("BPMN without coordinates", "d.bpmn", bpmn),
        ("XRL, 100 branches", "e.xrl", routes::event_ring(100, false)),
    ];
    let table = Table::new(&[
        "input",
        "nodes drawn",
        "`check`",
        "with `--format html`",
        "page",
    ]);
    for (title, name, text) in models {
        table.row(&row(bench, title, &bench.write(name, text)?, TARGET)?);
    }
    let large = [
        (
            "graph, 50,000 nodes",
            Some(bench.write("f.dot", graph(50_000, Bushy))?),
        ),
        ("the IBM nets", bench.corpus("ibm")),
        ("the BPMN corpus", bench.corpus("bpmn")),
    ];
    for (title, path) in large {
        if let Some(path) = path {
            table.row(&row(bench, title, &path, Duration::MAX)?);
        }
    }
    Ok(())
}

fn row(bench: &Bench, title: &str, path: &Path, limit: Duration) -> Result<[String; 5]> {
    let text = bench.joinwise("check").arg(path).best_of(2)?;
    let page = bench.joinwise("check --format html").arg(path).best_of(2)?;
    let nodes = page.stdout.matches(r#"<g class="node"#).count();
    ensure!(nodes > 0, "{title} is not drawn: {}", text.stdout);
    Ok([
        title.to_owned(),
        nodes.to_string(),
        seconds(text.wall),
        target(seconds(page.wall), page.wall < limit),
        format!("{} KiB", page.stdout.len() >> 10),
    ])
}
