//! What the fuzz targets do with their input: all that the command line would, within small limits.

use std::sync::Arc;
use std::time::Duration;

use joinwise_analysis::Strategy;
use joinwise_formats::{ReadOptions, Rejection, export};
use joinwise_model::{Model, Report, Verdict};
use joinwise_net::Budget;

fn options() -> ReadOptions {
    let budget = Budget::unlimited().with_timeout(Duration::from_secs(2));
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

/// The ladder's report, whose verdict the full search must not contradict.
fn checked(model: &Arc<Model>, options: &ReadOptions) -> Report {
    let [ladder, full] = [Strategy::Ladder, Strategy::FullSearch]
        .map(|strategy| joinwise_analysis::check(model, strategy, options));
    if ladder.verdict != Verdict::Unknown && full.verdict != Verdict::Unknown {
        assert_eq!(ladder.verdict, full.verdict);
    }
    ladder
}

fn assert_export_reads_back(model: &Model) {
    let text = export::pnml(model).text;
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
    std::hint::black_box(joinwise_report::text::report(report));
    std::hint::black_box(joinwise_report::json::report(report));
}
