//! Users' own questions: CTL formulas and business rules.
//!
//! Internal to joinwise: nothing here is a stable interface.
