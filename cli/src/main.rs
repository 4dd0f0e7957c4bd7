//! The `lockstride` command.

fn main() {}
