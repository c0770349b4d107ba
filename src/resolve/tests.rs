//! Tests of the loop itself.
