//! Names what an input really is, where a parse error alone would not help and a repair would be a guess.

use memchr::memmem;

use super::{from_utf16, line_around, lines};
use crate::ir::{Diagnostic, Fix, Span};
use crate::text::lex::Lexer;
use crate::text::parse::{Line, classify};

const FROM_C: &str = "make IR with `clang -S -emit-llvm -O1 -fno-discard-value-names FILE.c -o FILE.ll`";
const FROM_RUST: &str = "make IR with `rustc --emit=llvm-ir -O --crate-type=lib FILE.rs`";
const FROM_SOURCE: &str =
    "compile the source to IR instead: `clang -S -emit-llvm FILE.c` or `rustc --emit=llvm-ir FILE.rs`";

pub(super) struct Kind {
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

/// Known by how a line starts, even among lines of IR.
const AROUND_IR: [Kind; 3] = [
    Kind {
        name: "a diff",
        help: "paste one side of it whole, without the `+` and `-` in front",
        marks: &[b"diff --git ", b"@@ -", b"+define ", b"-define ", b"+  %", b"-  %"],
    },
    Kind {
        name: "machine IR from a back end",
        help: "choose a dump from before instruction selection, or use `clang -S -emit-llvm FILE.c`",
        marks: &[
            b"# Machine code for",
            b"# End machine code",
            b"Function Live Ins:",
            b"tracksRegLiveness:",
            b"bb.0 (%",
        ],
    },
    Kind {
        name: "the dump of one loop without its function",
        help: "print the dump again with `-print-module-scope`, which clang takes after `-mllvm`",
        marks: &[b"; Preheader:", b"; Loop:"],
    },
];

const PERMALINK: Kind =
    Kind { name: "a permalink", help: "open it in a browser, or paste it into the page's editor", marks: &[] };

/// Known by how a line starts, after its indentation. Earlier rows win.
const LANGUAGES: [Kind; 4] = [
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
        name: C_OR_CPP,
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

/// The page can compile these.
const C_OR_CPP: &str = "C or C++";

/// How many lines are searched for a language's marks.
const LINES_SEARCHED: usize = 2000;

impl Kind {
    fn marks(&self, text: &[u8]) -> bool {
        self.marks.iter().any(|mark| text.starts_with(mark))
    }

    fn error(&self, span: Span) -> Diagnostic {
        let error = Diagnostic::error(span, format!("this is {}, not LLVM IR", self.name)).with_help(self.help);
        if self.name == C_OR_CPP { error.with_fix(Fix::Compile) } else { error }
    }
}

/// The error for a file that is no text at all.
pub(in crate::text) fn not_text(bytes: &[u8]) -> Option<Diagnostic> {
    BINARIES.iter().find(|kind| kind.marks(bytes)).map(|kind| kind.error(Span::NONE)).or_else(|| spoilt_bitcode(bytes))
}

/// A program that takes bitcode for text keeps its ASCII bytes, and turns the others into characters for good.
fn spoilt_bitcode(bytes: &[u8]) -> Option<Diagnostic> {
    let head = &bytes[..bytes.len().min(16)];
    let utf16 = from_utf16(head);
    let head = String::from_utf8_lossy(utf16.as_deref().unwrap_or(head));
    let magic: Vec<char> = head.trim_start_matches('\u{feff}').chars().take(4).collect();
    let (['B', 'C', odd, ..] | [odd, _, '\x17', '\x0b']) = magic[..] else { return None };
    let saved_as = if utf16.is_some() { "UTF-16" } else { "text" };
    (!odd.is_ascii()).then(|| {
        Diagnostic::error(
            Span::NONE,
            format!("this is bitcode that was saved as {saved_as}, which has changed its bytes"),
        )
        .with_help("write the file again with `-o FILE.bc`, not with PowerShell's `>` or through an editor")
    })
}

/// What to say of a text that has IR only in its comments. LLVM reads it as an empty module.
pub(in crate::text) fn only_comments(text: &[u8]) -> Option<Diagnostic> {
    if Lexer::new(text).next().is_some() {
        return None;
    }
    let define = memmem::find(text, b"define ").or_else(|| memmem::find(text, b"declare "))?;
    let span = Span::new(define, define + "define".len());
    let is_one_line = lines(text).filter(|(_, line)| !line.trim_ascii().is_empty()).count() == 1;
    let holds_module = text[define..].contains(&b'}') || memmem::find(text, b"ModuleID").is_some();
    Some(if is_one_line && holds_module {
        Diagnostic::error(span, "the text has lost its line breaks, so all of it is one comment")
            .with_help("copy it again with its lines, as from a raw view; a `;` reaches to the end of its line")
    } else {
        Diagnostic::warning(span, "every line is a comment, so the module is empty")
            .with_help("take the `;` off the lines that are IR")
    })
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

pub(super) fn other_language(text: &[u8]) -> Option<&'static Kind> {
    let head = || lines(text).map(|(_, line)| line).filter(|line| !line.trim_ascii().is_empty()).take(LINES_SEARCHED);
    if let Some(kind) = AROUND_IR.iter().find(|kind| head().any(|line| kind.marks(line))) {
        return Some(kind);
    }
    if head().any(|line| classify(line) == Line::Entity) {
        return None;
    }
    if head().any(|line| memmem::find(line, b"#v1.").is_some() || line.starts_with(b"v1.e")) {
        return Some(&PERMALINK);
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
