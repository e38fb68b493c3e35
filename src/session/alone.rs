//! A function apart from its module, as a short link holds it, and what that does to its results.

use super::exports::function_text;
use super::timeline::Timeline;
use crate::document::Document;
use crate::document::names::code;
use crate::ir::Global;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::{counted, text};
use std::rc::Rc;

/// The options without what names another part of the input.
pub(super) fn options(timeline: &Timeline, function: Global) -> Options {
    let prefix = format!("{}:", timeline.document.label(timeline.document.original(function)));
    let mut options = timeline.options.clone();
    options.pins.retain(|pin| pin.starts_with(&prefix));
    options.specialize_calls.clear();
    (options.dump, options.member, options.function) = (None, None, None);
    options
}

/// The last note on each argument, block and instruction of a function, with its name.
fn results(timeline: &Timeline, function: Global) -> Vec<(String, String)> {
    let end = At { function: Some(function), ..timeline.at(Cursor { step: u32::MAX, ..Cursor::default() }) };
    let mut results = Vec::new();
    for value in timeline.document.module.locals(function) {
        let note = timeline.analysis.annotate(end, value.into()).map(|(note, _)| note).filter(|note| !note.is_empty());
        results.push((timeline.document.label(value), note.unwrap_or_else(|| "no note".to_owned())));
    }
    results
}

/// Runs the view on the function alone, and compares.
pub(super) fn changes(timeline: &Timeline, at: At) -> Result<Notice, String> {
    const NO_FUNCTION: &str = "The module defines no function.";
    let function = at.function.ok_or(NO_FUNCTION)?;
    let options = options(timeline, function);
    let document = Document::load(function_text(timeline.document, function), &options).map_err(|it| it.to_string())?;
    let alone = super::run(Rc::new(document), &options).map_err(|refusal| refusal.text.to_string())?;
    let document = alone.borrow_owner();
    let kept = document.function_named(&timeline.document.function_name(timeline.document.original(function)));
    let kept = kept.or(document.functions().first().copied()).ok_or(NO_FUNCTION)?;

    let pairs = results(timeline, function).into_iter().zip(alone.with_dependent(|_, alone| results(alone, kept)));
    let changed: Vec<_> = pairs.filter(|((_, here), (_, there))| here != there).collect();
    let opening = text!["The link leaves out the rest of the module. In ", code(timeline.document.label(function))];
    Ok(match changed.first() {
        None => {
            let rest = ", every value and block ends as it does here. Steps and the module's own tables can differ.";
            Notice::new(Severity::Note, text![opening, rest])
        }
        Some(((name, here), (_, there))) => {
            let example = text![code(name), " has ", code(here), " here, and ", code(there), " in the link."];
            let sentence = text![opening, ", that changes ", counted(changed.len(), "result"), ": ", example];
            Notice::new(Severity::Warning, sentence)
        }
    })
}
