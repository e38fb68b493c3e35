//! bool_to_int
