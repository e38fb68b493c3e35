//! Names what an input really is, where a parse error alone would not help and a repair would be a guess.

use memchr::memmem;

use super::{line_around, lines};
use crate::ir::{Diagnostic, Span};
use crate::text::parse::{Line, classify};

const FROM_C: &str = "make IR with `clang -S -emit-llvm -O1 -fno-discard-value-names FILE.c -o FILE.ll`";
const FROM_RUST: &str = "make IR with `rustc --emit=llvm-ir -O --crate-type=lib FILE.rs`";
const FROM_SOURCE: &str =
    "compile the source to IR instead: `clang -S -emit-llvm FILE.c` or `rustc --emit=llvm-ir FILE.rs`";

struct Kind {
    name: &'static str,
    help: &'static str,
    marks: &'static [&'static [u8]],
}

/// Known by the file's first bytes.
const BINARIES: [Kind; 1] = [Kind {
    name: "a compressed file",
    help: "unpack it first",
    marks: &[b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9"],
}];

const DIFF: Kind = Kind {
    name: "a diff",
    help: "paste one side of it whole, without the `+` and `-` in front",
    marks: &[b"diff --git ", b"@@ -", b"+define ", b"-define ", b"+  %", b"-  %"],
};

/// Known by how a line starts, after its indentation. Earlier rows win.
const LANGUAGES: [Kind; 5] = [
    Kind {
        name: "MLIR",
        help: "lower it to the LLVM dialect, then make IR with `mlir-translate --mlir-to-llvmir FILE.mlir`",
        marks: &[
            b"func.func ",
            b"llvm.func ",
            b"module {",
            b"module attributes",
            b"\"builtin.module\"",
            b"\"func.func\"",
        ],
    },
    Kind {
        name: "machine IR from a back end",
        help: "choose a dump from before instruction selection, or use `clang -S -emit-llvm FILE.c`",
        marks: &[b"# Machine code for function", b"bb.0"],
    },
    Kind {
        name: "assembly",
        help: FROM_SOURCE,
        marks: &[
            b".text",
            b".globl",
            b".section",
            b".file",
            b".cfi_",
            b".p2align",
            b"mov",
            b"push ",
            b"pushq",
            b"lea ",
            b"stp ",
            b"ldr ",
        ],
    },
    Kind {
        name: "Rust",
        help: FROM_RUST,
        marks: &[b"fn ", b"pub ", b"use ", b"impl ", b"impl<", b"let ", b"#[", b"#!["],
    },
    Kind {
        name: "C or C++",
        help: FROM_C,
        marks: &[
            b"#include",
            b"#define",
            b"int ",
            b"void ",
            b"static ",
            b"unsigned ",
            b"long ",
            b"char ",
            b"bool ",
            b"float ",
            b"double ",
            b"struct ",
            b"typedef ",
            b"template",
            b"namespace ",
            b"auto ",
            b"return ",
        ],
    },
];

/// How many lines are searched for a language's marks.
const LINES_SEARCHED: usize = 2000;

impl Kind {
    fn marks(&self, text: &[u8]) -> bool {
        self.marks.iter().any(|mark| text.starts_with(mark))
    }

    fn error(&self, span: Span) -> Diagnostic {
        Diagnostic::error(span, format!("this is {}, not LLVM IR", self.name)).with_help(self.help)
    }
}

/// The error for a file that is no text at all.
pub(in crate::text) fn not_text(bytes: &[u8]) -> Option<Diagnostic> {
    BINARIES.iter().find(|kind| kind.marks(bytes)).map(|kind| kind.error(Span::NONE))
}

/// Replaces the errors with their common cause, or adds a hint to the first. Its place stays.
pub(in crate::text) fn explain(text: &[u8], errors: &mut Vec<Diagnostic>) {
    let Some(first) = errors.first_mut() else { return };
    if let Some(cause) =
        other_language(text).map(|kind| kind.error(first.span)).or_else(|| loose_instructions(text, first.span))
    {
        *errors = vec![cause];
    } else if first.help.is_none() {
        first.help = demangled(text, first.span);
    }
}

fn other_language(text: &[u8]) -> Option<&'static Kind> {
    let head = || lines(text).map(|(_, line)| line).filter(|line| !line.trim_ascii().is_empty()).take(LINES_SEARCHED);
    if head().any(|line| DIFF.marks(line)) {
        return Some(&DIFF);
    }
    if head().any(|line| classify(line) == Line::Entity) {
        return None;
    }
    LANGUAGES.iter().find(|kind| head().any(|line| kind.marks(line.trim_ascii_start())))
}

fn loose_instructions(text: &[u8], span: Span) -> Option<Diagnostic> {
    let line = line_around(text, span.start as usize);
    let in_function = memmem::find(&text[..line.end], b"define").is_some();
    (!in_function && classify(&text[line]) == Line::Statement).then(|| {
        Diagnostic::error(span, "these instructions have no function around them").with_help(
            "put them in `define void @f(…) { … }`, with a parameter for each value that they use but do not define",
        )
    })
}

/// Compiler Explorer writes `@square(int)(i32 %x)` and `@ns::f(…)`.
fn demangled(text: &[u8], span: Span) -> Option<String> {
    let line = &text[line_around(text, span.start as usize)];
    let name = &line[memchr::memchr(b'@', line).filter(|&at| line.get(at + 1) != Some(&b'"'))?..];
    [&b")("[..], b"::"].iter().any(|mark| memmem::find(name, mark).is_some()).then(|| {
        "the names look demangled; in Compiler Explorer, turn off \"Demangle identifiers\" and copy again".to_owned()
    })
}
