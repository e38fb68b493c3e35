//! What the page is told.

use irscope::view::protocol::*;
use irscope::view::session::Session;

use crate::{modules, options};

const LOOP: &str = "define internal i8 @step(i8 %by) {
  ret i8 %by
}
define i8 @count(i8 %limit) {
entry:
  %by = call i8 @step(i8 100)
  %never = icmp eq i8 %by, 0
  br i1 %never, label %out, label %loop
loop:
  %i = phi i8 [ 20, %entry ], [ %next, %loop ]
  %next = add i8 %i, %by
  %more = icmp ne i8 %limit, 0
  br i1 %more, label %loop, label %out
out:
  ret i8 %by
}
";

pub struct Page {
    pub session: Session,
    pub overview: Overview,
    pub cursor: Cursor,
}

impl Page {
    pub fn open(text: &str, options: Options) -> Page {
        let mut session = Session::default();
        session.load(text.into());
        let Response::Overview(overview) = session.request(Request::Run { options, bookmark: Bookmark::default() })
        else {
            panic!()
        };
        Page { session, cursor: Cursor { step: overview.steps, ..Cursor::default() }, overview: *overview }
    }

    pub fn frame(&mut self) -> Frame {
        let Response::Frame(frame) = self.session.request(Request::Frame { cursor: self.cursor }) else { panic!() };
        *frame
    }

    pub fn panel(&mut self, title: &str) -> Panel {
        self.frame().panels.into_iter().find(|panel| panel.title == title).unwrap_or_else(|| panic!("no panel {title}"))
    }

    pub fn rows(&mut self, title: &str) -> Vec<String> {
        let request = Request::Rows {
            cursor: self.cursor,
            panel: self.panel(title).id,
            search: String::new(),
            start: 0,
            count: 200,
        };
        let Response::Rows(rows) = self.session.request(request) else { panic!() };
        rows.rows.iter().map(|row| row.cells.iter().map(Text::to_string).collect::<Vec<_>>().join("|")).collect()
    }

    pub fn notes(&mut self, first: u32, last: u32) -> Vec<Annotation> {
        let Response::Annotations(notes) =
            self.session.request(Request::Annotations { cursor: self.cursor, first, last })
        else {
            panic!()
        };
        notes
    }

    pub fn select(&mut self, line: u32) {
        self.cursor.selection = Some(self.notes(line, line)[0].subject);
    }

    /// Steps from the start to the first sentence that begins so.
    pub fn go_to(&mut self, start: &str) -> Frame {
        let mut frames = (0..=self.overview.steps).map(|step| {
            self.cursor.step = step;
            self.frame()
        });
        frames
            .find(|frame| frame.sentence.to_string().starts_with(start))
            .unwrap_or_else(|| panic!("no step says {start}"))
    }
}

#[test]
fn a_step_shows_the_states_and_worklists_of_its_moment() {
    let mut page = Page::open(LOOP, options(View::Ipsccp, &[]));
    assert_eq!(page.go_to("%by becomes 100: a call in @count").function.unwrap().name, "step");
    assert_eq!(page.rows("Block worklist"), ["%0"]);
    page.go_to("The result of @step becomes 100");
    assert_eq!(page.rows("Instruction worklist"), ["%by = call i8 @step(i8 100) of @count"]);
    assert_eq!(page.go_to("%by becomes 100: it takes").function.unwrap().name, "count");

    let notes = |page: &mut Page| page.notes(6, 10).into_iter().map(|note| note.text).collect::<Vec<_>>();
    assert_eq!(notes(&mut page), ["100", "unknown", "not reached yet", ""]);
    page.cursor.step = page.overview.steps;
    assert_eq!(notes(&mut page), ["100", "false", "only to %loop", "executable", "overdefined"]);
}

#[test]
fn the_graph_lights_up_what_is_feasible() {
    let mut page = Page::open(LOOP, options(View::Ipsccp, &[]));
    page.go_to("The edge %entry → %loop");
    let Body::Figure(Figure::Graph(state)) = page.panel("Control flow").body else { panic!() };
    assert_eq!(state.edges, [Tone::Pending, Tone::Current, Tone::Pending, Tone::Pending]);
    let Response::Graph(graph) = page.session.request(Request::Graph { key: state.key }) else { panic!() };
    let edges: Vec<_> = graph.edges.iter().map(|edge| (edge.from, edge.to, edge.label.as_str())).collect();
    assert_eq!(edges, [(0, 2, "true"), (0, 1, "false"), (1, 1, "true"), (1, 2, "false")]);

    page.cursor = Cursor { step: page.overview.steps, function: Some(state.key), ..page.cursor };
    let Body::Figure(Figure::Graph(state)) = page.panel("Control flow").body else { panic!() };
    assert_eq!(state.edges, [Tone::Dead, Tone::Live, Tone::Live, Tone::Live]);
}

