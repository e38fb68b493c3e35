//! The source tab: the program's editor, with its lines linked to the IR's.

mod compiler;

use crate::host::editor::{self, Lines};
use crate::host::program::{self, Editor, Event};
use crate::protocol::{Program, ProgramNotes, Request, Response};
use crate::session::{Language, Session, is_editable, session};
use leptos::{html, prelude::*, task::spawn_local};

type Mounted = RwSignal<Option<Editor>, LocalStorage>;

#[component]
pub fn ProgramTab() -> impl IntoView {
    let session = session();
    let (holder, scrolled) = (NodeRef::<html::Div>::new(), RwSignal::new(()));
    let mounted: Mounted = RwSignal::new_local(None);
    let on_event = move |event| match session.check(event) {
        Some(Event::Scrolled) => _ = scrolled.try_set(()),
        Some(Event::Compile) if is_editable() => session.compile(),
        Some(Event::Edited(text)) => session.edit_program(|program| program.text = text),
        Some(Event::Picked { line, word }) => pick(session, line, word),
        Some(Event::Selected(subject)) => session.select(subject),
        Some(Event::Compile) | None => {}
    };
    holder.on_load(move |holder| {
        spawn_local(async move {
            if let Some(script) = session.check(program::script().await) {
                mounted.try_set(Some(script.mount(&holder, on_event)));
            }
        });
    });
    on_cleanup(move || {
        mounted.try_with_untracked(|mounted| mounted.iter().for_each(Editor::destroy));
        editor::set_related(&[]);
    });
    Effect::new(move || {
        let Some(editor) = mounted.get() else { return };
        let Program { name, text, .. } = session.tab.program.get().unwrap_or_default();
        editor.show(&name, &text, is_editable() && Language::of(&name) != Some(Language::Other));
    });
    Effect::new(move || mounted.get().iter().for_each(|editor| editor.set_messages(&session.tab.messages.read())));
    follow_match(session);
    follow_notes(session, mounted, scrolled);

    view! {
        {is_editable().then(compiler::bar)}
        {compiler::state()}
        <div class="editor-holder" node_ref=holder />
        {compiler::messages(mounted)}
    }
}

/// The paths of the program in the debug info, while its lines are those that the IR names.
fn linked(session: Session) -> Option<Vec<String>> {
    let is_current = session.tab.program.with(|program| program.as_ref().is_some_and(|program| !program.changed));
    Some(session.tab.matched.with(|matched| matched.paths.clone())).filter(|paths| is_current && !paths.is_empty())
}

fn follow_match(session: Session) {
    Effect::new(move || {
        session.overview.track();
        let Some(Program { name, text, changed: false, .. }) = session.tab.program.get() else { return };
        spawn_local(async move {
            if let Some(Response::ProgramMatch(matched)) = session.ask(Request::MatchProgram { name, text }).await {
                session.tab.matched.set(matched);
            }
        });
    });
}

fn follow_notes(session: Session, mounted: Mounted, scrolled: RwSignal<()>) {
    let show = move |notes: ProgramNotes| {
        editor::set_related(&notes.related);
        mounted.try_get_untracked().flatten().iter().for_each(|editor| editor.set_notes(&notes));
    };
    Effect::new(move || {
        scrolled.track();
        let (cursor, is_stale) = (session.shown.get(), session.overview.with(|it| it.stale || !it.ready));
        let Some(paths) = linked(session).filter(|_| !is_stale) else { return show(ProgramNotes::default()) };
        let Some(Lines { first, last }) = mounted.get().and_then(|editor| session.check(editor.drawn())) else {
            return;
        };
        spawn_local(async move {
            if let Some(Response::ProgramNotes(notes)) =
                session.ask(Request::ProgramNotes { cursor, paths, first, last }).await
                && untrack(|| linked(session)).is_some()
            {
                show(notes);
            }
        });
    });
}

fn pick(session: Session, line: u32, word: String) {
    let Some(paths) = untrack(|| linked(session)) else { return };
    let request = Request::ProgramSubject { cursor: session.cursor.get_untracked(), paths, line, word };
    spawn_local(async move {
        match session.ask(request).await {
            Some(Response::Subject(Some(found))) => session.select(found.subject),
            Some(_) => session.select_in_place(None),
            None => {}
        }
    });
}
