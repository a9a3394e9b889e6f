//! Prints reports and draws models.
//!
//! Internal to joinwise: nothing here is a stable interface.
