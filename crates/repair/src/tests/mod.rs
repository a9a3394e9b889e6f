mod broken;
mod cases;
mod chains;

use std::sync::Arc;

use joinwise_diagnose::Strategy;
use joinwise_formats::ReadOptions;
use joinwise_model::{Model, Repair, Verdict};

use crate::explain;

/// `None` unless the model is unsound.
fn repairs(model: &Arc<Model>) -> Option<Vec<Repair>> {
    let report = explain(model, Strategy::Ladder, &ReadOptions::default());
    (report.verdict == Verdict::Unsound).then_some(report.explanation?.repairs)
}
