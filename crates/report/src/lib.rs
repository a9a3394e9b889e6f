//! Prints reports and draws models.
//!
//! Internal to joinwise: nothing here is a stable interface.

pub mod ci;
mod draw;
pub mod html;
pub mod json;
mod markup;
mod phrases;
mod playback;
pub mod sarif;
mod story;
pub mod svg;
pub mod text;
mod theme;
mod topic;

pub use draw::net_positions;
