//! Bitcode inside objects, archives and DXContainers, and several modules in one file.

use std::path::Path;

use fastrand::Rng;
use irscope::view::{Document, Options};

use crate::support::{irscope, llvm};
use crate::{SUM, llvm_as};

const OTHER: &str = "define void @other() { ret void }";

fn object(flags: &[&str]) -> Vec<u8> {
    llvm("clang", &[&["-x", "c", "-c", "-o", "-", "-"], flags].concat(), "int sum(int a) { return a + a; }").bytes()
}

fn embedded(target: &str) -> Vec<u8> {
    object(&["-Xclang", "-fembed-bitcode=all", &format!("--target={target}")])
}

/// Runs a tool in whose arguments `@out` and each `@NAME` of `inputs` stand for files, and gives the output file.
fn joined(tool: &str, args: &[&str], inputs: &[(&str, &[u8])]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(Path::new(name)).to_str().unwrap().to_owned();
    for (name, bytes) in inputs {
        std::fs::write(path(name), bytes).unwrap();
    }
    let args: Vec<String> = args.iter().map(|arg| arg.strip_prefix('@').map_or(arg.to_string(), path)).collect();
    llvm(tool, &args.iter().map(String::as_str).collect::<Vec<_>>(), "").bytes();
    std::fs::read(path("out")).unwrap()
}

fn archive() -> Vec<u8> {
    let inputs =
        [("notes.txt", &b"no bitcode"[..]), ("sum.o", &embedded("x86_64-linux")), ("other.bc", &llvm_as(OTHER))];
    joined("llvm-ar", &["rc", "@out", "@notes.txt", "@sum.o", "@other.bc"], &inputs)
}

fn dxcontainer() -> Vec<u8> {
    let bitcode = llvm_as(SUM);
    let words = |words: &[usize]| words.iter().flat_map(|&word| (word as u32).to_le_bytes()).collect::<Vec<_>>();
    let program =
        [&words(&[0x60, bitcode.len() / 4 + 6])[..], b"DXIL", &words(&[0x100, 16, bitcode.len()]), &bitcode].concat();
    let header = words(&[0, 0, 0, 0, 1, 60 + program.len(), 2, 40, 52]);
    [b"DXBC", &header[..], b"SFI0", &words(&[4, 0]), b"DXIL", &words(&[program.len()]), &program].concat()
}

fn universal() -> Vec<u8> {
    let inputs = [("intel", &embedded("x86_64-apple-macosx")[..]), ("arm", &embedded("arm64-apple-macosx"))];
    joined("llvm-lipo", &["-create", "@intel", "@arm", "-output", "@out"], &inputs)
}

fn containers() -> Vec<(Vec<u8>, &'static str)> {
    vec![
        (embedded("x86_64-linux"), "an ELF object file; this is its section .llvmbc"),
        (embedded("arm64-apple-macosx"), "a Mach-O object file; this is its section __bitcode"),
        (embedded("x86_64-pc-windows-msvc"), "a COFF object file; this is its section .llvmbc"),
        (embedded("wasm32"), "a WebAssembly object file; this is its section .llvmbc"),
        (object(&["-flto", "-ffat-lto-objects", "--target=x86_64-linux"]), "this is its section .llvm.lto"),
        (archive(), "holds 2 modules; this is the first: sum.o, section .llvmbc"),
        (dxcontainer(), "a DXContainer; this is its part DXIL"),
        (universal(), "holds 2 modules; this is the first: x86_64"),
    ]
}

#[test]
fn each_kind_opens_with_a_note() {
    for (file, note) in containers() {
        let output = irscope(&["fmt", "-"], &file);
        assert!(output.stderr.contains(note), "{}", output.stderr);
        assert!(output.text().contains("i32 @sum("));
        assert!(irscope(&["check", "-"], &file).text().contains("LLVM 22 reads th"));
        assert!(irscope(&["trace", "bitcode", "-"], &file).text().contains("INST_BINOP"));
    }
}

