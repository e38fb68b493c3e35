//! `irscope capture`: runs the user's compiler, and keeps the module as IPSCCP meets it and as the pipeline leaves it.
//!
//! LLVM writes each dump to a file of its own, so the compiler's messages stay its own. Cargo has no flag that reaches
//! only the workspace's crates, so there irscope stands in as the wrapper of `rustc` for those.

use crate::{Failed, Outcome, io::write_to, terminal};
use std::{
    env,
    ffi::{OsStr, OsString},
    fs,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
};

/// Set for Cargo, and so for the wrapper that it starts.
const WRAPPING: &str = "IRSCOPE_WRAPS_RUSTC";

/// Starts the line on which the wrapper names its dumps. Cargo repeats a crate's messages when it does not build it
/// again, so this also finds the dumps of a crate that has not changed.
const MARKER: &str = "irscope-dumps: ";

/// The last pass of the optimizer that can change a function, without LTO and before it: as flags, and as classes.
const LAST_PASSES: (&str, [&str; 2]) = ("constmerge,name-anon-globals", ["ConstantMergePass", "NameAnonGlobalPass"]);

#[derive(clap::Args)]
pub struct Args {
    /// Write the dumps to PATH, which is replaced only on success
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Your own command of clang, clang++, rustc or cargo, with optimization on
    #[arg(value_name = "COMMAND", last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(Args { output, command }: Args) -> Outcome {
    let (program, arguments) = (&command[0], &command[1..]);
    let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
    let scratch =
        tempfile::tempdir().map_err(|error| fail(format_args!("cannot make a folder for the dumps: {error}")))?;
    let mut folders = vec![scratch.path().to_owned()];
    let status = match &*name {
        "cargo" => cargo(program, arguments, &mut folders),
        "rustc" => with_flags(program, arguments, rustc_flags(arguments, scratch.path())).status(),
        _ if name.contains("clang") => with_flags(program, arguments, clang_flags(scratch.path())).status(),
        _ => {
            return Err(fail(format_args!(
                "capture runs clang, clang++, rustc or cargo, and `{name}` is none of them"
            )));
        }
    };
    let status = status.map_err(|error| fail(format_args!("cannot run {}: {error}", program.display())))?;
    if !status.success() {
        return Err(fail(format_args!("{name} failed ({status}), so nothing was captured")));
    }
    let modules = modules(&folders).map_err(|error| fail(format_args!("cannot read the dumps: {error}")))?;
    if modules.is_empty() {
        let advice = "IPSCCP runs only when code is optimized, as with `-O2` or `--release`";
        return Err(fail(format_args!("{name} did not run IPSCCP: {advice}")));
    }
    if modules.len() > 1 {
        let starts = modules.iter().scan(1, |next, dumps| Some(std::mem::replace(next, *next + dumps.len())));
        let choices: Vec<String> = starts.map(|number| number.to_string()).collect();
        let count = modules.len();
        terminal::say(format_args!(
            "note: {count} modules were compiled; `--dump` chooses one: {}",
            choices.join(", ")
        ));
    }
    write_to(&output, |out| {
        modules.iter().flatten().try_for_each(|dump| io::copy(&mut fs::File::open(dump)?, out).map(drop))
    })
}

fn fail(message: std::fmt::Arguments) -> Failed {
    terminal::say(format_args!("error: {message}"));
    Failed
}

/// The flags go last, where they win, but before a `--`.
fn with_flags(program: &OsStr, arguments: &[OsString], flags: Vec<OsString>) -> Command {
    let end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
    let mut command = Command::new(program);
    command.args(&arguments[..end]).args(flags).args(&arguments[end..]);
    command
}

/// With `-print-module-scope`, the dumps of a user's own `-print-after-all` have their debug info too.
fn llvm_flags(folder: &Path) -> [OsString; 4] {
    let mut directory = OsString::from("-ir-dump-directory=");
    directory.push(folder);
    [
        "-print-before=ipsccp".into(),
        format!("-print-after={}", LAST_PASSES.0).into(),
        "-print-module-scope".into(),
        directory,
    ]
}

fn clang_flags(folder: &Path) -> Vec<OsString> {
    let for_llvm = llvm_flags(folder).into_iter().flat_map(|flag| ["-mllvm".into(), flag]);
    ["-g", "-fno-discard-value-names"].map(OsString::from).into_iter().chain(for_llvm).collect()
}

