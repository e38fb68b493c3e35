//! A permalink to what is on screen, and the snippets that embed it.

use super::export;
use crate::host::{HostError, editor, engine, page};
use crate::notices::notice;
use crate::protocol::{Request, Response};
use crate::session::{Status, session};
use crate::widgets::{button, count, keyed};
use leptos::{prelude::*, task::spawn_local};

/// Mail, chat and review tools start to cut links at about this many characters.
const LONG: usize = 8000;

pub fn draw() -> AnyView {
    let session = session();
    let only_function = RwSignal::new(false);
    let link = RwSignal::new(None::<Result<String, String>>);
    Effect::new(move || {
        link.set(None);
        let request = session.link_request(session.cursor.get_untracked(), only_function.get());
        match session.status.get() {
            Status::Running => {}
            Status::Halted(reason) => link.set(Some(Err(reason))),
            // Text with errors can be shared too, so this does not wait for a result.
            Status::Idle => spawn_local(async move {
                link.try_set(match engine::request(&request).await {
                    Ok(Response::Link(fragment)) => Some(Ok(fragment)),
                    Ok(other) => Some(Err(HostError::unexpected(other).to_string())),
                    Err(HostError::Lost) => None,
                    Err(error) => Some(Err(error.to_string())),
                });
            }),
        }
    });

    let too_long = move |reason: String| {
        let function = session.frame.with(|frame| frame.function.as_ref().map(|function| function.name.clone()));
        let cut = function.filter(|_| !only_function.get()).map(|name| {
            button(format!("Keep only @{name}"), "button small")
                .tip("Link to this function and what it needs. Your text is not changed.")
                .on(move || only_function.set(true))
        });
        view! {
            <div class="notice" data-tone="warning" data-icon="warning">
                <p>{reason}</p>
                {cut}
                {button("Download the file", "button small").on(move || session.download(export::input(session)))}
            </div>
        }
        .into_any()
    };
    keyed(
        move || link.get(),
        move |link| match link {
            None => view! { <p class="hint">"Making the link…"</p> }.into_any(),
            Some(Err(reason)) => too_long(reason),
            Some(Ok(fragment)) => {
                let length = count(fragment.len() as u32);
                let warning = (fragment.len() > LONG).then(|| {
                    too_long(format!("At {length} characters, this link is too long for many sites and chats."))
                });
                (warning, only_function.get().then(changes), fields(&fragment, only_function.get())).into_any()
            }
        },
    )
}

/// What comes out differently once the function stands alone.
fn changes() -> AnyView {
    let session = session();
    let found = RwSignal::new(None);
    session.follow(
        move || Some(Request::ChangesAlone { cursor: session.shown.get() }),
        move |_, reply| match reply.parse()? {
            Response::Notice(notice) => {
                found.set(Some(notice));
                Ok(())
            }
            other => Err(HostError::unexpected(other)),
        },
    );
    keyed(move || found.get(), |found| found.map(|found| view! { <ul>{notice(&found)}</ul> }).into_any())
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(text: &str) -> String {
    escape(text).replace('"', "&quot;")
}

fn fields(fragment: &str, only_function: bool) -> AnyView {
    let base = page::base();
    let link = format!("{base}#{fragment}");
    let folder = attribute(&base[..base.rfind('/').map_or(0, |slash| slash + 1)]);
    // The IR is what a reader without JavaScript sees.
    let plain = editor::short_text().filter(|_| !only_function && fragment.len() <= LONG).unwrap_or_default();
    let element = format!(
        "<script defer src=\"{folder}embed.js\"></script>\n\
         <irscope-playground permalink=\"{}\"><pre>\n{}</pre></irscope-playground>",
        attribute(&link),
        escape(&plain),
    );
    let frame = format!(
        "<iframe src=\"{}?embed=1#{fragment}\" title=\"irscope\" width=\"100%\" height=\"560\" \
         loading=\"lazy\" allow=\"clipboard-write\"></iframe>",
        attribute(&base),
    );
    let holds = match session().tab.program.get_untracked() {
        _ if only_function => "the function with what it needs".to_owned(),
        Some(program) => format!("the IR, {}", program.name),
        None => "the IR".to_owned(),
    };
    view! {
        {field("Link", link, "button primary")}
        <p class="hint">{format!("It holds {holds}, the view, its options and the step. Nothing is sent to a server.")}</p>
        {field("Embed as an element", element, "button")}
        {field("Embed as an iframe", frame, "button")}
    }
    .into_any()
}

fn field(label: &'static str, text: String, class: &'static str) -> AnyView {
    let session = session();
    let copied = text.clone();
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlTextAreaElement>(&event).select();
    let rows = if text.contains('\n') { "3" } else { "1" };
    view! {
        <div role="group" aria-label=label>
            <h3>{label}</h3>
            <div class="field">
                <textarea
                    readonly
                    wrap="off"
                    rows=rows
                    aria-label=label
                    prop:value=text
                    on:focus=select
                />
                {button("Copy", class).on(move || session.copy_text(&copied))}
            </div>
        </div>
    }
    .into_any()
}
