//! Prints reports and draws models.
//!
//! Internal to joinwise: nothing here is a stable interface.

pub mod html;
pub mod json;
pub mod sarif;
pub mod svg;
pub mod text;
