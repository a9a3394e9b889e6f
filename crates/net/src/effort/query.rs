//! The efforts of formulas and rules.
