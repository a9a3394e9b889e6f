//! The efforts of the structural analyses of a net, and of the notions of soundness.
