//! Prints reports and draws models.
//!
//! Internal to joinwise: nothing here is a stable interface.

mod draw;
pub mod html;
pub mod json;
mod markup;
mod playback;
pub mod sarif;
pub mod svg;
pub mod text;
mod theme;
mod topic;

pub use draw::net_positions;
