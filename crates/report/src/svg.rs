//! Still drawings.

use joinwise_model::Model;

/// The user's own model.
pub fn model(_model: &Model) -> String {
    String::new()
}

/// The net that the model translates to.
pub fn net(_model: &Model) -> String {
    String::new()
}
