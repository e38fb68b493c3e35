//! A finished run of any view, and the ways to move in it: by subject, by line and by meaning.

use super::anchors::Anchors;
use super::notes::{self, Note};
use crate::document::program::LineIndex;
use crate::document::{Document, Entity};
use crate::ir::{Block, Const, Diagnostic, Global, Span};
use crate::progress::{Meter, Stage};
use crate::protocol::*;
use crate::render::analysis::{Analysis, At};
use crate::render::compose::text;
use crate::render::notices::notice;
use crate::sort::SharedSort;
use crate::trace::{History, MAX_STEPS, Step};
use crate::views;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub(crate) struct Timeline<'d> {
    pub document: &'d Document,
    pub options: Options,
    pub analysis: Box<dyn Analysis + 'd>,
    pub phases: Vec<Phase>,
    /// The source's lesson notes for this view, by step.
    pub notes: Vec<(Step, Text)>,
    /// The steps at which a note asks about the next one, in rising order.
    pub questions: Vec<Step>,
    pub notices: Vec<Notice>,
    /// Of the file in the source tab.
    pub last_line_index: RefCell<Option<Rc<LineIndex>>>,
    index: OnceCell<Index>,
}

/// Built on first use, since the first frame and the command line do without it.
struct Index {
    touches: History<Entity>,
    first_in_function: FxHashMap<Global, Step>,
}

