//! The output of `--json`.

use std::io::{self, Write};

use serde::Serialize;

/// Pass a struct, whose fields keep their order. `json!` would sort them, unless serde_json's
/// `preserve_order` were on, and Cargo would turn that on in every crate that depends on this one.
pub fn write_line(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(object)?)
}
