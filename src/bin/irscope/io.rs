//! The input and the output of every command.

use crate::{Failed, Outcome, output, terminal};
use irscope::view::{Diagnostic, Document, Error, FuncSpec, Options, Pass, Release, Report};
use serde::Serialize;
use std::{
    borrow::Cow,
    fmt::Display,
    fs::File,
    io::{self, Read, Write},
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

#[derive(Clone, clap::Args)]
pub struct Io {
    /// LLVM IR, as text or bitcode, or an object file or archive that holds bitcode; `-` is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Write the result to PATH, which is replaced only on success
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Do not repair pasted text
    #[arg(long)]
    strict: bool,
    /// Read the Nth of several pass dumps, or the first of a pass [default: the one that IPSCCP meets]
    #[arg(long, value_name = "N|PASS", value_parser = Dump::parse)]
    dump: Option<Dump>,
    /// Read the Nth of several modules in an archive, an object file or a bitcode file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    member: Option<u32>,
    /// The release of LLVM to follow [default: the one that the input names or needs, or else 22]
    #[arg(long, value_name = "RELEASE", value_parser = crate::commands::one_of(Release::ALL, Release::name))]
    llvm: Option<Release>,
}

#[derive(Clone)]
enum Dump {
    Number(u32),
    Pass(String),
}

impl Dump {
    fn parse(word: &str) -> Result<Dump, &'static str> {
        match word.parse() {
            Ok(number @ 1..) => Ok(Dump::Number(number)),
            _ if word.starts_with(char::is_alphabetic) => Ok(Dump::Pass(word.to_owned())),
            _ => Err("expected a number from 1, or the name of a pass"),
        }
    }
}

/// The flags of the commands that print a table.
#[derive(clap::Args)]
pub struct Listing {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Keep to one function
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
}

impl Io {
    /// The options that these flags set, for a command to add its own to.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.strict = self.strict;
        options.dump = if let Some(Dump::Number(number)) = self.dump { Some(number) } else { None };
        options.member = self.member;
        options.llvm = self.llvm;
        options
    }

    pub fn read(&self) -> Outcome<Vec<u8>> {
        // One byte past the limit is enough for the refusal, and an endless stream ends there.
        let most = Document::MAX_INPUT_BYTES as u64 + 1;
        let mut bytes = Vec::new();
        let read = if self.file == Path::new("-") {
            io::stdin().take(most).read_to_end(&mut bytes)
        } else {
            File::open(&self.file).and_then(|file| {
                let len = file.metadata()?.len();
                if len >= most {
                    let (has, limit) = (len.div_ceil(1 << 20), most >> 20);
                    let message = format!("unsupported: the input has {has} MB, and the limit is {limit} MB");
                    return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
                }
                bytes.reserve_exact(len as usize);
                file.take(most).read_to_end(&mut bytes)
            })
        };
        read.map_err(|error| failure(&self.file, "read", &error))?;
        Ok(bytes)
    }

    /// Reads and parses the input, and shows its warnings. It is never dropped: exiting frees it sooner.
    pub fn load(&self, options: &Options) -> Outcome<ManuallyDrop<Document>> {
        self.parse(self.read()?, options)
    }

    /// As [`load`](Self::load), and then runs passes, for a command that only writes the module out.
    pub fn load_to_convert(
        &self,
        options: &Options,
        passes: &[Pass],
        settings: FuncSpec,
    ) -> Outcome<ManuallyDrop<Document>> {
        let input = self.read()?;
        let mut options = options.clone();
        self.find_dump(&input, &mut options)?;
        let mut document = self.accept(Document::load_to_convert(input, &options, passes, settings))?;
        document.set_file_name(&self.file_name());
        Ok(ManuallyDrop::new(document))
    }

    /// The second half of [`load`](Self::load).
    pub fn parse(&self, input: Vec<u8>, options: &Options) -> Outcome<ManuallyDrop<Document>> {
        let mut options = options.clone();
        self.find_dump(&input, &mut options)?;
        let mut document = self.check(Document::load(input, &options))?;
        document.set_file_name(&self.file_name());
        self.show(&document.warnings());
        Ok(ManuallyDrop::new(document))
    }

    /// Sets the number of a dump that was asked for by the name of its pass.
    pub fn find_dump(&self, input: &[u8], options: &mut Options) -> Outcome {
        if let Some(Dump::Pass(pass)) = &self.dump {
            options.dump = Some(self.check(Document::dump_of_pass(input, pass))?);
        }
        Ok(())
    }

    /// The same flags for a second input.
    pub fn with_file(&self, file: PathBuf) -> Io {
        Io { file, ..self.clone() }
    }

    /// Ends the command with an error about the input as a whole.
    pub fn fail(&self, message: &str) -> Outcome {
        terminal::say(format_args!("{}: error: {message}", self.file_name()));
        Err(Failed)
    }

    /// Shows the diagnostics of an error.
    pub fn check<T>(&self, result: Result<T, Error>) -> Outcome<T> {
        result.map_err(|error| {
            self.show(&error.diagnostics);
            Failed
        })
    }

    /// Shows the diagnostics of a result, and gives its value.
    pub fn accept<T>(&self, result: Result<Report<T>, Error>) -> Outcome<T> {
        let report = self.check(result)?;
        self.show(&report.warnings);
        Ok(report.value)
    }

    /// Writes a value for people, or as JSON.
    pub fn print(&self, value: &(impl Display + Serialize), json: bool) -> Outcome {
        self.write(|out| {
            if json {
                serde_json::to_writer(&mut *out, value)?;
                writeln!(out)
            } else {
                terminal::write_harmless(out, value)
            }
        })
    }

    /// The same, for a value whose text leaves things out unless `all` of it is asked for.
    pub fn print_all(&self, value: &(impl Display + Serialize), json: bool, all: bool) -> Outcome {
        if all && !json {
            self.write(|out| terminal::write_harmless(out, &format_args!("{value:#}")))
        } else {
            self.print(value, json)
        }
    }

    /// Writes the result, byte for byte, anywhere but over the input.
    pub fn write(&self, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        if output::is_input(self.output_path(), &self.file) {
            return self.fail("`-o` names the input, which this result does not hold; give another path");
        }
        write_to(self.output_path(), produce)
    }

    /// Writes the whole module, which may take the place of an input that holds nothing else.
    pub fn write_module(&self, document: &Document, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        if document.is_all_of_input() { write_to(self.output_path(), produce) } else { self.write(produce) }
    }

    fn output_path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    fn file_name(&self) -> Cow<'_, str> {
        if self.file == Path::new("-") { "<stdin>".into() } else { self.file.to_string_lossy() }
    }

    pub fn show(&self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| terminal::show(&self.file_name(), diagnostic));
    }
}

/// Writes to a file, or for `-` to standard output.
pub fn write_to(path: &Path, produce: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    match output::write(path, produce) {
        // The reader has all that it wants, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| failure(path, "write", &error)),
    }
}

fn failure(path: &Path, verb: &str, error: &io::Error) -> Failed {
    terminal::say(format_args!("error: cannot {verb} {}: {error}", path.display()));
    Failed
}