/// One codegen unit makes one module of a crate.
fn rustc_flags(arguments: &[OsString], folder: &Path) -> Vec<OsString> {
    let mut flags = vec![OsString::from("-Ccodegen-units=1")];
    if !arguments.iter().any(|argument| argument == "-g") {
        flags.push("-Cdebuginfo=2".into());
    }
    for flag in llvm_flags(folder) {
        flags.push_mut("-Cllvm-args=".into()).push(flag);
    }
    flags
}

/// Adds the folders that the wrapper names, and passes on all else that Cargo says.
fn cargo(program: &OsStr, arguments: &[OsString], folders: &mut Vec<PathBuf>) -> io::Result<ExitStatus> {
    // A JSON string is a TOML string too.
    let wrapper = serde_json::to_string(&env::current_exe()?)?;
    let flags = vec!["--config".into(), format!("build.rustc-workspace-wrapper={wrapper}").into()];
    let mut child = with_flags(program, arguments, flags).env(WRAPPING, "1").stderr(Stdio::piped()).spawn()?;
    for line in child.stderr.take().into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n')) {
        let line = line?;
        match String::from_utf8_lossy(&line).strip_prefix(MARKER) {
            Some(folder) => folders.push(folder.trim_end().into()),
            None => io::stderr().write_all(&[&line[..], b"\n"].concat())?,
        }
    }
    child.wait()
}

/// Runs `rustc` for Cargo, if that is what irscope was started for.
pub fn wrap_rustc() -> Option<Outcome> {
    env::var_os(WRAPPING)?;
    let mut words = env::args_os().skip(1);
    let rustc = words.next().filter(|program| Path::new(program).file_stem().is_some_and(|name| name == "rustc"))?;
    let arguments: Vec<OsString> = words.collect();
    let value = |flag: &str| arguments.iter().skip_while(|argument| *argument != flag).nth(1);
    let unique = arguments.iter().find_map(|argument| argument.to_str()?.strip_prefix("metadata="));
    let folder = value("--out-dir").zip(unique).map(|(out, unique)| Path::new(out).join(format!("irscope-{unique}")));
    let run = || {
        let Some(folder) = folder else { return Command::new(&rustc).args(&arguments).status() };
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        terminal::say(format_args!("{MARKER}{}", folder.display()));
        with_flags(&rustc, &arguments, rustc_flags(&arguments, &folder)).status()
    };
    Some(match run() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(Failed),
        Err(error) => Err(fail(format_args!("cannot run {}: {error}", rustc.display()))),
    })
}

/// They sort into the order in which they were made.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DumpFile {
    /// The index of its folder, and the hash of its module's name.
    module: (usize, String),
    number: u64,
    is_after: bool,
    path: PathBuf,
}

/// The dumps of each module that IPSCCP has met, from that moment on. The largest module comes first.
fn modules(folders: &[PathBuf]) -> io::Result<Vec<Vec<PathBuf>>> {
    let mut all = Vec::new();
    for (index, folder) in folders.iter().enumerate().filter(|(_, folder)| folder.exists()) {
        for entry in fs::read_dir(folder)? {
            // Like `33-HASH-module-IPSCCPPass-before.ll`: the pass's number, and a hash of the module's name.
            let name = entry?.file_name().to_string_lossy().into_owned();
            let mut parts = name.split('-');
            if let (Some(Ok(number)), Some(module)) = (parts.next().map(str::parse::<u64>), parts.next()) {
                all.push(DumpFile {
                    module: (index, module.to_owned()),
                    number,
                    is_after: name.ends_with("after.ll"),
                    path: folder.join(&name),
                });
            }
        }
    }
    all.sort();
    let is_of = |dump: &Path, pass: &str| dump.file_name().is_some_and(|name| name.to_string_lossy().contains(pass));
    let is_end = |dump: &PathBuf| LAST_PASSES.1.iter().any(|pass| is_of(dump, pass));
    let mut modules: Vec<Vec<PathBuf>> = Vec::new();
    for dumps in all.chunk_by(|a, b| a.module == b.module) {
        let from_ipsccp =
            dumps.iter().map(|dump| dump.path.clone()).skip_while(|dump| !is_of(dump, "IPSCCPPass-before"));
        let mut dumps: Vec<PathBuf> = from_ipsccp.collect();
        // Unless the user has asked for more, only the last of the last is of any use.
        if dumps.len() > 2 && dumps[1..].iter().all(is_end) {
            dumps.drain(1..dumps.len() - 1);
        }
        modules.extend((!dumps.is_empty()).then_some(dumps));
    }
    modules.sort_by_key(|dumps| std::cmp::Reverse(fs::metadata(&dumps[0]).map_or(0, |file| file.len())));
    Ok(modules)
}
