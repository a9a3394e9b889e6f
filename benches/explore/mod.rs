//! The full search and decision diagrams, on nets of the Model Checking Contest.

mod spin;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::harness::{Bench, Job, Measured, Table, mebibytes, ratio, seconds, target};

/// A net, with what the contest has published of it.
struct Contest {
    name: &'static str,
    states: u64,
    is_safe: bool,
}

const MEDIUM: [Contest; 4] = [
    Contest::new("Kanban-PT-00005", 2_546_432, false),
    Contest::new("FMS-PT-00005", 2_895_018, false),
    Contest::new("SharedMemory-PT-000010", 1_830_519, true),
    Contest::new("Peterson-PT-3", 3_407_946, true),
];
const LARGE: Contest = Contest::new("DES-PT-01a", 108_580_356, true);

impl Contest {
    const fn new(name: &'static str, states: u64, is_safe: bool) -> Self {
        Self {
            name,
            states,
            is_safe,
        }
    }

    fn file(&self, folder: &Path) -> std::path::PathBuf {
        folder.join(self.name).with_extension("pnml")
    }

    fn job(&self, bench: &Bench, folder: &Path, options: &str) -> Job {
        let arguments = format!("explore --no-reduce --format json {options}");
        bench.joinwise(&arguments).arg(self.file(folder))
    }

    fn confirm(&self, measured: Measured) -> Result<Measured> {
        let report = measured.report()?;
        ensure!(report["states"] == self.states, "wrong count: {report}");
        Ok(measured)
    }

    /// On one thread, and on two.
    fn measure(&self, bench: &Bench, folder: &Path, options: &str) -> Result<[Measured; 2]> {
        let on = |threads| {
            let job = self.job(bench, folder, &format!("{options} --threads {threads}"));
            self.confirm(job.best_of(5)?)
        };
        Ok([on(1)?, on(2)?])
    }

    fn cells(&self, [one, two]: &[Measured; 2]) -> Vec<String> {
        let speedup = one.wall.div_duration_f64(two.wall);
        vec![
            self.name.to_owned(),
            seconds(one.wall),
            seconds(two.wall),
            target(ratio(speedup), speedup >= 1.8),
            mebibytes(two.peak),
        ]
    }
}

const COLUMNS: [&str; 5] = ["net", "1 thread", "2 threads", "gain (1.8×)", "memory"];

pub fn against_spin(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("mcc") else {
        return Ok(());
    };
    let spin = bench.peer("spin").filter(|_| bench.peer("cc").is_some());
    let peer_columns = ["Spin", "its memory", "faster (40×)", "smaller (4×)"];
    let table = Table::new(&[&COLUMNS[..], &peer_columns].concat());
    for contest in &MEDIUM {
        let ours = contest.measure(bench, &folder, "")?;
        let mut cells = contest.cells(&ours);
        if let Some(spin) = &spin {
            let theirs = spin::explore(bench, spin, contest, &contest.file(&folder))?;
            let faster = theirs.wall.div_duration_f64(ours[1].wall);
            let smaller = theirs.peak as f64 / ours[1].peak as f64;
            cells.extend([
                seconds(theirs.wall),
                mebibytes(theirs.peak),
                target(ratio(faster), faster >= 40.0),
                target(ratio(smaller), smaller >= 4.0),
            ]);
        }
        table.row(&cells);
    }
    drop(table);
    println!("With `--liveness`:\n");
    let table = Table::new(&COLUMNS);
    for contest in &MEDIUM {
        table.row(&contest.cells(&contest.measure(bench, &folder, "--liveness")?));
    }
    Ok(())
}

/// None is settled by a part of the space or by a single run.
const NESTED_FORMULAS: [(&str, &str, bool); 5] = [
    ("", "AG EF initial", true),
    (
        "",
        "AG(marked(Pm1) -> EF(tokens(P1) = 5 & tokens(P4) = 5))",
        true,
    ),
    ("", "AG(marked(Pout1) -> AF marked(P1))", false),
    (
        "",
        "AG(marked(Pm2) -> E[marked(Pm2) U EG !marked(Pm2)])",
        true,
    ),
    ("--fair", "AG AF marked(Pm1)", false),
];

pub fn formulas(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("mcc") else {
        return Ok(());
    };
    let kanban = &MEDIUM[0];
    let explored = kanban.confirm(kanban.job(bench, &folder, "").best_of(5)?)?;
    println!(
        "`explore` on {} takes {}.\n",
        kanban.name,
        seconds(explored.wall)
    );
    let table = Table::new(&["formula", "time", "against `explore` (5×)", "memory"]);
    for (option, formula, holds) in NESTED_FORMULAS {
        let job = bench.joinwise(&format!("query --format json {option}"));
        let measured = kanban.confirm(job.arg(kanban.file(&folder)).arg(formula).best_of(3)?)?;
        ensure!(
            measured.report()?["holds"] == holds,
            "wrong answer: {formula}"
        );
        let factor = measured.wall.div_duration_f64(explored.wall);
        table.row(&[
            format!("`{formula}` {option}"),
            seconds(measured.wall),
            target(ratio(factor), factor <= 5.0),
            mebibytes(measured.peak),
        ]);
    }
    Ok(())
}

pub fn large(bench: &Bench) -> Result<()> {
    let Some(folder) = bench.corpus("mcc") else {
        return Ok(());
    };
    let job = LARGE.job(bench, &folder, "--memory 4GiB --timeout 600");
    let job = job.address_space(5 << 30).timeout(Duration::from_secs(610));
    let measured = LARGE.confirm(job.run()?)?;
    Table::new(&["net", "states", "time", "CPU time", "memory (4 GiB)"]).row(&[
        LARGE.name.to_owned(),
        LARGE.states.to_string(),
        seconds(measured.wall),
        seconds(measured.cpu),
        target(mebibytes(measured.peak), measured.peak <= 4 << 30),
    ]);
    Ok(())
}

/// `explore` left to choose, on every net: those that no search can hold, and then the others.
pub fn count(bench: &Bench) -> Result<()> {
    for folder in ["mcc-large", "mcc"]
        .into_iter()
        .filter_map(|it| bench.corpus(it))
    {
        let table = Table::new(&["net", "states", "method", "time (8 s)", "memory"]);
        let published = std::fs::read_to_string(folder.join("expected.tsv"))?;
        for row in published.lines().skip(1) {
            let [file, states, edges, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
                bail!("no figures in '{row}'");
            };
            let job = bench
                .joinwise("explore --format json")
                .arg(folder.join(file));
            let measured = job.best_of(2)?;
            let figures = format!(r#""states":{states},"edges":{edges},"#);
            ensure!(measured.stdout.contains(&figures), "{}", measured.stdout);
            let is_met = measured.wall <= Duration::from_secs(8);
            table.row(&[
                file.to_owned(),
                states.to_owned(),
                (measured.report()?["method"].as_str().unwrap_or("-")).to_owned(),
                target(seconds(measured.wall), is_met),
                mebibytes(measured.peak),
            ]);
        }
    }
    Ok(())
}
