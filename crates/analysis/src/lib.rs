//! Turns decisions on nets into findings in the model's own names, and diagnoses and repairs them.
//!
//! Internal to joinwise: nothing here is a stable interface.

pub mod joins;
