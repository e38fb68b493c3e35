//! The public face of the crate: plain data for the page, the command line and other programs.

pub(crate) mod compose;
mod link;
#[doc(hidden)]
pub mod protocol;

pub use link::{Link, LinkError};
pub use protocol::{Comparison, Options, Profile, View};
