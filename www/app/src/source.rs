//! The source pane: the IR's editor, how its text is read and what is wrong with it; and the tabs that choose between
//! the IR and the program that it was compiled from.

use crate::host::editor::{self, Event, Lines};
use crate::notices::{Notices, OfferToUndo, WayBack};
use crate::program::ProgramTab;
use crate::protocol::Request;
use crate::session::{Pane, is_editable, session};
use crate::widgets::{button, choice, icon_button, keyed, switch, when};
use leptos::{html, prelude::*, task::spawn_local};

#[component]
pub fn Source() -> impl IntoView {
    let session = session();
    let holder = NodeRef::<html::Div>::new();
    let scrolled = Trigger::new();
    holder.on_load(move |holder| {
        editor::mount(&holder, is_editable(), move |event| match session.check(event) {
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

    let pane = session.tab.pane;
    let program = move || {
        view! { <div class="half program" class:away=move || pane.get() == Pane::Ir><ProgramTab /></div> }.into_any()
    };
    let ir_bar = || view! { <div class="bar ir-bar"><Dumps />{switches()}</div> }.into_any();
    view! {
        <section class="source" aria-label="Source" class:stale=move || session.overview.with(|it| it.stale)>
            <div class="bar source-bar">
                <FileTabs />
                {when(move || pane.get() == Pane::Ir, switches)}
            </div>
            {when(move || pane.get() != Pane::Ir || session.tab.program.with(Option::is_some), program)}
            <div class="half" class:away=move || pane.get() == Pane::Program>
                {keyed(move || pane.get() == Pane::Both, move |is_below| if is_below { ir_bar() } else { dumps_bar() })}
                <Members />
                <div class="editor-holder" node_ref=holder />
            </div>
            <Notices placed=true />
            <WayBack />
            <OfferToUndo />
        </section>
    }
}

/// An embed offers no source tab of its own accord.
#[component]
fn FileTabs() -> impl IntoView {
    let session = session();
    let pane = session.tab.pane;
    let tab = move |label: String, class, shown: Pane| {
        button(label, class).pressed(move || pane.get() == shown).on(move || pane.set(shown))
    };
    let program_name = move || session.tab.program.with(|program| program.as_ref().map(|program| program.name.clone()));
    let program_tab = move |name: Option<String>| match name {
        Some(name) => tab(name, "segment program-name", Pane::Program),
        None => tab("Source".to_owned(), "segment whole", Pane::Program),
    };
    let with_program = move || {
        let close = || icon_button("Close the source file", "close").on(move || session.close_program());
        (tab("Both".to_owned(), "segment whole", Pane::Both), (!session.embedded).then(close)).into_any()
    };
    let draw = move |has_tabs: bool| {
        match has_tabs {
        false => view! { <h2 class="file-name">{session.name}</h2> }.into_any(),
        true => view! {
            <h2 class="unseen">"Input"</h2>
            <div class="file-tabs" role="group" aria-label="Files">
                {keyed(program_name, program_tab)}
                {keyed(move || session.name.get(), move |name| tab(if name.is_empty() { "IR".to_owned() } else { name }, "segment file-name", Pane::Ir))}
                {when(move || program_name().is_some(), with_program)}
            </div>
        }
        .into_any(),
    }
    };
    keyed(move || program_name().is_some() || (!session.embedded && is_editable()), draw)
}

fn switches() -> AnyView {
    let session = session();
    let hide = switch(
        "Hide debug info",
        "Hides debug records, locations and nodes, and keeps metadata such as !range. The text is not changed.",
        session.hide_debug.into(),
        Callback::new(move |hide| session.set_hide_debug(hide)),
    );
    let strict = switch(
        "Strict",
        "Reject what llvm-as rejects, instead of repairing pasted fragments.",
        Signal::derive(move || session.options.with(|options| options.strict)),
        Callback::new(move |strict| session.configure(|options| options.strict = strict)),
    );
    (hide, strict).into_any()
}

fn dumps_bar() -> AnyView {
    let session = session();
    when(
        move || session.overview.with(|it| !it.dumps.is_empty()),
        || view! { <div class="bar"><Dumps /></div> }.into_any(),
    )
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
            choice("Pass dump", titles, chosen, Callback::new(choose))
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
