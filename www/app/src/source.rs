//! The source pane: the editor, how its text is read, and what is wrong with it.

use crate::host::editor::{self, Event, Lines};
use crate::host::page;
use crate::notices::{Notices, OfferToUndo, WayBack};
use crate::protocol::Request;
use crate::session::session;
use crate::widgets::{choice, keyed, switch};
use leptos::{html, prelude::*, task::spawn_local};

#[component]
pub fn Source() -> impl IntoView {
    let session = session();
    let holder = NodeRef::<html::Div>::new();
    let scrolled = Trigger::new();
    let editable = page::parameter("editable").is_none_or(|value| value != "false");
    holder.on_load(move |holder| {
        editor::mount(&holder, editable, move |event| match session.check(event) {
            Some(Event::Edited) => session.edited(),
            Some(Event::Replaced) => session.replaced(),
            Some(Event::PastedLink(link)) => spawn_local(session.open_pasted_link(link)),
            Some(Event::Scrolled) => scrolled.notify(),
            Some(Event::Picked(position)) => session.select_at(position),
            Some(Event::RunTo(line)) => session.run_to_line(line),
            None => {}
        });
    });
    let notes = move |cursor, line| {
        let Lines { first, last } = session.check(editor::drawn_around(line))?;
        Some(Request::Annotations { cursor, first, last })
    };
    session.follow_frames(
        move || {
            scrolled.track();
            notes(session.shown.get(), None).filter(|_| session.is_fresh())
        },
        move |cursor, frame| notes(cursor, session.line_to_reveal(frame)),
        move |_, reply| {
            if session.is_fresh() {
                editor::set_notes(reply.content("Annotations")?);
            }
            Ok(())
        },
    );

    Effect::new(move || editor::hide_debug_info(session.hide_debug.get()));

    view! {
        <section class="source" aria-label="Source" class:stale=move || session.overview.with(|it| it.stale)>
            <div class="bar source-bar">
                <h2 class="file-name">{session.name}</h2>
                {switch(
                    "Hide debug info",
                    "Hides debug records, locations and nodes, and keeps metadata such as !range. The text is not changed.",
                    session.hide_debug.into(),
                    Callback::new(move |hide| session.set_hide_debug(hide)),
                )}
                {switch(
                    "Strict",
                    "Reject what llvm-as rejects, instead of repairing pasted fragments.",
                    Signal::derive(move || session.options.with(|options| options.strict)),
                    Callback::new(move |strict| session.configure(|options| options.strict = strict)),
                )}
            </div>
            <Dumps />
            <Members />
            <div class="editor-holder" node_ref=holder />
            <Notices placed=true />
            <WayBack />
            <OfferToUndo />
        </section>
    }
}

/// Picks one of the dumps that `-print-after-all` wrote.
#[component]
fn Dumps() -> impl IntoView {
    let session = session();
    keyed(
        move || session.overview.with(|overview| overview.dumps.clone()),
        move |dumps| {
            if dumps.is_empty() {
                return ().into_any();
            }
            let titles = dumps.iter().zip(1..).map(|(dump, number): (_, u32)| format!("{number}. {}", dump.title));
            let titles = std::iter::once(format!("Choose one of {}", dumps.len())).chain(titles).collect();
            let read = dumps.iter().position(|dump| dump.is_chosen).map_or(0, |index| index + 1);
            let chosen = Signal::derive(move || session.options.with(|it| it.dump.map_or(read, |dump| dump as usize)));
            let choose = move |index| session.choose_dump((index > 0).then_some(index as u32));
            view! { <div class="bar">{choice("Pass dump", titles, chosen, Callback::new(choose))}</div> }.into_any()
        },
    )
}

/// Picks one of the modules in an archive, an object file or a bitcode file.
#[component]
fn Members() -> impl IntoView {
    let session = session();
    keyed(
        move || session.overview.with(|overview| overview.members.clone()),
        move |members| {
            if members.is_empty() {
                return ().into_any();
            }
            let titles = members.iter().zip(1..).map(|(name, number): (_, u32)| format!("{number}. {name}")).collect();
            let chosen =
                Signal::derive(move || session.options.with(|it| it.member.unwrap_or(1).saturating_sub(1) as usize));
            let choose = move |index| session.choose_member(index as u32 + 1);
            view! { <div class="bar">{choice("Module", titles, chosen, Callback::new(choose))}</div> }.into_any()
        },
    )
}
