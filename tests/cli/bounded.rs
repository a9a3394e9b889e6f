//! `check --bounded`.

use crate::support::{joinwise, report_on};

/// The verdict, and the kind and message of the first finding.
fn bounded(steps: u32, file: &str) -> [String; 3] {
    let report = joinwise(&format!("check --bounded {steps} {file} --format json")).report();
    let finding = &report["findings"][0];
    [&report["verdict"], &finding["kind"], &finding["message"]]
        .map(|field| field.as_str().unwrap_or_default().to_owned())
}

#[test]
fn the_cancer_treatment_has_no_deadlock_and_is_sound_once_the_bound_covers_its_loop() {
    let within_forty = bounded(40, "examples/cancer.dot");
    assert_eq!(
        within_forty,
        ["unknown", "limit", "no fault within 40 steps"]
    );
    assert_eq!(bounded(100, "examples/cancer.dot")[0], "sound");
}

#[test]
fn it_finds_each_kind_of_fault_with_or_without_a_finite_space() {
    for (file, kind) in [
        ("pnml/deadlock.pnml", "deadlock"),
        ("pnml/improper-completion.pnml", "improper_completion"),
        ("pnml/unbounded.pnml", "unbounded"),
        ("tests/reported/xor_into_and.bpmn", "deadlock"),
        ("xrl/unsound/detached_in_loop.xrl", "deadlock"),
    ] {
        assert_eq!(bounded(20, file)[..2], ["unsound", kind], "{file}");
    }
    let fork_into_merge = "digraph { s [kind=start]; e [kind=end]; f [kind=and]; m [kind=xor];
        s -> f -> {a b} -> m -> c -> e }";
    let report = report_on("check --bounded 20", "a.dot", fork_into_merge);
    assert_eq!(report["findings"][0]["kind"], "lack_of_synchronization");
}

#[test]
fn a_model_that_can_go_round_is_never_sound() {
    for file in ["pnml/livelock.pnml", "xrl/complaint.xrl"] {
        assert_eq!(
            bounded(12, file),
            ["unknown", "limit", "no fault within 12 steps"],
            "{file}"
        );
    }
}

#[test]
fn a_loop_that_detaches_work_is_settled_by_the_few_rounds_that_matter() {
    let route = "xrl/sound/detached_in_loop.xrl";
    assert_eq!(bounded(1, route)[0], "unknown");
    assert_eq!(bounded(12, route)[0], "sound");
}
