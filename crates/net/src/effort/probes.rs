//! The efforts of a translator's side questions.
