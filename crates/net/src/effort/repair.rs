//! The efforts of the search for repairs.
