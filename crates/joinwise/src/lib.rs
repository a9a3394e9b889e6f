//! A soundness analyzer for workflows.
