//! Runs the CLI and LLVM 22's tools for the integration tests.

// Each test binary uses its own part of this.
#![allow(dead_code)]

pub mod claims;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// What a finished program left behind.
pub struct Output {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Output {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn text(self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    /// The standard error of a run that must have refused its input.
    #[track_caller]
    pub fn error(self) -> String {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        self.stderr
    }
}

/// Runs `irscope ARGS` with `input` on standard input; pass `-` as the file.
pub fn irscope(args: &[&str], input: impl AsRef<[u8]>) -> Output {
    run(Command::new(env!("CARGO_BIN_EXE_irscope")).args(args), input.as_ref())
}

/// Runs one of LLVM 22's tools, such as `opt`, with `input` on standard input.
pub fn llvm(tool: &str, args: &[&str], input: impl AsRef<[u8]>) -> Output {
    run(Command::new(llvm_tool(tool)).args(args), input.as_ref())
}

/// A release of LLVM, as the shared library at `library`, on the module in `input`; see `tools/libllvm.py`.
pub fn libllvm(library: &std::ffi::OsStr, args: &[&str], input: impl AsRef<[u8]>) -> Output {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/libllvm.py");
    run(Command::new("python3").arg(script).arg(library).args(args), input.as_ref())
}

/// The tool in the folder `LLVM_BIN`, or else `TOOL-22` on the path.
pub fn llvm_tool(tool: &str) -> PathBuf {
    std::env::var_os("LLVM_BIN").map_or_else(|| format!("{tool}-22").into(), |folder| PathBuf::from(folder).join(tool))
}

pub fn run(command: &mut Command, input: &[u8]) -> Output {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.unwrap_or_else(|error| panic!("cannot run {command:?} ({error}); `./x test` sets it up"));
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program may exit before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Output {
        status: output.status.code(),
        stdout: output.stdout,
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// The module block's records with their abbreviations and block sizes, less file offsets and the order of names.
pub fn records(file: &[u8]) -> String {
    let dump = llvm("llvm-bcanalyzer", &["-dump", "-"], file).text();
    let module = dump.lines().skip_while(|line| !line.starts_with("<MODULE_BLOCK")).skip(1);
    let mut lines: Vec<_> = module.take_while(|line| !line.starts_with("  <VALUE_SYMTAB")).collect();
    lines.retain(|line| !line.contains("<VSTOFFSET"));
    let is_name = |line: &str| line.starts_with("      <ENTRY") || line.starts_with("      <BBENTRY");
    lines.chunk_by_mut(|a, b| is_name(a) && is_name(b)).for_each(<[_]>::sort_unstable);
    assert!(lines.iter().any(|line| line.contains("<TYPE_BLOCK")), "{dump}");
    lines.join("\n")
}

/// IR without the lines that only name its file.
pub fn without_file_name(ir: &str) -> String {
    let names_file = |line: &&str| line.starts_with("; ModuleID") || line.starts_with("source_filename");
    ir.lines().filter(|line| !names_file(line)).flat_map(|line| [line, "\n"]).collect()
}
