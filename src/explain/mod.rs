//! What the solver's results mean, as data without sentences.

pub mod extract;
