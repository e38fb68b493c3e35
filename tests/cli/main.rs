//! What all commands share: input, output, diagnostics and exit status.

#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
mod output;
mod source;

use irscope::view::{Link, View};
use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

const MODULE: &str = include_str!("../view/module.ll");

fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let support::Output { status, stdout, stderr } = support::irscope(arguments, input);
    (status.unwrap(), String::from_utf8(stdout).unwrap(), stderr)
}

#[test]
fn the_status_tells_a_result_from_bad_input_and_a_wrong_call() {
    assert_eq!(run(&["fmt", "-"], MODULE).0, 0);
    for bad_input in [&["fmt", "-"][..], &["fmt", "no-such-file.ll"]] {
        assert_eq!(run(bad_input, "define oops").0, 1);
    }
    for wrong in [&["fmt"][..], &["trace", "gvn", "-"], &["opt", "-passes=gvn", "-"], &["link", "--step", "x", "-"]] {
        assert_eq!(run(wrong, MODULE).0, 2, "{wrong:?}");
    }
}

#[test]
fn an_error_gives_its_place_and_its_line() {
    let (_, out, err) = run(&["fmt", "-"], &MODULE.replace("add nuw", "ad nuw"));
    assert_eq!(out, "");
    assert!(err.starts_with("<stdin>:13:11: error: "), "{err}");
    assert!(err.contains("13 |   %next = ad nuw") && err.contains("^^"), "{err}");
}

#[test]
fn escape_codes_in_the_input_never_reach_the_terminal() {
    let name = "\"\x1b[2J\u{9b}\x07\"";
    let valid =
        format!("define i1 @{name}(i1 %{name}) {{\n  %c = call i1 asm {name}, \"=r\"()\n  ret i1 %c ; \x1b]0;\n}}");
    let broken = format!("@x = global i32 {name} ; \x1b[31m");
    let traces = View::ALL.iter().map(|view| vec!["trace", view.name(), "-"]);
    for arguments in traces.chain([vec!["fmt", "-"], vec!["ids", "-"], vec!["lattice", "sccp", "-"]]) {
        for (input, status) in [(&valid, 0), (&broken, 1)] {
            let (actual, out, err) = run(&arguments, input);
            assert_eq!(actual, status, "{err}");
            assert!(!(out + &err).contains(['\x1b', '\u{9b}', '\x07']), "{arguments:?}");
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_irscope"));
    command.args(["fmt", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(MODULE.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn the_output_file_is_replaced_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.ll");
    fs::write(&path, "precious").unwrap();
    let arguments = ["fmt", "-", "-o", path.to_str().unwrap()];
    assert_eq!(run(&arguments, "define oops").0, 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    assert_eq!(run(&arguments, MODULE), (0, String::new(), String::new()));
    assert_eq!(fs::read_to_string(&path).unwrap(), run(&["fmt", "-"], MODULE).1);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn trace_prints_one_step_per_line_or_json() {
    let arguments = ["trace", "bool-to-int", "--function", "_ZN4demo5checkEbi", "-"];
    let (_, text, _) = run(&arguments, MODULE);
    let expected =
        "5\tstrike @_ZN4demo5checkEbi:%mixed 1\tRound 1 strikes out %mixed: its operand %small is computed by icmp.";
    assert_eq!(text.lines().nth(5), Some(expected));

    let json: Vec<serde_json::Value> =
        serde_json::from_str(&run(&[&arguments[..], &["--json"]].concat(), MODULE).1).unwrap();
    assert_eq!((json.len(), &json[5]["line"]), (text.lines().count(), &31.into()));

    let (status, _, err) = run(&["trace", "sccp", "--function", "missing", "-"], MODULE);
    assert!(status == 1 && err.contains("@missing"), "{err}");
}

#[test]
fn link_holds_the_input_the_view_and_the_step() {
    let (_, url, _) =
        run(&["link", "--base", "https://example.org/p/#old", "--view", "bool-to-int", "--step", "1", "-"], MODULE);
    assert!(url.starts_with("https://example.org/p/#v1."), "{url}");
    let link = Link::from_fragment(&url).unwrap();
    assert_eq!((link.input.as_slice(), link.options.view), (MODULE.as_bytes(), View::BoolToInt));
    assert_eq!(link.bookmark.meaning.unwrap().to_string(), "enter @count 1");
    assert_eq!(run(&["link", "--step", "100000", "-"], MODULE).0, 1);
}

#[test]
fn plain_ipsccp_leaves_small_functions_alone_without_a_warning() {
    let (_, plain, warning) = run(&["opt", "-passes=ipsccp", "-"], MODULE);
    assert_eq!(warning, "");
    assert_eq!(run(&["opt", "-S", "-passes=ipsccp<no-func-spec>", "-"], MODULE), (0, plain, String::new()));
}

#[test]
fn completions_know_the_views() {
    assert!(run(&["completions", "bash"], "").1.contains("bool-to-int"));
}

#[test]
fn a_missing_part_is_flagged_on_the_results_that_it_could_change() {
    let filtered = "define i8 @f(ptr %p) {\n  %x = load i8, ptr %p, !range !0\n  ret i8 %x\n}";
    for arguments in [&["trace", "sccp", "-"][..], &["lattice", "sccp", "-"], &["opt", "-passes=sccp", "-"]] {
        let (status, _, err) = run(arguments, filtered);
        assert!(status == 0 && err.contains("may differ from LLVM"), "{arguments:?}: {err}");
    }
    assert_eq!(run(&["trace", "sccp", "--strict", "-"], filtered).0, 1);
}

#[test]
fn several_dumps_are_listed_and_one_can_be_chosen() {
    let dump =
        |pass, result| format!("; *** IR Dump After {pass} on f ***\ndefine i8 @f() {{\n  ret i8 {result}\n}}\n");
    let dumps = dump("SROAPass", 1) + &dump("GVNPass", 2);
    let (status, _, err) = run(&["fmt", "-"], &dumps);
    assert!(status == 1 && err.contains("--dump 2: After GVNPass on f (line 5)"), "{err}");
    assert!(run(&["fmt", "--dump", "2", "-"], &dumps).1.contains("ret i8 2"));
}

/// Bitcode is disassembled only once a pass has something to say.
#[test]
fn a_warning_of_a_pass_about_bitcode_has_its_place_in_the_disassembly() {
    let text = "define i32 @f() noinline optnone {\n  %slot = alloca i32\n  %sum = add i32 1, 2\n  ret i32 %sum\n}\n";
    let bitcode = support::irscope(&["as", "-", "-o", "-"], text).bytes();
    let disassembly = support::irscope(&["fmt", "-"], &bitcode).text();
    for passes in ["-passes=sccp", "-passes=ipsccp,mem2reg"] {
        let [direct, by_text] =
            [&bitcode, disassembly.as_bytes()].map(|it| support::irscope(&["opt", passes, "-"], it));
        assert!(direct.stderr.contains("<stdin>:5:") && direct.stderr.contains("optnone"), "{}", direct.stderr);
        assert_eq!((direct.stderr, direct.stdout), (by_text.stderr, by_text.stdout));
    }
}
