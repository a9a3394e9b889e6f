//! The efforts of the full search.
