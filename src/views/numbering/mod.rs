//! The three views of the enumerator. Each uses `setup` and `compare`, and none uses another.

mod compare;
pub mod ids;
pub mod metadata;
mod phases;
pub mod setup;
pub mod uselist;
