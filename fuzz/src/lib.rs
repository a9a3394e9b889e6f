//! What the fuzz targets do with their input: all that the command line would, within small limits.

mod mutate;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use joinwise_conditions::{Condition, Split, TooHard};
use joinwise_diagnose::Strategy;
use joinwise_formats::{ReadOptions, Rejection, pnml};
use joinwise_model::{Model, Report, Verdict};
use joinwise_net::Budget;

pub use mutate::mutate;

/// Defines a target that hands its input to `$run`.
#[macro_export]
macro_rules! target {
    ($run:expr) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $run(bytes));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate(data, size, max_size, seed)
        });
    };
}

fn options() -> ReadOptions {
    let clock = || std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let budget = Budget::unlimited().with_timeout(Duration::from_secs(2), clock);
    ReadOptions {
        budget: budget.capped(500),
        ..ReadOptions::default()
    }
}

/// Reads, translates, checks, reports and exports a file called `name`.
pub fn model(name: &str, bytes: &[u8]) {
    let options = options();
    for model in joinwise_formats::read(name, bytes, &options) {
        match model {
            Ok(model) => {
                assert_export_reads_back(&model);
                print(&checked(&Arc::new(model), &options));
            }
            Err(rejection) => print(&rejected(name, rejection)),
        }
    }
}

/// Reads a file of formulas, and answers them on one small graph.
pub fn formulas(bytes: &[u8]) {
    let report = match joinwise_query::parse_file("formulas.ctl", bytes) {
        Ok(queries) => {
            let (graph, options) = (include_bytes!("../../tests/samples/tour.json"), options());
            let model = joinwise_formats::read("tour.json", graph, &ReadOptions::default());
            let model = model.into_iter().flatten().next().expect("it is valid");
            joinwise_query::answer(model, &queries, Default::default(), &options.budget)
        }
        Err(error) => error.into_report("tour.json"),
    };
    print(&report);
}

/// Reads each line as the condition on a flow out of one split.
pub fn conditions(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let conditions: Vec<_> = text.lines().map(|it| Condition::parse(it, false)).collect();
    let _: Result<(), TooHard> = assert_answers_agree(&conditions);
}

fn assert_answers_agree(conditions: &[Condition]) -> Result<(), TooHard> {
    let mut split = Split::of(conditions, &options().budget)?;
    let gap = split.gap()?;
    for (_, value) in gap.iter().flat_map(|gap| &gap.values) {
        black_box(value.to_string());
    }
    for part in split.independent_parts() {
        let (outcomes, compatible) = (split.outcomes(&part)?, split.compatible_sets(&part)?);
        assert!(gap.is_none() || outcomes.can_take_none());
        for flow in part {
            let can_hold = split.can_hold(flow)?;
            assert_eq!(can_hold, split.shadows(flow)? != Some(Vec::new()));
            assert_eq!(can_hold, compatible.choices.iter().any(|it| it.optional.contains(&flow)));
        }
    }
    Ok(())
}

/// The ladder's report, whose verdict the full search must not contradict.
fn checked(model: &Arc<Model>, options: &ReadOptions) -> Report {
    let [ladder, full] = [Strategy::Ladder, Strategy::FullSearch].map(|strategy| {
        let report = joinwise_diagnose::check(model, strategy, options);
        let has_no_cause = report.verdict == Verdict::Unknown && report.limit.is_none();
        assert!(!has_no_cause, "{}", report.findings[0].message);
        report
    });
    if ladder.verdict != Verdict::Unknown && full.verdict != Verdict::Unknown {
        assert_eq!(ladder.verdict, full.verdict);
    }
    ladder
}

fn assert_export_reads_back(model: &Model) {
    let text = pnml::write(model, &Default::default()).expect("PNML holds every net").text;
    let reading = joinwise_formats::read("export.pnml", text.as_bytes(), &ReadOptions::default());
    match &reading[..] {
        [Ok(copy)] => assert_eq!(copy.net, model.net),
        [Err(rejection)] => panic!("the export is rejected: {}", rejection.finding.message),
        _ => panic!("the export holds several nets"),
    }
}

fn rejected(name: &str, rejection: Rejection) -> Report {
    Report {
        source: rejection.source,
        findings: vec![*rejection.finding],
        ..Report::new(name, Verdict::Invalid)
    }
}

fn print(report: &Report) {
    black_box(joinwise_report::text::report(report));
    black_box(joinwise_report::json::report(report));
}
