//! XRL routes.

use std::sync::Arc;

use joinwise_model::Source;

use crate::ReadOptions;

pub(crate) fn read(
    _: &Arc<Source>,
    _: crate::xml::Node<'_>,
    _: &ReadOptions,
) -> Result<joinwise_model::Model, crate::read::Refusal> {
    todo!()
}
