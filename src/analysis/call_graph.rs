//! Who calls whom.
