//! Everything that opens over the page, in one modal `<dialog>`, which traps the focus and gives it back.

mod export;
mod help;
mod library;
mod pin;
mod search;
mod share;

use crate::session::{Dialog, Toast, session};
use crate::widgets::{icon_button, keyed};
use leptos::{html, prelude::*};

#[component]
pub fn Dialogs() -> impl IntoView {
    let session = session();
    let element = NodeRef::<html::Dialog>::new();
    let close = move || session.dialog.set(None);
    let content = move |dialog: Option<Dialog>| {
        let (title, body) = match dialog {
            None => return ().into_any(),
            Some(Dialog::Examples) => ("Examples and lessons", library::examples()),
            Some(Dialog::Drafts) => ("Drafts", library::drafts()),
            Some(Dialog::Export) => ("Export", export::draw()),
            Some(Dialog::Share) => ("Share", share::draw()),
            Some(Dialog::Help) => ("How to use irscope", help::draw()),
            Some(Dialog::Search) => ("Search the module", search::draw()),
            Some(Dialog::Pin(argument)) => ("Pin an argument", pin::draw(argument)),
        };
        // The page's own messages are behind the dialog and inert.
        let before = session.toast.get();
        let message = move || match session.toast.get().filter(|toast| Some(toast) != before.as_ref()) {
            Some(Toast::Done(message) | Toast::Failed(message)) => message,
            None => String::new(),
        };
        // Once the content is there, its `autofocus` counts.
        Effect::new(move || _ = element.get().map(|element| element.show_modal()));
        view! {
            <div class="dialog-head">
                <h2 id="dialog-title">{title}</h2>
                <p role="status">{message}</p>
                {icon_button("Close", "close").on(close)}
            </div>
            <div class="dialog-body">{body}</div>
        }
        .into_any()
    };
    Effect::new(move || {
        if session.dialog.with(Option::is_none) {
            element.get().iter().for_each(|element| element.close());
        }
    });
    // Only a press on the backdrop has the dialog itself as its target.
    let outside = move |event: web_sys::MouseEvent| {
        if event.target() == event.current_target() {
            close();
        }
    };
    let closed = move |_: web_sys::Event| {
        if element.get_untracked().is_some_and(|element| !element.open()) {
            close();
        }
    };
    view! {
        <dialog aria-labelledby="dialog-title" node_ref=element on:close=closed on:mousedown=outside>
            {keyed(move || session.dialog.get(), content)}
        </dialog>
    }
}

/// A choice in a list: a title over a line of detail.
fn entry(title: String, detail: String, choose: impl Fn() + 'static) -> AnyView {
    view! {
        <button type="button" class="entry" on:click=move |_| choose()>
            <span class="entry-title">{title}</span>
            <span class="entry-detail">{detail}</span>
        </button>
    }
    .into_any()
}
