//! The function picker. The engine searches, so it is as quick for ten thousand functions as for ten.

use super::entry;
use crate::protocol::{FunctionEntry, Request, Response};
use crate::session::session;
use crate::widgets::{button, count, keyed, switch};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

const PAGE: u32 = 60;

#[derive(Clone, PartialEq)]
struct Found {
    search: String,
    total: u32,
    entries: Vec<FunctionEntry>,
}

pub fn draw() -> AnyView {
    let session = session();
    let only = Signal::derive(move || session.options.with(|options| options.function.is_some()));
    let (search, limit) = (RwSignal::new(String::new()), RwSignal::new(PAGE));
    let found = RwSignal::new(None::<Found>);
    session.follow(
        move || {
            session.overview.track();
            Some(Request::Functions { search: search.get(), start: 0, count: limit.get() })
        },
        move |request, reply| {
            if let (Request::Functions { search, .. }, Response::Functions { total, entries }) =
                (request, reply.parse()?)
            {
                found.set(Some(Found { search, total, entries }));
            }
            Ok(())
        },
    );

    let choose = move |function: &FunctionEntry| {
        session.dialog.set(None);
        session.show_function(function);
    };
    let function = move |function: FunctionEntry| {
        let FunctionEntry { name, demangled, line, blocks, .. } = function.clone();
        let size = format!("line {line} · {} block{}", count(blocks), if blocks == 1 { "" } else { "s" });
        let (title, detail) = match demangled {
            Some(demangled) => (demangled, format!("{size} · @{name}")),
            None => (format!("@{name}"), size),
        };
        view! { <li>{entry(title, detail, move || choose(&function))}</li> }
    };
    let list = move |found: Option<Found>| {
        let Some(Found { total, entries, .. }) = found else { return ().into_any() };
        if total == 0 {
            return view! { <p class="empty" role="status">"No function matches."</p> }.into_any();
        }
        let more = total.checked_sub(entries.len() as u32).filter(|more| *more > 0).map(|more| {
            button(format!("Show more ({} left)", count(more)), "button small").on(move || limit.update(|it| *it *= 2))
        });
        view! {
            <ul class="entries code">{entries.into_iter().map(function).collect_view()}</ul>
            {more}
        }
        .into_any()
    };
    // Enter must act on what was typed, so it waits for the list to catch up.
    let entered = RwSignal::new(false);
    Effect::new(move || {
        let best = found.get().filter(|found| found.search == search.get()).and_then(|it| it.entries.first().cloned());
        if let Some(best) = best.filter(|_| entered.get()) {
            choose(&best);
        }
    });
    let submit = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            event.prevent_default();
            entered.set(true);
        }
    };
    view! {
        <div class="finder" on:keydown=move_focus>
            <div class="finder-head">
                <input
                    type="search"
                    autofocus
                    placeholder="Search by name, mangled or not"
                    aria-label="Search functions"
                    on:input=move |event| {
                        entered.set(false);
                        search.set(event_target_value(&event));
                    }
                    on:keydown=submit
                />
                {switch("Trace only it", "Record the steps of one function alone.", only, Callback::new(move |it| session.trace_only(it)))}
            </div>
            {keyed(move || found.get(), list)}
        </div>
    }
    .into_any()
}

/// Lets the arrow keys walk from the search field through the list.
fn move_focus(event: KeyboardEvent) {
    let from = event_target::<HtmlElement>(&event);
    let item = from.closest("li").ok().flatten();
    let finder = || from.closest(".finder").ok().flatten();
    let (within, selector) = match (event.key().as_str(), item) {
        ("ArrowDown", None) => (finder(), ".entry"),
        ("ArrowDown", Some(item)) => (item.next_element_sibling(), ".entry"),
        ("ArrowUp", Some(item)) => {
            item.previous_element_sibling().map_or((finder(), "input"), |it| (Some(it), ".entry"))
        }
        _ => return,
    };
    if let Some(next) = within.and_then(|within| within.query_selector(selector).ok()?) {
        event.prevent_default();
        _ = next.unchecked_ref::<HtmlElement>().focus();
    }
}
