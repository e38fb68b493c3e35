//! What is written for people to read: diagnostics, and text that quotes the input.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use irscope::view::{Diagnostic, Place, Severity};
use std::{
    borrow::Cow,
    fmt,
    io::{self, IsTerminal, Write},
};

/// Replaces the control characters with which an input could command a terminal.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_command = |char: char| char.is_control() && !matches!(char, '\n' | '\t');
    if text.contains(is_command) { text.replace(is_command, "\u{fffd}").into() } else { text.into() }
}

/// Formats into a stream, and makes what passes harmless.
pub fn write_harmless(out: &mut dyn Write, value: &dyn fmt::Display) -> io::Result<()> {
    struct Harmless<'a>(&'a dyn fmt::Display);
    struct Filter<'a, 'f>(&'a mut fmt::Formatter<'f>);

    impl fmt::Display for Harmless<'_> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            fmt::write(&mut Filter(f), format_args!("{}", self.0))
        }
    }

    impl fmt::Write for Filter<'_, '_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.write_str(&harmless(text))
        }
    }

    write!(out, "{}", Harmless(value))
}

/// Writes a message to standard error. If that is closed, there is nobody to tell.
pub fn say(message: fmt::Arguments) {
    let _ = writeln!(io::stderr(), "{}", harmless(&message.to_string()));
}

/// Writes `FILE:LINE:COLUMN: error: MESSAGE`, which editors can follow, and under it the line in question.
pub fn show(file: &str, diagnostic: &Diagnostic) {
    say(format_args!("{file}:{}{diagnostic}", if diagnostic.place.is_some() { "" } else { " " }));
    if let Some(place) = &diagnostic.place {
        show_excerpt(place, diagnostic.severity);
    }
    if let Some(help) = &diagnostic.help {
        say(format_args!("  help: {help}"));
    }
}

fn show_excerpt(place: &Place, severity: Severity) {
    let (start, end) = (place.highlight.start, place.highlight.end);
    let [before, meant, after] =
        [0..start, start..end, end..place.excerpt.len()].map(|part| harmless(&place.excerpt[part]));
    let highlight = AnnotationKind::Primary.span(before.len()..before.len() + meant.len());
    let snippet =
        Snippet::source([before, meant, after].concat()).line_start(place.line as usize).annotation(highlight);
    let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    let _ = writeln!(io::stderr(), "{}", renderer.render(&[Group::with_level(level).element(snippet)]));
}
