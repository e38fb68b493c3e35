//! uselist
