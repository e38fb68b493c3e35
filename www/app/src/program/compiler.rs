//! Around the source tab's editor: the compiler's options, its state and its messages.

use super::Mounted;
use crate::host::program::Message;
use crate::notices::{look_of, notice};
use crate::protocol::{Piece, Program, Role};
use crate::session::{Compiler, Language, Session, is_editable, session};
use crate::widgets::{button, choice, icon_button, keyed, when};
use leptos::prelude::*;

const LEVELS: [&str; 6] = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"];
const LANGUAGES: [(&str, &str); 2] = [("C", "c"), ("C++", "cpp")];

/// Reads the program, or the one that typing would start.
fn read<T>(session: Session, read: impl Fn(&Program) -> T) -> T {
    session.tab.program.with(|program| program.as_ref().map_or_else(|| read(&Program::default()), &read))
}

fn language(session: Session) -> Option<Language> {
    read(session, |program| Language::of(&program.name))
}

pub fn bar() -> AnyView {
    let session = session();
    when(move || language(session) != Some(Language::Other), move || options(session))
}

fn options(session: Session) -> AnyView {
    let rename = move |index: usize| {
        session.edit_program(|program| {
            let stem = program.name.rsplit_once('.').map_or(&*program.name, |(stem, _)| stem);
            program.name = format!("{stem}.{}", LANGUAGES[index].1);
        });
    };
    let level = move || read(session, |program| LEVELS.iter().position(|&it| it == program.level).unwrap_or_default());
    let is_idle = move || {
        !session.tab.compiler.with(Compiler::is_busy) && read(session, |program| !program.text.trim().is_empty())
    };
    view! {
        <div class="bar compiler" role="group" aria-label="Compiler">
            {choice(
                "Language",
                LANGUAGES.map(|(title, _)| title.to_owned()).into(),
                Signal::derive(move || usize::from(language(session) == Some(Language::Cpp))),
                Callback::new(rename),
            )}
            {choice(
                "Optimization",
                LEVELS.map(str::to_owned).into(),
                Signal::derive(level),
                Callback::new(move |index: usize| session.edit_program(|it| LEVELS[index].clone_into(&mut it.level))),
            )}
            <input
                type="text"
                aria-label="Flags"
                placeholder="Flags, like -DNDEBUG"
                spellcheck="false"
                prop:value=move || read(session, |program| program.flags.clone())
                on:input=move |event| session.edit_program(|program| program.flags = event_target_value(&event))
                on:keydown=move |event| if event.key() == "Enter" { session.compile() }
            />
            {button("Compile", "button small primary").tip("Make IR with clang (Ctrl Enter)").disabled(move || !is_idle()).on(move || session.compile())}
        </div>
    }
    .into_any()
}

/// The one thing to say over the editor.
#[derive(Clone, PartialEq)]
enum State {
    Compiler(Compiler),
    /// A download in progress. Its share is read apart, so that Cancel stays in place.
    Loading,
    Changed,
    Linked,
}

pub fn state() -> AnyView {
    let session = session();
    let state = move || match session.tab.compiler.get() {
        Compiler::Loading(_) => State::Loading,
        Compiler::Idle if read(session, |program| program.changed) => State::Changed,
        Compiler::Idle => State::Linked,
        other => State::Compiler(other),
    };
    let share = move || if let Compiler::Loading(share) = session.tab.compiler.get() { share } else { 1.0 };
    let cancel = move || button("Cancel", "button small").on(move || session.cancel_compile());
    let dismiss = move || session.forget_offer();
    let draw = move |state| match state {
        State::Compiler(Compiler::Offered { megabytes }) => {
            let words = format!(
                "Compiling needs clang, a download of up to {megabytes} MB from this site. Your code stays in the browser."
            );
            let agree = button("Download and compile", "button small primary").on(move || session.agree_and_compile());
            line("partial", "download", words, (agree, button("Not now", "button small").on(dismiss)).into_any())
        }
        State::Loading => {
            let bar = view! { <progress aria-label="Download of clang" value=share /> };
            line("partial", "download", "Fetching clang".to_owned(), (bar, cancel()).into_any())
        }
        State::Compiler(Compiler::Failed(reason)) => {
            line("bad", "error", reason, icon_button("Dismiss", "close").on(dismiss))
        }
        State::Compiler(_) => line("partial", "history", "Compiling…".to_owned(), cancel()),
        State::Changed => {
            line("warning", "history", "The results are not of this source yet.".to_owned(), ().into_any())
        }
        State::Linked => unlinked(session),
    };
    view! { <div class="compiler-state" role="status">{keyed(state, draw)}</div> }.into_any()
}

fn line(tone: &'static str, icon: &'static str, words: String, controls: AnyView) -> AnyView {
    view! { <div class="notice" data-tone=tone data-icon=icon><p>{words}</p>{controls}</div> }.into_any()
}

/// Why the lines are not linked, or may be off.
fn unlinked(session: Session) -> AnyView {
    let advised = move || {
        let matched = session.tab.matched.get();
        let mut notice = matched.notice?;
        if matched.paths.is_empty() && is_editable() && language(session) != Some(Language::Other) {
            notice.text.0.push(Piece { text: " Compile it here, or open its IR.".to_owned(), role: Role::Plain });
        }
        Some(notice)
    };
    keyed(advised, |found| found.map(|found| view! { <ul>{notice(&found)}</ul> }).into_any())
}

pub fn messages(mounted: Mounted) -> AnyView {
    let session = session();
    let message = move |Message { severity, message, extent }: Message| {
        let (tone, icon, name) = look_of(severity);
        let place = extent.map(|extent| {
            let start = extent.start;
            let go = move |_| mounted.get_untracked().iter().for_each(|editor| editor.go_to(start.line, start.column));
            view! { <span class="place link" role="link" tabindex="0" on:click=go>{format!("{}:{}", start.line, start.column + 1)}</span> }
        });
        view! { <li class="notice" data-tone=tone data-icon=icon><p><span class="unseen">{name}</span>{place}{message}</p></li> }
    };
    keyed(
        move || session.tab.messages.get(),
        move |all| {
            let list = |all: Vec<Message>| {
                view! { <ul class="notices" tabindex="0" aria-label="The compiler’s messages">{all.into_iter().map(message).collect_view()}</ul> }
            };
            (!all.is_empty()).then(|| list(all)).into_any()
        },
    )
}
