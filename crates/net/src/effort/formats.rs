//! The efforts of reading and translating.
