//! The edits that would improve the selection. They come in one by one, as the engine tries them.

use crate::protocol::{Action, Export, Remedies, Request, Response, Text};
use crate::session::{Session, session};
use crate::text::rich;
use crate::widgets::{button, keyed};
use leptos::{prelude::*, task::spawn_local};

pub fn draw(known: &Remedies) -> AnyView {
    let session = session();
    let remedies = RwSignal::new(known.clone());
    // The same text may have been solved again, which forgets the search.
    Effect::new(move || {
        session.overview.track();
        spawn_local(search(session, remedies));
    });
    let list = move |found: Vec<Text>| {
        let items = (0..).zip(&found).map(|(index, text)| remedy(session, index, text));
        view! { <ul class="remedies">{items.collect_view()}</ul> }.into_any()
    };
    let status = move || {
        remedies.with(|remedies| match (remedies.done, remedies.found.is_empty()) {
            (false, _) => Some("Trying edits…"),
            (true, true) => Some("None of the edits that irscope tries makes this any better known."),
            (true, false) => None,
        })
    };
    view! {
        {keyed(move || remedies.with(|remedies| remedies.found.clone()), list)}
        <p class="prose remedies-status" role="status">{status}</p>
    }
    .into_any()
}

/// Asks for one experiment at a time, so that any other request waits for one at most.
async fn search(session: Session, remedies: RwSignal<Remedies>) {
    loop {
        let cursor = session.cursor.get_untracked();
        let is_shown = remedies.try_with_untracked(|shown| Some(shown.subject) == cursor.selection) == Some(true);
        if !is_shown || !session.is_fresh() {
            return;
        }
        let Some(Response::Remedies(Some(found))) = session.ask(Request::Remedies { cursor }).await else { return };
        let is_done = found.done;
        if remedies.try_set(found).is_some() || is_done {
            return;
        }
    }
}

fn remedy(session: Session, index: u32, text: &Text) -> AnyView {
    let apply = button("Apply", "button small").tip("Replace the text by the module with this edit");
    view! {
        <li class="advice" data-icon="bulb">
            <span>{rich(text)}</span>
            {apply.on(move || session.act(Action::Apply(Export::Remedy(index))))}
        </li>
    }
    .into_any()
}
