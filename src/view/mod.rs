//! The public face of the crate: plain data for the page, the command line and other programs.

pub(crate) mod compose;
#[doc(hidden)]
pub mod protocol;

pub use protocol::{Comparison, Options, Profile, View};
