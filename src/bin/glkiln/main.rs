//! The `glkiln` command.

fn main() {}
