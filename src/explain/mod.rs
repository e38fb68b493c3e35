//! What the solver's results mean, as data without sentences.
//!
//! Everything here reads final states. [`graph`] finds the causes of one, [`remedy`] tries edits that would improve
//! it, and [`reduce`] cuts the module down to what it rests on. The last two solve again, and keep only what that
//! bears out.

pub mod cause;
mod cycles;
pub mod edit;
mod ends;
mod evaluate;
pub mod extract;
pub mod facts;
pub mod graph;
pub mod inputs;
pub mod loss;
pub mod outcome;
mod pattern;
mod proposals;
pub mod provenance;
pub mod reduce;
pub mod remedy;
pub mod report;
mod root;
mod slice;
mod trial;

pub use root::Root;
