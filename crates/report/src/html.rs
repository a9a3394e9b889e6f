//! The interactive page.

use joinwise_model::Report;

/// One file that works offline; several reports get an index.
pub fn page(_reports: &[Report]) -> String {
    String::new()
}
