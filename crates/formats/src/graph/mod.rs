//! Workflow graphs.

use std::sync::Arc;

use joinwise_model::Source;

use crate::ReadOptions;

pub(crate) fn read_json(
    _: &Arc<Source>,
    _: &ReadOptions,
) -> Result<joinwise_model::Model, crate::read::Refusal> {
    todo!()
}
pub(crate) fn read_dot(
    _: &Arc<Source>,
    _: &ReadOptions,
) -> Result<joinwise_model::Model, crate::read::Refusal> {
    todo!()
}
