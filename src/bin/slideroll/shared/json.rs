//! The output of `--json`.

use std::io::{self, Write};

use serde::Serialize;
use slideroll::tiles::Meaning;

/// Those of a hint.
#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct Values {
    l: Option<f64>,
    u: Option<f64>,
    r: Option<f64>,
    d: Option<f64>,
}

impl From<[Option<f64>; 4]> for Values {
    fn from([l, u, r, d]: [Option<f64>; 4]) -> Self {
        Self { l, u, r, d }
    }
}

/// The fields `meaning` and `goal`.
pub fn meaning(meaning: Meaning) -> (&'static str, Option<u64>) {
    match meaning {
        Meaning::Chance { goal } => ("chance", Some(goal)),
        Meaning::SafeChance { goal } => ("safe_chance", Some(goal)),
        Meaning::Survival => ("survival", None),
        Meaning::Score => ("score", None),
        _ => ("order", None),
    }
}

/// Pass a struct, whose fields keep their order. `json!` would sort them, unless serde_json's
/// `preserve_order` were on, and Cargo would turn that on in every crate that depends on this one.
pub fn write_line(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(object)?)
}
