use joinwise_model::{Kind, Verdict};
use joinwise_testkit::routes;

use super::{ask, ask_with, model, report, run_of, sample};
use crate::Options;

#[test]
fn a_loop_may_run_for_ever_unless_runs_are_fair() {
    let model = sample("xrl/complaint.xrl");
    let answer = ask(&model, "AF done(archive)");
    assert_eq!(answer.holds, Some(false));
    assert_eq!(run_of(&model, &answer).1, ["process", "check"]);
    let fair = Options {
        fair: true,
        ..Options::default()
    };
    assert_eq!(ask_with(&model, "AF done(archive)", fair).holds, Some(true));
}

#[test]
fn monitors_add_no_step() {
    let model = sample("xrl/sound/sequence.xrl");
    let formula = "AX (enabled(pick) & AX (running(pick) & !done(pick) & AX done(pick)))";
    assert_eq!(ask(&model, formula).holds, Some(true));
}

#[test]
fn events_and_nodes_of_the_exported_net_have_names() {
    let model = sample("xrl/complaint.xrl");
    for formula in [
        "AG (done(receipt) <-> done(timeout))",
        "AG (marked(\"receipt\") -> done(receipt))",
        "AG (marked(check_executing) <-> running(check))",
        "AG (enabled(check_begin) <-> enabled(check))",
    ] {
        assert_eq!(ask(&model, formula).holds, Some(true), "{formula}");
    }
}

#[test]
fn a_terminate_ends_everything_at_once() {
    let model = sample("xrl/unsound/terminate.xrl");
    let formula = "AG (done(terminate#1) -> final & !running(check_papers))";
    assert_eq!(ask(&model, formula).holds, Some(true));
    assert_eq!(ask(&model, "always(check_papers)").holds, Some(false));
}

#[test]
fn a_shared_label_means_any_of_its_bearers() {
    let model = model(
        "shared.dot",
        "digraph { s [kind=start]; e [kind=end]; x [kind=xor]; m [kind=xor]; a [label=\"Tell  client\"];
         b [label=\"Tell client\"]; s -> x -> a -> m -> e; x -> b -> m }",
    );
    assert_eq!(ask(&model, "always(a)").holds, Some(false));
    for formula in ["always(\"Tell client\")", "AF running(\"Tell client\")"] {
        let answer = ask(&model, formula);
        assert_eq!(answer.holds, Some(true));
        let note = "2 elements have the label 'Tell client', so it means any of a and b";
        assert_eq!(answer.notes, [note]);
    }
}

#[test]
fn an_infinite_space_is_unknown_unless_a_finite_run_settles_it() {
    let model = sample("xrl/unsound/detached_in_loop.xrl");
    for (formula, holds) in [
        ("EF tokens(mail_issue) >= 3", true),
        ("AG !deadlock", false),
        ("AG EF final", false),
        ("E[!final U done(mail_issue)] & EF deadlock", true),
        ("never(mail_issue)", false),
    ] {
        assert_eq!(ask(&model, formula).holds, Some(holds), "{formula}");
    }
    let report = report(&model, "AG (done(approve) -> EF final)", Options::default());
    assert_eq!(
        (report.verdict, report.findings[0].kind),
        (Verdict::Unknown, Kind::Limit)
    );
}

#[test]
fn a_wide_model_is_answered_without_its_state_space() {
    let model = model("wide.xrl", &routes::event_ring(40, true));
    for (formula, holds) in [
        ("EF final", true),
        ("never(t7)", false),
        ("AG !running(t0)", false),
        ("AG (done(t3) -> AF running(t3))", false),
        ("EG (running(t3) -> !final)", true),
        ("always(t7)", true),
        ("together(t1, t2, t3)", true),
        ("AG (running(t3) -> !done(t3))", true),
    ] {
        assert_eq!(ask(&model, formula).holds, Some(holds), "{formula}");
    }
}

#[test]
fn whether_a_wide_model_must_end_needs_no_state_space() {
    for (way_back, fair, holds) in [
        (false, false, true),
        (true, false, false),
        (true, true, true),
    ] {
        let branch = |n| {
            let back = if way_back { "m" } else { "v" };
            format!(
                "m{n} [kind=xor]; x{n} [kind=xor]; v{n} [kind=xor];
                 f -> m{n} -> t{n} -> x{n} -> u{n} -> v{n} -> j; x{n} -> again{n} -> {back}{n};"
            )
        };
        let branches: String = (0..40).map(branch).collect();
        let ends = "s [kind=start]; e [kind=end]; f [kind=and]; j [kind=and]; s -> f; j -> e;";
        let model = model("wide.dot", &format!("digraph {{ {ends} {branches} }}"));
        let no_reduce = false;
        let answer = ask_with(&model, "AF final", Options { fair, no_reduce });
        assert_eq!(answer.holds, Some(holds));
        assert_eq!(
            answer.witness.is_some_and(|it| !it.cycle.is_empty()),
            !holds
        );
    }
}

#[test]
fn smv_has_no_function_that_an_older_nusmv_lacks() {
    let queries = [super::query("one_of(process, archive, evaluate)")];
    let budget = joinwise_net::Budget::unlimited();
    let smv = crate::smv(&sample("xrl/complaint.xrl"), &queries, &budget).unwrap();
    let mut calls = smv.text.lines().filter(|line| !line.starts_with("--"));
    assert!(!calls.any(|line| {
        ["min(", "max(", "count("]
            .iter()
            .any(|it| line.contains(it))
    }));
}

#[test]
fn a_long_safe_net_is_written_as_smv_without_its_states() {
    let steps = (0..5_000).map(|n| format!("place p{}; trans t{n} in p{n} out p{};", n + 1, n + 1));
    let model = model(
        "long.tpn",
        &format!("place p0 init 1; {}", steps.collect::<String>()),
    );
    let budget = joinwise_net::Budget::unlimited().capped(3_000);
    assert!(crate::smv(&model, &[], &budget).is_ok());
}
