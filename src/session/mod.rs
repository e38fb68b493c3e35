//! Serves the page's protocol: one input, parsed once, and the last run on it that had no errors.

mod alone;
mod anchors;
mod bitcode;
mod exports;
mod finder;
mod frame;
mod latin1;
pub mod link;
mod notes;
mod program;
mod table_files;
mod tables;
pub mod timeline;

use self::timeline::Timeline;
use crate::document::Document;
use crate::ir::Dialect;
use crate::progress;
use crate::protocol::*;
use crate::render::compose::text;
use crate::render::notices::refusal;
use crate::views;
use self_cell::self_cell;
use std::borrow::Cow;
use std::rc::Rc;

const NO_RUN: &str = "There is no result to show: the input has not run without errors.";

self_cell! {
    struct Run {
        owner: Rc<Document>,
        #[not_covariant]
        dependent: Timeline,
    }
}

#[derive(Default)]
pub struct Session {
    input: Input,
    /// What was loaded, if `input` is the reading of a text that is not UTF-8.
    original: Option<Vec<u8>>,
    second: Option<bitcode::Second>,
    /// The input has errors, so `run` is of an earlier one.
    stale: bool,
    /// What the last `Run` request asked for, whether it could be had or not.
    asked: (Options, Bookmark),
    run: Option<Run>,
    search: tables::Search,
}

enum Input {
    Loaded(Vec<u8>),
    Parsed(Reading, Rc<Document>),
}

impl Default for Input {
    fn default() -> Self {
        Input::Loaded(Vec::new())
    }
}

/// The options on which a parse depends.
type Reading = ([bool; 2], [Option<u32>; 2], Option<Dialect>);

