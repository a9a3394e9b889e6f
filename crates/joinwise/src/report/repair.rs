//! Repairs, with the files that they give.

use joinwise_formats::edit;
use joinwise_model as internal;

/// Edits that make a model sound. They were made in its text, which was read again and checked.
///
/// ```
/// use joinwise::{Checker, Verdict};
///
/// let report = &Checker::new().explain("examples/order.bpmn")[0];
/// let repaired = &report.repairs()[0].file;
/// assert_eq!(Checker::new().check_bytes("order.bpmn", repaired)[0].verdict(), Verdict::Sound);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// An instruction in the model's own names.
    pub description: String,
    /// Its single changes.
    pub edits: Vec<Edit>,
    /// The whole file with the edits made, in its own encoding. Every other byte is as it was.
    pub file: Vec<u8>,
}

/// One change of a [`Repair`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// What to do, in the model's own names.
    pub instruction: String,
    /// As in the JSON report, such as `change_kind`. Later releases may add actions.
    pub action: &'static str,
    /// By their names in the JSON report, with the ids of the user's file.
    pub arguments: Vec<(&'static str, String)>,
}

impl Repair {
    pub(super) fn all_of(report: &internal::Report) -> Vec<Self> {
        let (Some(model), Some(explanation)) = (&report.model, &report.explanation) else {
            return Vec::new();
        };
        let edit = |edit: &internal::Edit| Edit {
            instruction: edit.instruction.clone(),
            action: edit.action,
            arguments: edit.arguments.clone(),
        };
        let repair = |repair: &internal::Repair| Self {
            description: repair.description.clone(),
            edits: repair.edits.iter().map(edit).collect(),
            file: edit::encode(&model.source, &repair.repaired_text),
        };
        explanation.repairs.iter().map(repair).collect()
    }
}
