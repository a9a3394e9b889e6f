//! The figures that `explore` gives.

use std::fmt::Write;

use joinwise_model::{Report, wording};
use joinwise_net::{Census, Method};

use super::{BOLD, FAINT, assumptions, duration, findings, title};

pub(super) fn census(report: &Report, census: &Census) -> String {
    let yes_or_no = |holds: bool| if holds { "yes" } else { "no" }.to_owned();
    let mut rows = vec![
        ("states", wording::grouped(&census.states)),
        ("edges", wording::grouped(&census.edges)),
        (
            "most tokens in a place",
            wording::grouped(census.max_tokens_place),
        ),
        ("a state with no step", yes_or_no(census.deadlock)),
    ];
    if let Some(liveness) = census.liveness {
        rows.push(("live", yes_or_no(liveness.live)));
        rows.push(("quasi-live", yes_or_no(liveness.quasi_live)));
        rows.push(("reversible", yes_or_no(liveness.reversible)));
    }
    let mut text = format!("{BOLD}{}{BOLD:#}\n", title(report));
    for (name, value) in rows {
        let _ = writeln!(text, "  {name:24}{value}");
    }
    let how = match report.method {
        Some(Method::DecisionDiagrams) => "counted by decision diagrams",
        _ => "explored",
    };
    format!(
        "{text}{}{}\n{FAINT}{how} in {}{FAINT:#}\n",
        findings(report),
        assumptions(report),
        duration(report.elapsed)
    )
}