impl Session {
    /// Has the runs on this thread tell the title of their stage, and how many percent of their work are done.
    pub fn on_progress(listener: impl FnMut(&'static str, u32) + 'static) {
        progress::listen(Box::new(listener));
    }

    /// Sets the input of the next [`Request::Run`].
    pub fn load(&mut self, input: Vec<u8>) {
        (self.input, self.original) = match latin1::as_utf8(&input) {
            Some(text) => (Input::Loaded(text), Some(input)),
            None => (Input::Loaded(input), None),
        };
    }

    /// Sets or forgets a second file, with its name, that the bitcode view of the next run compares the input with.
    pub fn load_second(&mut self, second: Option<(String, Vec<u8>)>) {
        self.second = second.map(|(name, bytes)| bitcode::Second { name, bytes });
        self.input = Input::Loaded(self.input().to_vec());
    }

    pub fn request(&mut self, request: Request) -> Response {
        match (request, &self.run) {
            (Request::Run { options, bookmark }, _) => Response::Overview(Box::new(self.start(&options, &bookmark))),
            (Request::Link { cursor, only_function, hide_debug, program }, _) => {
                self.link(cursor, only_function, hide_debug, program).map_or_else(Response::Refused, Response::Link)
            }
            (request, Some(run)) => run.with_dependent(|_, timeline| answer(timeline, &mut self.search, request)),
            (_, None) => Response::Refused(NO_RUN.to_owned()),
        }
    }

    /// What a [`Request::Run`] of Value IDs, SCCP or IPSCCP does, without the trace. The benchmark compares the two.
    pub fn run_untraced(&mut self, options: &Options) -> bool {
        let document = self.parse(options);
        let run = views::entry(options.view).run_untraced;
        !document.has_errors() && run.is_some_and(|run| run(&document, options).is_ok())
    }

    fn input(&self) -> &[u8] {
        match &self.input {
            Input::Loaded(input) => input,
            Input::Parsed(_, document) => document.input(),
        }
    }

    fn parse(&mut self, options: &Options) -> Rc<Document> {
        let reading = ([options.strict, options.reads_dxc()], [options.dump, options.member], options.dialect());
        let read = |input| {
            let mut document = Document::read(input, options);
            document.second = self.second.as_ref().filter(|_| document.reading.is_some()).map(|it| it.read(options));
            Rc::new(document)
        };
        let document = match std::mem::take(&mut self.input) {
            Input::Parsed(parsed, document) if parsed == reading => document,
            Input::Parsed(_, document) => read(document.input().to_vec()),
            Input::Loaded(input) => read(input),
        };
        self.input = Input::Parsed(reading, document.clone());
        document
    }

    fn start(&mut self, options: &Options, bookmark: &Bookmark) -> Overview {
        progress::restart();
        self.asked = (options.clone(), bookmark.clone());
        self.search = tables::Search::default();
        if self.input().len() > MAX_INPUT_MEGABYTES << 20 {
            let sentence = text!["The page takes up to ", MAX_INPUT_MEGABYTES, " MB. The command line takes more."];
            self.run = None;
            return Overview { notices: vec![Notice::new(Severity::Error, sentence)], ..Overview::default() };
        }
        let document = self.parse(options);
        let usable = document.is_usable(options);
        self.stale = !usable;
        let mut overview = Overview {
            stale: !usable,
            llvm: document.llvm(),
            decoded: document.is_decoded() || self.original.is_some(),
            bitcode: document.bitcode().is_some(),
            notices: frame::load_notices(&document, options),
            dumps: frame::dumps(&document),
            members: document.members.clone(),
            lesson: notes::view(&document.source),
            ..Overview::default()
        };
        bitcode::describe(&document, options, &mut overview);
        if usable {
            // Free the old trace before making the new one.
            self.run = None;
            match run(document, options) {
                Ok(run) => self.run = Some(run),
                Err(refusal) => overview.notices.push(refusal),
            }
        } else if let Some(old) = self.run.take_if(|old| old.with_dependent(|_, old| old.options != *options)) {
            // The view changed while the text is broken. Show that view of the last good text.
            let good = Some(old.into_owner()).filter(|old| !old.has_errors() && options.accepts(old.module.dialect));
            self.run = good.and_then(|good| run(good, options).ok());
        }
        if let Some(run) = &self.run {
            run.with_dependent(|_, timeline| frame::describe(timeline, bookmark, &mut overview));
        }
        overview
    }
}

fn run(document: Rc<Document>, options: &Options) -> Result<Run, Notice> {
    let derived = match views::sccp::document_for(&document, options) {
        Ok(Cow::Owned(derived)) => Some(Rc::new(derived)),
        Ok(Cow::Borrowed(_)) => None,
        Err(error) => return Err(refusal(&document, &error, options)),
    };
    Run::try_new(derived.unwrap_or(document), |document| {
        Timeline::run(document, options).map_err(|error| refusal(document, &error, options))
    })
}

fn answer(timeline: &Timeline, search: &mut tables::Search, request: Request) -> Response {
    let document = timeline.document;
    match request {
        Request::Frame { cursor } => {
            let frame = frame::frame(timeline, cursor);
            search.note_lengths(timeline.at(cursor), &frame.panels);
            Response::Frame(Box::new(frame))
        }
        Request::Rows { cursor, panel, search: needle, start, count } => {
            Response::Rows(search.rows(timeline, timeline.at(cursor), panel, &needle, start, count))
        }
        Request::Annotations { cursor, first, last } => {
            Response::Annotations(frame::annotations(timeline, timeline.at(cursor), first, last))
        }
        Request::Graph { key } => match timeline.analysis.graph(key) {
            Some(graph) => Response::Graph(graph),
            None => Response::Refused("This run has no such graph.".to_owned()),
        },
        Request::SubjectAt { cursor, position } => {
            let entity = document.entity_at(document.lines().offset(&document.source, position));
            let at = timeline.at(cursor);
            Response::Subject(
                entity.map(|entity| frame::selection(timeline, at, document.counterpart(entity, at.function))),
            )
        }
        Request::Touching { cursor, subject, forward } => {
            let step = timeline.at(cursor).step;
            Response::Step(document.entity(subject).and_then(|entity| timeline.touching(entity, step, forward)))
        }
        Request::Remedies { cursor } => Response::Remedies(timeline.analysis.remedies(timeline.at(cursor))),
        Request::RunToLine { cursor, line } => Response::Step(timeline.run_to_line(line, cursor.step)),
        Request::Functions { search, start, count } => tables::functions(timeline, &search, start, count),
        Request::Find { search } => Response::Matches(finder::find(document, &search)),
        Request::MatchProgram { name, text } => Response::ProgramMatch(program::identify(document, &name, &text)),
        Request::ProgramNotes { cursor, paths, first, last } => {
            Response::ProgramNotes(program::Reader::new(timeline, paths, cursor).notes(first, last))
        }
        Request::ProgramSubject { cursor, paths, line, word } => {
            let entity = program::Reader::new(timeline, paths, cursor).subject(line, &word);
            Response::Subject(entity.map(|entity| frame::selection(timeline, timeline.at(cursor), entity)))
        }
        Request::ChangesAlone { cursor } => {
            alone::changes(timeline, timeline.at(cursor)).map_or_else(Response::Refused, Response::Notice)
        }
        Request::Try { options } => match Timeline::run(document, &options) {
            Ok(_) => Response::Accepted,
            Err(error) => Response::Refused(refusal(document, &error, &options).text.to_string()),
        },
        Request::Run { .. } | Request::Link { .. } => unreachable!("these need no run, and the session serves them"),
    }
}
