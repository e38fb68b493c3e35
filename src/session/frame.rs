//! Puts together what the page shows of a run and of a step.

use super::timeline::Timeline;
use crate::document::{Document, Entity};
use crate::ir::{Fix, Global};
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::text;
use crate::render::notices::{offers, refusal};
use crate::sort::SharedSort;

/// The most notices that a view, or an input, may put on the page.
const MAX_NOTICES: usize = 100;

/// The most notes in one answer, which only a module on a single line comes near.
const MAX_ANNOTATIONS: usize = 5000;

/// What loading had to say, with the way out where another profile can read the text.
pub(super) fn load_notices(document: &Document, options: &Options) -> Vec<Notice> {
    // Every compile has two dumps, and the picker says which is read.
    let is_routine =
        |it: &&crate::ir::Diagnostic| document.dumps.len() == 2 && it.message.contains(crate::text::USUAL_DUMP);
    let shown = document.diagnostics.iter().filter(|it| !is_routine(it)).take(MAX_NOTICES);
    let in_page = |mut diagnostic: crate::ir::Diagnostic| {
        // The page has controls in place of flags.
        diagnostic.help.take_if(|help| help.starts_with("`--"));
        refusal(document, &diagnostic, options)
    };
    let mut notices: Vec<_> = shown.cloned().map(in_page).collect();
    if let Some(dialect) = document.other_dialect
        && let Some(error) = notices.iter_mut().find(|notice| notice.severity == Severity::Error)
    {
        error.offers = offers(&Fix::ReadAs(dialect), options);
    }
    notices
}

pub(super) fn dumps(document: &Document) -> Vec<DumpEntry> {
    let line = |offset| document.lines().line_of(offset);
    document
        .dumps
        .iter()
        .map(|dump| DumpEntry { title: dump.title.clone(), line: line(dump.span.start), is_chosen: dump.is_chosen })
        .collect()
}

pub(super) fn describe(timeline: &Timeline, bookmark: &Bookmark, overview: &mut Overview) {
    overview.ready = true;
    overview.llvm = timeline.document.llvm();
    overview.steps = timeline.analysis.steps();
    overview.phases = timeline.phases.clone();
    overview.notes = timeline.notes.iter().map(|&(step, _)| step).collect();
    overview.notes.dedup();
    overview.questions = timeline.questions.clone();
    overview.functions = timeline.document.functions().len() as u32;
    overview.cursor = timeline.restore(bookmark);
    overview.step_found = timeline.exact_step(bookmark).is_some();
    if !overview.stale {
        overview.downloads = super::exports::downloads(timeline);
        let shown = timeline.notices.iter().take(MAX_NOTICES).cloned();
        overview.notices.extend(shown.map(|notice| Notice { text: with_terms(notice.text), ..notice }));
        if let Some(rest @ 1..) = timeline.notices.len().checked_sub(MAX_NOTICES) {
            overview.notices.push(Notice::new(Severity::Note, text!["The command line lists ", rest, " more."]));
        }
    }
}

pub(super) fn frame(timeline: &Timeline, cursor: Cursor) -> Frame {
    let Timeline { document, analysis, .. } = timeline;
    let at = timeline.at(cursor);
    let subject = timeline.subject(at.step);
    let mut panels = analysis.panels(at);
    for panel in &mut panels {
        panel.caption = with_terms(std::mem::take(&mut panel.caption));
        if let Body::Table(table) = &mut panel.body {
            table.per_function = analysis.function_rows(at, panel.id).is_some();
        }
    }
    Frame {
        step: at.step,
        sentence: with_terms(analysis.sentence(at)),
        note: timeline.note(at.step).map(with_terms),
        phase: timeline.phase(at.step).map(|phase| phase as u32),
        subject: subject.map(Subject::from),
        extent: document.extent(timeline.span(at.step)),
        function: at.function.map(|function| function_entry(timeline, function)),
        selection: at.selection.map(|entity| selection(timeline, at, entity)),
        panels,
        bookmark: timeline.bookmark(cursor),
    }
}

pub(super) fn selection(timeline: &Timeline, at: At, entity: Entity) -> Selection {
    let Timeline { document, analysis, .. } = timeline;
    Selection {
        subject: entity.into(),
        name: document.label(entity),
        extent: document.extent(document.span(entity)),
        state: analysis.annotate(at, entity).filter(|(state, _)| !state.is_empty()),
        origin: document.origin(entity),
        previous: timeline.touching(entity, at.step, false),
        next: timeline
            .touching(entity, at.step, true)
            .filter(|&next| !at.hides_future || !timeline.asks_between(at.step, next)),
        offers: analysis.offers(entity),
    }
}

pub(super) fn function_entry(timeline: &Timeline, function: Global) -> FunctionEntry {
    let document = timeline.document;
    FunctionEntry {
        id: function.index() as u32,
        name: document.function_name(function),
        demangled: document.demangled(function),
        line: document.line(function).unwrap_or(1),
        blocks: document.module.function(function).blocks.len() as u32,
        step: timeline.first_step_in(function),
    }
}

pub(super) fn annotations(timeline: &Timeline, at: At, first: u32, last: u32) -> Vec<Annotation> {
    let Timeline { document, analysis, .. } = timeline;
    let annotation = |&entity: &Entity| {
        let entity = document.counterpart(entity, at.function);
        let span = document.span(entity);
        // A block without a label has no line of its own, and its note would pass for its first instruction's.
        let (text, tone) = analysis.annotate(at, entity).filter(|_| span.start < span.end)?;
        let line_end = || document.lines().range(&document.source, document.lines().line_of(span.start)).end as u32;
        let after = if entity.value().is_some_and(|value| value.as_arg().is_some()) { span.end } else { line_end() };
        let position = document.lines().position(&document.source, after);
        Some(Annotation { position, text, tone, subject: entity.into() })
    };
    let mut all: Vec<_> =
        document.defined_on(first, last).iter().take(MAX_ANNOTATIONS).filter_map(annotation).collect();
    all.shared_sort_by_key(|annotation| annotation.position);
    all
}

/// Marks the first mention of each of the glossary's terms.
fn with_terms(text: Text) -> Text {
    let mut marked = Text::default();
    for piece in text.0 {
        if piece.role != Role::Plain {
            marked.push(piece);
            continue;
        }
        let mut rest = piece.text.as_str();
        while let Some((word, term)) = first_term(rest, &marked) {
            marked.push(&rest[..word.start]);
            marked.push(Piece { text: rest[word.clone()].to_owned(), role: term });
            rest = &rest[word.end..];
        }
        marked.push(rest);
    }
    marked
}

fn first_term(words: &str, earlier: &Text) -> Option<(std::ops::Range<usize>, Role)> {
    let bytes = words.as_bytes();
    let in_word = |at: usize| bytes.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (0..bytes.len()).filter(|&start| in_word(start) && (start == 0 || !in_word(start - 1))).find_map(|start| {
        GLOSSARY.iter().zip(0..).find_map(|((term, _), index)| {
            let stem = start + term.len();
            bytes.get(start..stem).filter(|word| word.eq_ignore_ascii_case(term.as_bytes()))?;
            let end = stem + usize::from(matches!(bytes.get(stem), Some(b's' | b'd')));
            let role = Role::Term(index);
            (!in_word(end) && earlier.0.iter().all(|piece| piece.role != role)).then_some((start..end, role))
        })
    })
}
