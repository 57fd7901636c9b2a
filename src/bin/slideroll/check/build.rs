//! From a source file to the command that runs it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::program::{self, Ending};
use super::shown::as_text;
use crate::exit::Failure;
use crate::signals;

const COMPILE_TIMEOUT: Duration = Duration::from_secs(120);
/// As at Baekjoon, where programs use the two names to leave out their `freopen`.
const C_FLAGS: [&str; 3] = ["-O2", "-DONLINE_JUDGE", "-DBOJ"];
/// Each has words that the other's programs use as names, so both are tried.
const CPP_STANDARDS: [&str; 2] = ["-std=gnu++17", "-std=gnu++20"];
/// On Windows, `python3` is often a stub that opens the store.
const PYTHONS: &[&str] = if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] };

#[derive(Clone, Copy)]
enum Language {
    /// With the names of its interpreter.
    Interpreted(&'static [&'static str]),
    C,
    Cpp,
    Java,
    Rust,
}

/// A command, with the folder that holds whatever was compiled for it.
pub struct Built {
    pub command: Vec<OsString>,
    _folder: Option<TempDir>,
}

impl Built {
    /// Builds the first word if it is a source file. Any other command stays as it is.
    pub fn from(words: &[OsString]) -> Result<Self, Failure> {
        let source = Path::new(&words[0]);
        let Some(language) = language_of(source).filter(|_| !runs_by_itself(source)) else {
            return Ok(Self { command: words.to_vec(), _folder: None });
        };
        let text = fs::read(source).map_err(|error| Failure::in_file(source, error))?;
        let mut folder = None;
        let mut new_folder = || match tempfile::tempdir() {
            Ok(new) => Ok(folder.insert(new).path().to_owned()),
            Err(error) => {
                Err(Failure::new(format_args!("no temporary folder to build in: {error}")))
            }
        };
        let mut command = match language {
            Language::Interpreted(names) => vec![tool(names, source)?.into(), source.into()],
            Language::Java => build_java(source, &text, &new_folder()?)?,
            Language::C | Language::Cpp | Language::Rust => {
                vec![build_native(language, source, &new_folder()?)?.into()]
            }
        };
        command.extend_from_slice(&words[1..]);
        Ok(Self { command, _folder: folder })
    }
}

fn language_of(source: &Path) -> Option<Language> {
    Some(match &*source.extension()?.to_str()?.to_ascii_lowercase() {
        "c" => Language::C,
        "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
        "java" => Language::Java,
        "js" | "cjs" | "mjs" => Language::Interpreted(&["node", "nodejs"]),
        "py" => Language::Interpreted(PYTHONS),
        "rs" => Language::Rust,
        _ => return None,
    })
}

/// Whether this is an executable script, which names its own interpreter.
fn runs_by_itself(source: &Path) -> bool {
    let is_script = |path| fs::read(path).is_ok_and(|text| text.starts_with(b"#!"));
    cfg!(unix) && which::which(source).is_ok_and(is_script)
}

fn tool(names: &[&str], source: &Path) -> Result<PathBuf, Failure> {
    names.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
        Failure::in_file(source, format_args!("this needs {} on the PATH", names.join(" or ")))
    })
}

fn build_native(language: Language, source: &Path, folder: &Path) -> Result<PathBuf, Failure> {
    let program = folder.join("solution").with_extension(std::env::consts::EXE_EXTENSION);
    let with = |names: &[&str], flags: &[&str]| {
        let mut command = Command::new(tool(names, source)?);
        command.arg(source).arg("-o").arg(&program).args(flags);
        compile(command, source, folder)
    };
    let as_cpp = |standard| with(&["g++", "clang++", "c++"], &[&C_FLAGS[..], &[standard]].concat());
    match language {
        Language::C => with(&["gcc", "clang", "cc"], &[&C_FLAGS[..], &["-lm"]].concat()),
        Language::Cpp => as_cpp(CPP_STANDARDS[0]).or_else(|_| as_cpp(CPP_STANDARDS[1])),
        _ => with(&["rustc"], &["-O", "--edition=2021", "--crate-name=solution"]),
    }?;
    Ok(program)
}

fn build_java(source: &Path, text: &[u8], folder: &Path) -> Result<Vec<OsString>, Failure> {
    let in_folder = |error| Failure::in_file(folder, error);
    // Judges want `public class Main`, which people keep in a file named for the problem.
    let mut file = source.to_owned();
    if let Some(class) = public_class(&String::from_utf8_lossy(text))
        && source.file_stem() != Some(OsStr::new(class))
    {
        file = folder.join(class).with_extension("java");
        fs::write(&file, text).map_err(in_folder)?;
    }
    // Any bytes are Latin-1, which is good enough for comments in a legacy encoding.
    let encoding = if str::from_utf8(text).is_ok() { "UTF-8" } else { "ISO-8859-1" };
    let mut command = Command::new(tool(&["javac"], source)?);
    command.args(["-encoding", encoding, "-d"]).arg(folder).arg(&file);
    compile(command, source, folder)?;

    let mut classes = Vec::new();
    main_classes(folder, "", &mut classes).map_err(in_folder)?;
    let is_the_files =
        |class: &&String| class.rsplit('.').next().map(OsStr::new) == file.file_stem();
    let class = classes.iter().find(is_the_files).or(classes.iter().min());
    let class = class.ok_or_else(|| Failure::in_file(source, "no class has a main method"))?;
    Ok(vec![tool(&["java"], source)?.into(), "-cp".into(), folder.into(), class.into()])
}

/// The first public class that starts a line. A nested one is indented.
fn public_class(text: &str) -> Option<&str> {
    let rest = text.lines().find_map(|line| {
        line.strip_prefix("public class ").or_else(|| line.strip_prefix("public final class "))
    })?;
    rest.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
}

/// Lists the compiled classes that mention the type of `main`, with their packages.
fn main_classes(folder: &Path, package: &str, classes: &mut Vec<String>) -> std::io::Result<()> {
    const MAIN_TYPE: &[u8] = b"([Ljava/lang/String;)V";
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{package}{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() {
            main_classes(&path, &format!("{name}."), classes)?;
        } else if fs::read(&path)?.windows(MAIN_TYPE.len()).any(|bytes| bytes == MAIN_TYPE) {
            classes.push(name);
        }
    }
    Ok(())
}

fn compile(mut command: Command, source: &Path, folder: &Path) -> Result<(), Failure> {
    // A compiler that is interrupted leaves its own temporary files, so they go with ours.
    command.env("TMPDIR", folder);
    let run = program::run(command, "", COMPILE_TIMEOUT, &signals::is_cancelled)
        .map_err(|error| {
            Failure::in_file(source, format_args!("cannot run its compiler: {error}"))
        })?
        .ok_or(Failure::Interrupted)?;
    match run.ending {
        Ending::Exited(status) if status.success() => Ok(()),
        Ending::TimedOut(_) => Err(Failure::in_file(source, "its compiler did not finish")),
        _ => {
            let errors = as_text(&[run.stdout, run.stderr].concat());
            Err(Failure::in_file(source, format_args!("it does not compile:\n{errors}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_the_one_at_the_top_level() {
        let text = "// public class A\nclass B {\n  public class C {}\n}\npublic class Main_2{\n}";
        assert_eq!(public_class(text), Some("Main_2"));
        assert_eq!(public_class("class Main {}"), None);
    }
}
