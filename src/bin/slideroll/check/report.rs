use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::judge::Verdict;
use super::program::Ending;
use super::{Broken, Finding};
use crate::json;
use crate::notation::counted;
use crate::practice::Problem;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const LABEL: Style = Style::new().bold();
/// Bytes of a program's output that are shown.
const SHOWN: usize = 200;

pub struct Report<'a> {
    pub problem: &'a dyn Problem,
    pub seed: u64,
    pub cases: usize,
    pub finding: &'a Finding,
    pub saved: Option<&'a Path>,
}

#[derive(Serialize)]
struct ReportJson {
    verdict: &'static str,
    seed: String,
    cases: usize,
    counterexample: Option<CounterexampleJson>,
}

#[derive(Serialize)]
struct CounterexampleJson {
    case: usize,
    input: String,
    fully_shrunk: bool,
    expected: String,
    got: String,
    ended: Option<String>,
    stderr: Option<String>,
    mistake: Option<String>,
    explanation: String,
    saved: Option<String>,
}

impl Report<'_> {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { problem, seed, cases, .. } = *self;
        let Finding::Broken(broken) = self.finding else {
            return writeln!(out, "{GOOD}AC{GOOD:#} on {} (seed {seed})", counted(cases, "case"));
        };
        let Broken { number, trial, is_minimal, mistake } = &**broken;
        writeln!(
            out,
            "{BAD}{}{BAD:#} on case {number} of {cases} (seed {seed})",
            abbreviation(trial.verdict)
        )?;
        let shrunk = if *is_minimal { "shrunk" } else { "shrunk until time ran out" };
        write!(out, "\n{LABEL}input, {shrunk}:{LABEL:#}\n{}\n", problem.text(&trial.case))?;
        writeln!(out, "{LABEL}expected:{LABEL:#} {}", trial.expected)?;
        let output = shown_output(&trial.run.stdout).replace('\n', "\\n");
        writeln!(
            out,
            "{LABEL}got:{LABEL:#}      {}",
            if output.is_empty() { "(nothing)" } else { &output }
        )?;
        if let Some(ending) = abnormal(&trial.run.ending) {
            writeln!(out, "{LABEL}ended:{LABEL:#}    {ending}")?;
        }
        if let Some(mistake) = mistake {
            writeln!(out, "{LABEL}mistake:{LABEL:#}  answers match a solver in which {mistake}")?;
        }
        if let Some(path) = self.saved {
            writeln!(out, "{LABEL}saved:{LABEL:#}    {}", path.display())?;
        }
        if trial.verdict == Verdict::RuntimeError && !trial.run.stderr.trim_ascii().is_empty() {
            writeln!(out, "\n{LABEL}stderr:{LABEL:#}\n{}", as_text(&trial.run.stderr))?;
        }
        writeln!(out, "\n{LABEL}the right play:{LABEL:#}")?;
        problem.explain(&trial.case, out)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (verdict, counterexample) = match self.finding {
            Finding::Broken(broken) => {
                let Broken { number, trial, is_minimal, mistake } = &**broken;
                let mut steps = anstream::StripStream::new(Vec::new());
                self.problem.explain(&trial.case, &mut steps)?;
                let counterexample = CounterexampleJson {
                    case: *number,
                    input: self.problem.text(&trial.case),
                    fully_shrunk: *is_minimal,
                    expected: trial.expected.to_string(),
                    got: shown_output(&trial.run.stdout),
                    ended: abnormal(&trial.run.ending),
                    stderr: (trial.verdict == Verdict::RuntimeError)
                        .then(|| as_text(&trial.run.stderr)),
                    mistake: mistake.clone(),
                    explanation: String::from_utf8_lossy(&steps.into_inner()).into(),
                    saved: self.saved.map(|path| path.to_string_lossy().into()),
                };
                (trial.verdict, Some(counterexample))
            }
            _ => (Verdict::Accepted, None),
        };
        let object = ReportJson {
            verdict: abbreviation(verdict),
            seed: self.seed.to_string(),
            cases: self.cases,
            counterexample,
        };
        json::write_line(out, &object)
    }
}

fn abbreviation(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "AC",
        Verdict::WrongAnswer => "WA",
        Verdict::RuntimeError => "RE",
        Verdict::TimeLimitExceeded => "TLE",
    }
}

fn abnormal(ending: &Ending) -> Option<String> {
    match ending {
        Ending::Exited(status) => (!status.success()).then(|| status.to_string()),
        Ending::TimedOut => Some("stopped at the time limit".into()),
        Ending::Flooded => Some("stopped after 1 MiB of output".into()),
    }
}

fn shown_output(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii();
    as_text(&bytes[..bytes.len().min(SHOWN)]) + if bytes.len() > SHOWN { "..." } else { "" }
}

/// Keeps lines and tabs. Escapes whatever else could act on a terminal, or hide from the eye.
fn as_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.trim_ascii_end().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' | '"' | '\'' | '\\' => text.push(character),
                _ => text.extend(character.escape_debug()),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}
