//! The result of a check, as text and as JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use slideroll::support::plural::counted;

use super::explain::explain;
use super::program::Ending;
use super::shown;
use super::shrink::Shrinking;
use super::trial::{Trial, Variant, Verdict};
use crate::shared::{console, json};

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const LABEL: Style = Style::new().bold();
/// The column where values start, and the one that sentences wrap at.
const INDENT: usize = "expected: ".len();
const WIDTH: usize = 100;
/// The report of a time-out shows no input of more lines than this.
const MOST_SLOW_LINES: usize = 8;

pub struct Counterexample {
    /// The first input that failed, from 1, and its file if it is the user's.
    pub number: usize,
    pub file: Option<PathBuf>,
    pub trial: Trial,
    pub shrinking: Shrinking,
    pub mistake: Option<String>,
    pub clues: Vec<String>,
    pub first_wrong_roll: Option<u16>,
}

pub struct Report<'a> {
    pub variant: Variant,
    pub seed: u64,
    pub cases: usize,
    pub timeout: Duration,
    pub counterexample: Option<&'a Counterexample>,
    pub saved: Option<&'a Path>,
}

#[derive(Serialize)]
struct ReportJson<'a> {
    verdict: &'static str,
    seed: String,
    cases: usize,
    counterexample: Option<CounterexampleJson<'a>>,
}

#[derive(Serialize)]
struct CounterexampleJson<'a> {
    case: usize,
    input: &'a str,
    fully_shrunk: bool,
    expected: &'a str,
    got: String,
    ended: Option<String>,
    stderr: Option<String>,
    mistake: Option<&'a str>,
    explanation: String,
    saved: Option<String>,
    clues: &'a [String],
    first_wrong_roll: Option<u16>,
    file: Option<String>,
}

impl Report<'_> {
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { seed, cases, .. } = *self;
        let Some(found @ Counterexample { number, trial, .. }) = self.counterexample else {
            return writeln!(out, "{GOOD}AC{GOOD:#} on {} (seed {seed})", counted(cases, "case"));
        };
        let Trial { test, verdict, run } = trial;
        let file = found
            .file
            .as_ref()
            .map_or(String::new(), |file| format!(", from {}", console::name(file)));
        let name = abbreviation(*verdict);
        writeln!(out, "{BAD}{name}{BAD:#} on case {number} of {cases} (seed {seed}){file}\n")?;

        let is_time_out = *verdict == Verdict::TimeLimitExceeded;
        if is_time_out && test.input.lines().count() > MOST_SLOW_LINES {
            let header = test.input.lines().nth(self.variant.is_counted.into()).unwrap_or_default();
            let is_kept = self.saved.is_some() || found.file.is_some();
            let hint = if is_kept { "" } else { "; --save DIR keeps it" };
            field(out, "input", [format!("a large one, with the header \"{header}\"{hint}")])?;
        } else {
            let shrunk = match found.shrinking {
                Shrinking::NotTried => "",
                Shrinking::OutOfTime => ", shrunk until time ran out",
                Shrinking::Interrupted => ", shrunk until interrupted",
                Shrinking::Finished => ", shrunk",
            };
            writeln!(out, "{LABEL}input{shrunk}:{LABEL:#}\n{}", test.input)?;
        }
        if !is_time_out {
            field(out, "expected", shown::lines(test.expected.as_bytes()))?;
            let is_silent = run.stdout.trim_ascii().is_empty();
            field(out, "got", shown::lines(if is_silent { b"(nothing)" } else { &run.stdout }))?;
        }
        if let Some(ending) = self.abnormal(&run.ending) {
            field(out, "ended", [ending])?;
        }
        if is_time_out {
            let size = if found.file.is_some() { "" } else { ", and --size N keeps inputs small" };
            field(out, "hint", [format!("--timeout SECONDS allows more time{size}")])?;
        }
        if let Some(mistake) = &found.mistake {
            field(out, "mistake", [format!("answers match a solver in which {mistake}")])?;
        }
        found.clues.iter().try_for_each(|clue| field(out, "clue", wrapped(clue)))?;
        if let Some(path) = self.saved {
            field(out, "saved", [console::name(path)])?;
        }
        if *verdict == Verdict::RuntimeError && !run.stderr.trim_ascii().is_empty() {
            writeln!(out, "\n{LABEL}stderr:{LABEL:#}\n{}", shown::as_text(&run.stderr))?;
        }
        if is_time_out {
            return Ok(());
        }
        let case = if test.expected.contains('\n') { " in the last case" } else { "" };
        writeln!(out, "\n{LABEL}the right play{case}:{LABEL:#}")?;
        explain(self.variant, &test.input, out)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let verdict = self.counterexample.map_or(Verdict::Accepted, |found| found.trial.verdict);
        let object = ReportJson {
            verdict: abbreviation(verdict),
            seed: self.seed.to_string(),
            cases: self.cases,
            counterexample: self.counterexample.map(|found| self.to_json(found)).transpose()?,
        };
        json::write_line(out, &object)
    }

    fn to_json<'a>(&self, found: &'a Counterexample) -> io::Result<CounterexampleJson<'a>> {
        let Trial { test, verdict, run } = &found.trial;
        let mut steps = anstream::StripStream::new(Vec::new());
        explain(self.variant, &test.input, &mut steps)?;
        Ok(CounterexampleJson {
            case: found.number,
            input: &test.input,
            fully_shrunk: found.shrinking == Shrinking::Finished,
            expected: &test.expected,
            got: shown::excerpt(&run.stdout),
            ended: self.abnormal(&run.ending),
            stderr: (*verdict == Verdict::RuntimeError).then(|| shown::as_text(&run.stderr)),
            mistake: found.mistake.as_deref(),
            explanation: String::from_utf8_lossy(&steps.into_inner()).into(),
            saved: self.saved.map(|path| path.to_string_lossy().into()),
            clues: &found.clues,
            first_wrong_roll: found.first_wrong_roll,
            file: found.file.as_ref().map(|path| path.to_string_lossy().into()),
        })
    }

    fn abnormal(&self, ending: &Ending) -> Option<String> {
        match ending {
            Ending::Exited(status) => (!status.success()).then(|| status.to_string()),
            Ending::TimedOut(processor_time) => Some(format!(
                "stopped at the time limit (--timeout {}), after {:.2} s of CPU time",
                self.timeout.as_secs_f64(),
                processor_time.as_secs_f64()
            )),
            Ending::Flooded => Some("stopped after 1 MiB of output".into()),
        }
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

/// Writes a label, and the lines of its value one under another.
fn field(
    out: &mut dyn Write,
    label: &str,
    lines: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    write!(out, "{LABEL}{label}:{LABEL:#}")?;
    let mut padding = INDENT - label.len() - 1;
    for line in lines {
        writeln!(out, "{:padding$}{line}", "")?;
        padding = INDENT;
    }
    Ok(())
}

fn wrapped(sentence: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut() {
            Some(line) if INDENT + line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
