//! Spin on a plain net: one `d_step` a transition, breadth-first, unreduced. Compiling is not timed.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use joinwise_formats::ReadOptions;
use joinwise_net::{Marking, Net, TransitionId};

use super::Contest;
use crate::harness::{Bench, Measured};

pub fn explore(bench: &Bench, spin: &Path, contest: &Contest, file: &Path) -> Result<Measured> {
    let reading =
        joinwise_formats::read("net.pnml", &std::fs::read(file)?, &ReadOptions::default());
    let model = reading.into_iter().next().context("no net")?;
    let model = model.map_err(|rejection| anyhow!("{:?}", rejection.finding))?;
    let start = model.stored_marking.as_ref().context("no marking")?;
    bench.write("net.pml", promela(&model.net, start, contest.is_safe))?;
    // `-o2` keeps the variables that nothing reads, which are places all the same.
    bench.job(spin, "-o2 -a net.pml").run()?.succeeded()?;
    let flags = "-O2 -w -DBFS -DSAFETY -DNOREDUCE -o pan pan.c";
    bench.job("cc", flags).run()?.succeeded()?;
    // Spin is told how large a table it needs, which spares it time and memory.
    let arguments = format!("-E -n -w{}", contest.states.ilog2() + 1);
    let measured = bench.job(bench.scratch().join("pan"), &arguments).run()?;
    let mut lines = measured.stdout.lines();
    let stored = lines.find_map(|line| line.trim().strip_suffix(" states, stored"));
    let is_right = stored == Some(&contest.states.to_string());
    ensure!(is_right, "Spin's count differs:\n{}", measured.stdout);
    Ok(measured)
}

fn promela(net: &Net, start: &Marking, is_safe: bool) -> String {
    let kind = if is_safe { "bit" } else { "byte" };
    let declare = |(place, count)| format!("{kind} p{place} = {count};\n");
    let places: String = start.counts().iter().enumerate().map(declare).collect();
    let steps: String = net.transitions().map(|id| d_step(net, id)).collect();
    format!("{places}active proctype net() {{\n  do\n{steps}  od\n}}\n")
}

fn d_step(net: &Net, transition: TransitionId) -> String {
    let arcs = &net[transition];
    let guards = arcs.needs();
    let guards = guards.map(|(place, weight)| format!("p{} >= {weight}", place.index()));
    let guard = guards.collect::<Vec<_>>().join(" && ");
    let change = |sign, &(place, weight): &joinwise_net::WeightedPlace| {
        format!("; p{0} = p{0} {sign} {weight}", place.index())
    };
    let taken = arcs.inputs.iter().map(|arc| change('-', arc));
    let given = arcs.outputs.iter().map(|arc| change('+', arc));
    let effects: String = taken.chain(given).collect();
    format!("  :: d_step {{ {guard}{effects} }}\n")
}
