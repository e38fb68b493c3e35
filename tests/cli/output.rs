//! `-o` loses nothing.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output, Stdio};

const MODULE: &str = "declare void @f()\n";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), MODULE).unwrap();
    folder
}

fn irscope(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irscope"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

#[track_caller]
fn assert_refused(output: Output, words: &str) {
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && stderr.contains(words), "{stderr}");
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_log_that_the_shell_appends_to_keeps_its_lines() {
    let folder = folder();
    for name in ["/dev/stdout", "/dev/stderr", "/dev/fd/2"] {
        fs::write(folder.path().join("log"), "earlier\n").unwrap();
        let log = || File::options().append(true).open(folder.path().join("log")).unwrap();
        let mut command = irscope(folder.path(), &format!("fmt in.ll -o {name}"));
        assert!(command.stdout(log()).stderr(log()).status().unwrap().success());
        let log = read(folder.path(), "log");
        assert!(log.starts_with("earlier\n") && log.contains(MODULE), "{name}: {log}");
    }
}

#[test]
fn a_read_only_file_is_refused() {
    let folder = folder();
    fs::write(folder.path().join("out"), "precious").unwrap();
    fs::set_permissions(folder.path().join("out"), fs::Permissions::from_mode(0o444)).unwrap();
    assert_refused(irscope(folder.path(), "fmt in.ll -o out").output().unwrap(), "read-only");
    assert_eq!(read(folder.path(), "out"), "precious");
}

#[test]
fn links_stay_links() {
    let folder = folder();
    let path = |name: &str| folder.path().join(name);
    symlink("new", path("soft")).unwrap();
    fs::write(path("old"), "").unwrap();
    fs::hard_link(path("old"), path("hard")).unwrap();
    for (link, file) in [("soft", "new"), ("hard", "old")] {
        assert!(irscope(folder.path(), &format!("fmt in.ll -o {link}")).status().unwrap().success());
        assert!(read(folder.path(), file).contains(MODULE));
    }
    assert!(path("soft").is_symlink());
}

#[test]
fn only_the_whole_module_may_replace_the_input() {
    let folder = folder();
    symlink("in.ll", folder.path().join("alias")).unwrap();
    for arguments in ["ids in.ll -o in.ll", "link in.ll -o ./alias", "lattice sccp - -o in.ll"] {
        let stdin = Stdio::from(File::open(folder.path().join("in.ll")).unwrap());
        assert_refused(irscope(folder.path(), arguments).stdin(stdin).output().unwrap(), "names the input");
        assert_eq!(read(folder.path(), "in.ll"), MODULE);
    }
    assert!(irscope(folder.path(), "fmt in.ll -o in.ll").status().unwrap().success());
    assert!(read(folder.path(), "in.ll").starts_with("; ModuleID"));

    fs::write(folder.path().join("log"), format!("; *** IR Dump After A ***\n{MODULE}").repeat(2)).unwrap();
    assert_refused(irscope(folder.path(), "fmt log --dump 1 -o log").output().unwrap(), "names the input");
}

#[test]
fn a_file_past_the_limit_is_refused_by_its_length() {
    let folder = folder();
    File::create(folder.path().join("huge.ll")).unwrap().set_len(3 << 30).unwrap();
    assert_refused(irscope(folder.path(), "fmt huge.ll").output().unwrap(), "unsupported: the input has 3072 MB");
}
