//! From a source file to the command that runs it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::program::{self, Ending};
use super::shown::as_text;
use crate::shared::exit::Failure;
use crate::shared::signals;

const COMPILE_TIMEOUT: Duration = Duration::from_secs(120);
/// As at Baekjoon, where programs use the two names to leave out their `freopen`.
const C_FLAGS: [&str; 3] = ["-O2", "-DONLINE_JUDGE", "-DBOJ"];
/// From version 14, gcc needs `-fpermissive` for what older ones took, such as an undeclared function.
const C_ONLY_FLAGS: [&str; 3] = ["-std=gnu11", "-fpermissive", "-lm"];
/// Each has words that the others' programs use as names, such as `size`, so all are tried.
const CPP_STANDARDS: [&str; 3] = ["-std=gnu++17", "-std=gnu++20", "-std=gnu++14"];
const JAVA_FLAGS: [&str; 5] =
    ["-Xss512m", "-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=1", "-DBOJ=1", "-cp"];
/// On Windows, `python3` is often a stub that opens the store.
const PYTHONS: &[&str] = if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] };

#[derive(Clone, Copy)]
enum Language {
    /// With the names of its interpreter.
    Interpreted(&'static [&'static str]),
    /// A script whose `#!` line ends in CRLF, which the system would take as part of a name.
    WindowsScript,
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
        let Some(language) = language_of(source) else {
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
            Language::WindowsScript => with_plain_line_ends(&text, &new_folder()?)?,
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
    // An executable script names its own interpreter.
    if let Some(text) = which::which(source).ok().and_then(|path| fs::read(path).ok())
        && cfg!(unix)
        && text.starts_with(b"#!")
    {
        let has_crlf = text.split(|&byte| byte == b'\n').next()?.ends_with(b"\r");
        return (has_crlf && source.is_file()).then_some(Language::WindowsScript);
    }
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

/// The words of the `#!` line, and a copy of the script that shells can read too.
fn with_plain_line_ends(text: &[u8], folder: &Path) -> Result<Vec<OsString>, Failure> {
    let (copy, mut text) = (folder.join("script"), text.to_vec());
    text.retain(|&byte| byte != b'\r');
    fs::write(&copy, &text).map_err(|error| Failure::in_file(folder, error))?;
    let line = String::from_utf8_lossy(&text).lines().next().unwrap_or_default()[2..].to_owned();
    Ok(line.split_whitespace().map(OsString::from).chain([copy.into()]).collect())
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
        Language::C => with(&["gcc", "clang", "cc"], &[&C_FLAGS[..], &C_ONLY_FLAGS].concat()),
        Language::Cpp => as_cpp(CPP_STANDARDS[0]).or_else(|usual| {
            CPP_STANDARDS[1..].iter().find_map(|other| as_cpp(other).ok()).ok_or(usual)
        }),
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
    let class = classes.iter().min_by_key(|&class| {
        let name = class.rsplit('.').next();
        (name != Some("Main"), name.map(OsStr::new) != file.file_stem(), class)
    });
    let class = class.ok_or_else(|| Failure::in_file(source, "no class has a main method"))?;
    let (java, flags) = (tool(&["java"], source)?.into(), JAVA_FLAGS.map(OsString::from));
    Ok([&[java][..], &flags, &[folder.into(), class.into()]].concat())
}

/// The least indented public class. If that is a nested one, any name will do for the file.
fn public_class(text: &str) -> Option<&str> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let classes = code.filter_map(|line| {
        let (_, rest) =
            line.split_once("public class ").or(line.split_once("public final class "))?;
        Some((line.len() - line.trim_start().len(), rest.trim_start()))
    });
    let (_, rest) = classes.min_by_key(|&(indent, _)| indent)?;
    rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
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
    let run = program::in_a_pipe("")
        .and_then(|nothing| program::run(command, nothing, COMPILE_TIMEOUT, &signals::is_cancelled))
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
        assert_eq!(public_class("import a.*; public final class B {}"), Some("B"));
        assert_eq!(public_class("class Main {}"), None);
    }
}
