//! The page's protocol, driven as the page drives it.

mod bool_to_int;
mod diff;
mod links;
mod program;
mod progress;
mod seeking;
mod session;
mod tables;

use irscope::view::{protocol::*, session::Session};

const MODULE: &str = include_str!("module.ll");

struct Page {
    session: Session,
    overview: Overview,
}

fn options(view: View) -> Options {
    let mut options = Options::default();
    options.view = view;
    options
}

fn at(step: u32) -> Cursor {
    Cursor { step, ..Cursor::default() }
}

fn whole(panel: PanelId) -> TableQuery {
    TableQuery { panel, search: String::new() }
}

/// Sends a request and unwraps the kind of response that it must get.
macro_rules! ask {
    ($page:expr, $kind:ident, $request:expr) => {
        match $page.session.request($request) {
            Response::$kind(answer) => answer,
            other => panic!("unexpected {other:?}"),
        }
    };
}
use ask;

impl Page {
    fn open(source: impl Into<Vec<u8>>, options: Options) -> Page {
        let mut page = Page { session: Session::default(), overview: Overview::default() };
        page.session.load(source.into());
        page.run(options, Bookmark::default());
        page
    }

    fn run(&mut self, options: Options, bookmark: Bookmark) {
        self.overview = *ask!(self, Overview, Request::Run { options, bookmark });
    }

    fn frame(&mut self, cursor: Cursor) -> Frame {
        *ask!(self, Frame, Request::Frame { cursor })
    }

    fn rows(&mut self, cursor: Cursor, panel: PanelId, search: &str) -> Vec<Row> {
        ask!(self, Rows, Request::Rows { cursor, panel, search: search.into(), start: 0, count: u32::MAX }).rows
    }

    fn panel(&mut self, cursor: Cursor, title: &str) -> PanelId {
        self.frame(cursor).panels.iter().find(|panel| panel.title == title).expect("the panel is shown").id
    }

    /// A table's rows as text, with bars between the cells.
    fn table(&mut self, cursor: Cursor, title: &str) -> Vec<String> {
        let panel = self.panel(cursor, title);
        let line = |row: &Row| row.cells.iter().map(Text::to_string).collect::<Vec<_>>().join("|");
        self.rows(cursor, panel, "").iter().map(line).collect()
    }

    fn annotations(&mut self, cursor: Cursor) -> Vec<Annotation> {
        ask!(self, Annotations, Request::Annotations { cursor, first: 1, last: u32::MAX })
    }

    /// Clicks at the start of the first `needle` in [`MODULE`].
    fn click(&mut self, needle: &str) -> Selection {
        let before = &MODULE[..MODULE.find(needle).unwrap()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count() as u32;
        let position = Position { line: before.matches('\n').count() as u32 + 1, column };
        ask!(self, Subject, Request::SubjectAt { cursor: at(0), position }).expect("something is there")
    }

    fn step(&mut self, options: Options, anchor: &str) -> Cursor {
        self.run(options, Bookmark::from_anchor(anchor).unwrap());
        self.overview.cursor
    }
}