#[test]
fn members_are_listed_and_chosen() {
    let inputs = [("a", &llvm_as(SUM)[..]), ("b", &llvm_as(OTHER))];
    let sections =
        [("in", &object(&["--target=x86_64-linux"])[..]), ("both", &[inputs[0].1, &[0; 12], inputs[1].1].concat())];
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("both"), sections[1].1).unwrap();
    let add_section = format!("--add-section=.llvmbc={}", folder.path().join("both").display());
    for (file, second) in [
        (archive(), "2 (other.bc)"),
        (joined("llvm-cat", &["@a", "@b", "-o", "@out"], &inputs), "2 (module 2)"),
        (joined("llvm-cat", &["-b", "@a", "@b", "-o", "@out"], &inputs), "2 (module 2)"),
        (joined("llvm-objcopy", &[&add_section, "@in", "@out"], &sections), "2 (section .llvmbc, file 2)"),
    ] {
        let first = irscope(&["fmt", "-"], &file);
        assert!(first.stderr.contains(second), "{}", first.stderr);
        assert!(!first.text().contains("@other"));
        assert!(irscope(&["fmt", "--member", "2", "-"], &file).text().contains("define void @other"));
        let records = irscope(&["trace", "bitcode", "--member", "2", "-"], &file).text();
        assert!(records.contains("@other") && !records.contains("INST_BINOP"), "{records}");
        assert!(irscope(&["fmt", "--member", "3", "-"], &file).error().contains("there is no member 3"));
        assert!(irscope(&["check", "-"], &file).text().ends_with("LLVM 22 reads these 2 modules.\n"));
    }
}

#[test]
fn a_container_without_bitcode_says_so() {
    let thin = joined("llvm-ar", &["rcT", "@out", "@a"], &[("a", &llvm_as(SUM))]);
    let marker = object(&["-Xclang", "-fembed-bitcode=marker"]);
    for (file, why) in [(object(&[]), "holds no bitcode"), (marker, "only the marker"), (thin, "thin archive")] {
        assert!(irscope(&["fmt", "-"], &file).error().contains(why), "{why}");
    }
}

#[test]
fn a_cut_or_corrupt_container_is_an_error_or_a_module() {
    let mut rng = Rng::with_seed(1);
    for (file, _) in containers() {
        for length in [8, 40, file.len() / 3] {
            let error = irscope(&["fmt", "-"], &file[..length]).error();
            assert!(error.contains("cannot be read") || error.contains("holds no bitcode"), "{error}");
        }
        for _ in 0..100 {
            // The tables are at the ends.
            let (mut file, distance) = (file.clone(), rng.usize(4..400));
            let place = if rng.bool() { distance } else { file.len() - distance };
            file[place] = rng.u8(..);
            let is_module = Document::load(file.clone(), &Options::default()).is_ok();
            let check = Document::check_bitcode(&file, &Options::default());
            assert!(is_module || !check.ok || !check.invalid.is_empty(), "{check}");
        }
    }
}

#[test]
fn a_summary_is_decoded_and_not_dropped_without_a_word() {
    let text = "int g; __attribute__((noinline)) int get(void) { return g; } int main(void) { return get(); }";
    let module = llvm("clang", &["-x", "c", "-c", "-O1", "-flto=thin", "-o", "-", "-"], text).bytes();
    let records = irscope(&["trace", "bitcode", "-"], &module).text();
    for part in [
        "function flags: readOnly, noRecurse, noInline",
        "read-only reference: value 0 = @g",
        "callee: value 1 = @get; hotness: unknown",
    ] {
        assert!(records.contains(part), "no `{part}` in\n{records}");
    }
    for command in [&["fmt", "-"][..], &["opt", "-passes=sccp", "-"], &["as", "-", "-o", "-"]] {
        assert!(irscope(command, &module).stderr.contains("ThinLTO summary is dropped"), "{command:?}");
    }
    assert!(
        irscope(&["fmt", "-"], llvm("llvm-dis", &[], &module).bytes()).stderr.contains("ThinLTO summary is dropped")
    );
    assert_eq!(irscope(&["ids", "-"], &module).stderr, "");

    let index = joined("llvm-lto", &["-thinlto-action=thinlink", "@a.bc", "-o", "@out"], &[("a.bc", &module)]);
    let output = irscope(&["trace", "bitcode", "-"], &index);
    assert!(output.stderr.contains("this is a ThinLTO index"), "{}", output.stderr);
    let records = output.text();
    let summary = records.lines().find(|line| line.contains("COMBINED_PROFILE")).expect(&records);
    assert!(
        summary.contains("= GUID ") && summary.contains("a.bc\"") && summary.contains("flags: external"),
        "{summary}"
    );
}