impl<'d> Timeline<'d> {
    pub fn run(document: &'d Document, options: &Options) -> Result<Timeline<'d>, Diagnostic> {
        document.chosen_function(options)?;
        if !options.view.has_profiles() {
            document.require_current_release()?;
        }
        let view = views::entry(options.view);
        // A view that can count its work starts the stage again, with its own total.
        Meter::start(Stage::Run, 1);
        let analysis = (view.run)(document, options)?;
        let gaps = document.gaps(view.result);
        let mut timeline = Timeline {
            document,
            options: options.clone(),
            phases: analysis.phases(),
            notices: gaps.map(|gap| notice(document, &gap)).chain(analysis.notices()).collect(),
            notes: Vec::new(),
            questions: Vec::new(),
            last_line_index: RefCell::default(),
            index: OnceCell::new(),
            analysis,
        };
        if timeline.analysis.is_cut() {
            let sentence = text!["The trace stops after ", MAX_STEPS, " steps. Its last step shows the final result."];
            let notice = Notice::new(Severity::Warning, sentence).offer("Trace one function", Action::PickFunction);
            timeline.notices.push(notice);
        }
        let mut anchors = None;
        for note in notes::find(&document.source) {
            timeline.attach(note, &mut anchors);
        }
        timeline.questions.shared_sort();
        timeline.questions.dedup();
        timeline.notes.shared_sort_by_key(|&(step, _)| step);
        Ok(timeline)
    }

    fn attach(&mut self, note: Note, anchors: &mut Option<Anchors>) {
        match &note.view {
            Ok(view) if *view == self.options.view => {}
            Ok(_) => return,
            Err(word) => {
                let views: Vec<_> = View::ALL.iter().map(|view| view.name()).collect();
                let sentence =
                    format!("This note is for `{word}`, which is no view. Use one of: {}.", views.join(", "));
                return self.warn_author(&note, &sentence);
            }
        }
        let bookmark = Bookmark::from_anchor(&note.anchor);
        // The notes are written for the whole run. These options take steps out of it, which is no fault of theirs.
        let is_partial = self.options.function.is_some() || !self.options.pins.is_empty();
        let step = bookmark.as_ref().and_then(|bookmark| {
            let Some(meaning) = &bookmark.meaning else { return self.exact_step(bookmark) };
            let touches = &self.index().touches;
            let anchors = anchors.get_or_insert_with(|| Anchors::new(self.document, touches.keys()));
            anchors.step(meaning, &*self.analysis, |subject| touches.all(subject))
        });
        match step {
            Some(0) if note.is_question => {
                self.warn_author(&note, "A question needs a step before the one it asks about.")
            }
            Some(step) if note.is_question => {
                self.questions.push(step - 1);
                self.notes.push((step - 1, note.text));
            }
            Some(step) => self.notes.push((step, note.text)),
            None if is_partial && bookmark.is_some() => {}
            None => self.warn_author(&note, &format!("No step matches the note at `{}`.", note.anchor)),
        }
    }

    fn warn_author(&mut self, note: &Note, sentence: &str) {
        let notice = Notice::new(Severity::Warning, sentence).at(self.document.extent(note.span));
        self.notices.push(Notice { about_notes: true, ..notice });
    }

    /// Whether a question stands in the way from one step to a later one.
    pub fn asks_between(&self, from: Step, to: Step) -> bool {
        self.questions.iter().any(|question| (from..to).contains(question))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (mut first_in_function, mut last) = (FxHashMap::default(), None);
            let mut meter = Meter::start(Stage::Index, self.analysis.steps() as usize);
            let touches = (1..=self.analysis.steps()).filter_map(|step| {
                meter.reach(step as usize);
                let mark = self.analysis.mark(step);
                if let Some(function) = mark.function.filter(|&function| last.replace(function) != Some(function)) {
                    first_in_function.entry(function).or_insert(step);
                }
                Some((mark.entity?, step))
            });
            Index { touches: touches.collect(), first_in_function }
        })
    }

    /// Checks a cursor, which may be left over from another input, and settles which function it shows.
    pub fn at(&self, cursor: Cursor) -> At {
        let document = self.document;
        let step = cursor.step.min(self.analysis.steps());
        let selection = cursor.selection.and_then(|subject| document.entity(subject));
        let chosen = cursor.function.and_then(|id| document.function_by_id(id));
        let selected = selection.filter(|_| !cursor.follow_step).and_then(|entity| document.function_of(entity));
        let function = selected
            .or(chosen)
            .or_else(|| self.analysis.mark(Some(step).filter(|&step| step > 0)?).function)
            .or_else(|| document.function_of(selection?))
            .or_else(|| document.function_named(self.options.function.as_deref()?))
            .filter(|&function| document.is_defined(function))
            .or_else(|| document.functions().first().copied());
        At {
            step,
            function,
            on_screen: None,
            selection,
            follow_step: cursor.follow_step,
            unsigned: cursor.unsigned,
            front: cursor.front,
            hides_future: cursor.question.is_some_and(|question| step <= question),
        }
    }

    pub fn subject(&self, step: Step) -> Option<Entity> {
        self.analysis.mark(Some(step).filter(|&step| step > 0)?).entity
    }

    /// Where a step's subject is defined, or else where the step happens.
    pub fn span(&self, step: Step) -> Span {
        let defined = self.subject(step).map(|entity| self.document.span(entity));
        defined.filter(|span| !span.is_none()).unwrap_or_else(|| self.analysis.site(step))
    }

    /// The index of the phase that a step belongs to.
    pub fn phase(&self, step: Step) -> Option<usize> {
        self.phases.partition_point(|phase| phase.start <= step).checked_sub(1)
    }

    pub fn note(&self, step: Step) -> Option<Text> {
        let here =
            self.notes[self.notes.partition_point(|&(at, _)| at < step)..].iter().take_while(|note| note.0 == step);
        here.map(|(_, note)| note.clone()).reduce(|mut all, next| {
            all.push(text![" ", next]);
            all
        })
    }

    pub fn first_step_in(&self, function: Global) -> Option<Step> {
        self.index().first_in_function.get(&function).copied()
    }

    /// The nearest step after or before `step` that touches `entity`.
    pub fn touching(&self, entity: Entity, step: Step, forward: bool) -> Option<Step> {
        let touches = &self.index().touches;
        if forward { touches.next(entity, step) } else { touches.latest(entity, step.checked_sub(1)?) }
    }

    /// The next step that touches what a line defines, going round at the end.
    pub fn run_to_line(&self, line: u32, step: Step) -> Option<Step> {
        let after = |step| {
            self.document.defined_on(line, line).iter().filter_map(|&entity| self.touching(entity, step, true)).min()
        };
        after(step).or_else(|| after(0))
    }

    /// The step that a bookmark names, unless that is gone.
    pub fn exact_step(&self, bookmark: &Bookmark) -> Option<Step> {
        let last = self.analysis.steps();
        let numbered = Some(bookmark.step).filter(|&step| step <= last);
        match &bookmark.meaning {
            _ if bookmark.end => Some(last),
            None => numbered,
            // The number mostly still holds. That saves a search, and tells apart long constants that start alike.
            Some(_) if numbered.and_then(|step| self.meaning(step)) == bookmark.meaning => numbered,
            Some(Meaning { subject, kind, nth }) => {
                let steps = self.index().touches.all(self.find(subject)?).iter().copied();
                steps.filter(|&step| self.analysis.mark(step).kind == kind).nth((*nth as usize).checked_sub(1)?)
            }
        }
    }

    /// The entity with this [`Document::key`].
    fn find(&self, key: &str) -> Option<Entity> {
        if let Some(number) = Bookmark::entry_number(key) {
            return Some(Entity::Record(number));
        }
        let has_key = self.document.has_key(key);
        self.index()
            .touches
            .keys()
            .filter(|&entity| has_key(entity))
            .min()
            .or_else(|| self.document.definition_with_key(key))
            .or_else(|| self.unplaced().find(|&entity| has_key(entity)))
    }

    /// What can be selected though it may have no place in the source.
    fn unplaced(&self) -> impl Iterator<Item = Entity> {
        let module = &self.document.module;
        let blocks = self.document.functions().iter().flat_map(|&function| &module.function(function).blocks);
        let with_edges = |&from: &Block| {
            module.block_successors(from).map(move |to| Entity::Edge(from, to)).chain([Entity::from(from)])
        };
        let constants = (0..module.constant_count()).map(|index| Entity::from(Const::new(index)));
        (blocks.flat_map(with_edges).chain(constants))
            .chain(module.all_globals().map(Entity::from))
            .chain(module.types.iter().map(Entity::from))
            .chain(module.metadata.iter().map(Entity::from))
    }

    pub fn restore(&self, bookmark: &Bookmark) -> Cursor {
        let function = bookmark.function.as_deref().and_then(|name| self.document.function_named(name));
        let step = self.exact_step(bookmark).unwrap_or(bookmark.step.min(self.analysis.steps()));
        Cursor {
            step,
            question: self.questions.iter().copied().find(|&question| question >= step),
            function: function.map(|function| function.index() as u32),
            selection: bookmark.selection.as_deref().and_then(|key| self.find(key)).map(Subject::from),
            follow_step: false,
            unsigned: bookmark.unsigned,
            front: bookmark.panel.map_or(Front::All, Front::Chosen),
        }
    }

    pub fn bookmark(&self, cursor: Cursor) -> Bookmark {
        let At { step, selection, .. } = self.at(cursor);
        let function = cursor.function.and_then(|id| self.document.function_by_id(id));
        Bookmark {
            step,
            end: step > 0 && step == self.analysis.steps(),
            meaning: self.meaning(step),
            function: function.map(|function| self.document.function_name(function)),
            selection: selection.map(|entity| self.document.key(entity)),
            unsigned: cursor.unsigned,
            panel: if let Front::Chosen(panel) = cursor.front { Some(panel) } else { None },
            hide_debug: None,
        }
    }

    fn meaning(&self, step: Step) -> Option<Meaning> {
        let entity = self.subject(step)?;
        let kind = self.analysis.mark(step).kind;
        let touches = self.index().touches.until(entity, step);
        let nth = touches.iter().filter(|&&touch| self.analysis.mark(touch).kind == kind).count() as u32;
        Some(Meaning { subject: self.document.key(entity), kind: kind.to_owned(), nth })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::LIMIT;

    #[test]
    fn a_trace_that_is_too_long_still_ends_in_the_result() {
        let document = Document::load(include_str!("../../tests/view/module.ll"), &Options::default()).unwrap();
        // The records of a bitcode file are its steps, so that view keeps no trace.
        for view in View::ALL.iter().copied().filter(|&view| view != View::Bitcode) {
            let [whole, cut] = [MAX_STEPS, 3].map(|limit| {
                LIMIT.set(limit);
                Timeline::run(&document, &Options { view, ..Options::default() }).unwrap()
            });
            assert!(cut.analysis.steps() < whole.analysis.steps(), "{view:?}");
            let mut offers = cut.notices.iter().flat_map(|notice| &notice.offers);
            assert!(offers.any(|offer| offer.action == Action::PickFunction), "{view:?}");

            let result = |timeline: &Timeline| -> Vec<_> {
                let end = timeline.at(Cursor { step: u32::MAX, ..Cursor::default() });
                let entities = document.defined_on(1, u32::MAX).iter();
                entities.map(|&entity| timeline.analysis.annotate(end, entity).map(|(state, _)| state)).collect()
            };
            assert_eq!(result(&cut), result(&whole), "{view:?}");
        }
    }
}
