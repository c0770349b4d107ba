//! What an expression or a function reads and writes.
