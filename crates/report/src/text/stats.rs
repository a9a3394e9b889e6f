//! The table of `--stats`: a line for each phase, with its parts indented below it.

use std::fmt::Write;

use joinwise_net::{Phase, Size};

pub(super) fn stats(phases: &[Phase]) -> String {
    let mut text = String::new();
    if !phases.is_empty() {
        let _ = writeln!(
            text,
            "\n{:<28}{:>7}{:>12}  places/transitions",
            "phase", "calls", "ms"
        );
        add_lines(&mut text, phases, 0);
    }
    text
}

fn add_lines(text: &mut String, phases: &[Phase], depth: usize) {
    let size = |size: Size| format!("{}/{}", size.places, size.transitions);
    for phase in phases {
        let name = "  ".repeat(depth) + phase.name;
        let milliseconds = phase.time.as_secs_f64() * 1e3;
        let after = phase.after.map(|after| format!("-> {}", size(after)));
        let sizes = Vec::from_iter(phase.before.map(size).into_iter().chain(after)).join(" ");
        let line = format!("{name:<28}{:>7}{milliseconds:>12.3}  {sizes}", phase.calls);
        let _ = writeln!(text, "{}", line.trim_end());
        add_lines(text, &phase.parts, depth + 1);
    }
}
