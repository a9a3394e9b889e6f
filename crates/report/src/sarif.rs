//! SARIF 2.1.0, for code scanning.

use joinwise_model::Report;

/// One run that holds the findings of every report.
pub fn log(_reports: &[Report]) -> String {
    String::new()
}
