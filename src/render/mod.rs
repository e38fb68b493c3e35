//! What all views share: the trait that they implement, and the means to make sentences, rows and notices.

pub mod analysis;
pub mod compose;
pub mod diff;
pub mod notices;
