//! The efforts of drawings and pages.