#[test]
fn a_history_draws_a_wrapped_range_in_either_reading() {
    let mut page = Page::open(LOOP, options(View::Ipsccp, &[]));
    page.select(11);
    for (unsigned, label, pieces) in
        [(true, "in [120, 221)", "120..220"), (false, "outside [-35, 120)", "-128..-36 120..127")]
    {
        page.cursor.unsigned = unsigned;
        let Body::Figure(Figure::Lattice(path)) = page.panel("History").body else { panic!() };
        let drawn: Vec<_> =
            path.points[2].intervals.iter().map(|piece| format!("{}..{}", piece.first, piece.last)).collect();
        assert_eq!((path.points[2].label.as_str(), drawn.join(" ").as_str()), (label, pieces));
        assert_eq!(path.points.last().unwrap().level, Level::Overdefined);
    }
}

#[test]
fn pins_show_what_they_change() {
    let mut page = Page::open(LOOP, options(View::Ipsccp, &["@count:%limit=0"]));
    let changed = [
        "@count|%limit|overdefined|0",
        "@count|%i|overdefined|20",
        "@count|%next|overdefined|120",
        "@count|%more|overdefined|false",
        "@count|%loop → %loop|feasible|infeasible",
    ];
    assert_eq!(page.rows("Changed by pins"), changed);
}

#[test]
fn each_line_of_the_rewrite_has_its_fact() {
    let mut page = Page::open(LOOP, options(View::Ipsccp, &[]));
    page.select(7);
    let rows = page.rows("Rewrite");
    assert!(
        rows.iter().any(|row| row.contains("%never = icmp") && row.contains("%never is false (step ")),
        "{rows:#?}"
    );
    assert!(rows.iter().any(|row| row.contains("The edge %entry → %out is never taken")), "{rows:#?}");
}

#[test]
fn no_change_of_the_rewrite_goes_unexplained() {
    let mut changes = 0;
    for (name, text) in modules("tests/sccp/cases") {
        for view in [View::Sccp, View::Ipsccp] {
            let mut page = Page::open(&text, options(view, &[]));
            let request = Request::Functions { search: String::new(), start: 0, count: 100 };
            let Response::Functions { entries, .. } = page.session.request(request) else { panic!() };
            for function in entries {
                page.cursor.function = Some(function.id);
                // A line that replaces another shares its reason.
                for pair in page.rows("Rewrite").windows(2).filter(|pair| !pair[1].starts_with('|')) {
                    let replaces = pair[0].starts_with('-') && pair[1].starts_with('+');
                    assert!(replaces || pair[1].ends_with('.'), "{name}: {}", pair[1]);
                    changes += 1;
                }
            }
        }
    }
    assert!(changes > 300, "{changes}");
}

#[test]
fn unoptimized_input_is_named_and_can_be_promoted() {
    let text = "define i8 @f() noinline optnone {\n  %x = alloca i8\n  store i8 1, ptr %x\n  %y = load i8, ptr %x\n  ret i8 %y\n}\n";
    let [notice] = &Page::open(text, options(View::Sccp, &[])).overview.notices[..] else { panic!() };
    assert!(notice.text.to_string().contains("would skip @f because of optnone"));
    assert_eq!(notice.offers[0].action, Action::Open(Export::Promoted));
    assert!(Page::open(LOOP, options(View::Sccp, &[])).overview.notices.is_empty());
}

#[test]
fn every_step_has_a_whole_sentence() {
    for (name, text) in modules("tests/sccp/cases") {
        for view in [View::Sccp, View::Ipsccp] {
            let mut page = Page::open(&text, options(view, &[]));
            for step in 0..=page.overview.steps {
                page.cursor.step = step;
                let frame = page.frame();
                let sentence = frame.sentence.to_string();
                let has_gap = ["  ", " .", " ,", " :", "()"].iter().any(|gap| sentence.contains(gap));
                assert!(sentence.ends_with('.') && !has_gap, "{name}: {sentence}");
                page.cursor.selection = frame.subject;
            }
        }
    }
}

#[test]
fn the_pass_runs_only_once_its_panel_is_in_sight() {
    let mut page = Page::open(LOOP, options(View::Ipsccp, &[]));
    let id = page.panel("Rewrite").id;
    for (front, is_made) in [(Front::Automatic, false), (Front::Chosen(id + 1), false), (Front::Chosen(id), true)] {
        page.cursor.front = front;
        assert_eq!(matches!(page.panel("Rewrite").body, Body::Table(_)), is_made, "{front:?}");
    }
}
