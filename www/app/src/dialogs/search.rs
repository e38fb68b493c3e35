//! The search across the module: for a function, a variable or a line of the source. The engine searches, so it is as
//! quick for ten thousand functions as for ten.

use super::entry;
use crate::protocol::{FunctionEntry, Match, Matches, Request, Response, Subject};
use crate::session::session;
use crate::text::rich;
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

    let named = RwSignal::new((String::new(), Matches::default()));
    session.follow(
        move || {
            session.overview.track();
            Some(Request::Find { search: search.get() })
        },
        move |request, reply| {
            if let (Request::Find { search }, Response::Matches(matches)) = (request, reply.parse()?) {
                named.set((search, matches));
            }
            Ok(())
        },
    );
    // Both lists change at once, so that neither moves the other under the pointer.
    let both = Memo::new(move |last: Option<&Option<(Found, Matches)>>| {
        let (asked, matches) = named.get();
        let fresh = found.get().filter(|found| found.search == asked).map(|found| (found, matches));
        fresh.or_else(|| last?.clone())
    });

    let select = move |subject: Subject| {
        session.dialog.set(None);
        session.select(subject);
    };
    let value = move |Match { title, detail, subject, .. }: Match| {
        view! { <li>{entry(title, detail, move || select(subject))}</li> }.into_any()
    };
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
        view! { <li>{entry(title, detail, move || choose(&function))}</li> }.into_any()
    };
    let list = move |both: Option<(Found, Matches)>| {
        let Some((Found { total, entries, search }, Matches { matches, more: unlisted, hint })) = both else {
            return ().into_any();
        };
        if total == 0 && matches.is_empty() {
            let words = hint.map_or_else(|| "Nothing matches.".into_any(), |hint| rich(&hint));
            return view! { <p class="empty" role="status">{words}</p> }.into_any();
        }
        let unlisted =
            (unlisted > 0).then(|| view! { <p class="hint">{format!("{} more values match.", count(unlisted))}</p> });
        let more = total.checked_sub(entries.len() as u32).filter(|more| *more > 0).map(|more| {
            button(format!("Show more ({} left)", count(more)), "button small").on(move || limit.update(|it| *it *= 2))
        });
        let (first, last) = around(&search, &entries, matches);
        let rows =
            first.into_iter().map(value).chain(entries.into_iter().map(function)).chain(last.into_iter().map(value));
        let rows: Vec<AnyView> = rows.collect();
        view! {
            <ul class="entries code">{rows}</ul>
            {more}
            {unlisted}
        }
        .into_any()
    };
    // Enter must act on what was typed, so it waits for the list to catch up.
    let entered = RwSignal::new(false);
    Effect::new(move || {
        let Some((found, named)) = both.get().filter(|(found, _)| found.search == search.get() && entered.get()) else {
            return;
        };
        let (first, last) = around(&found.search, &found.entries, named.matches);
        match (first.first(), found.entries.first(), last.first()) {
            (Some(best), ..) | (None, None, Some(best)) => select(best.subject),
            (None, Some(best), _) => choose(best),
            (None, None, None) => {}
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
                    placeholder="A function, a variable, or a line like main.c:12"
                    aria-label="Search the module"
                    on:input=move |event| {
                        entered.set(false);
                        search.set(event_target_value(&event));
                    }
                    on:keydown=submit
                />
                {switch("Trace only it", "Record the steps of one function alone.", only, Callback::new(move |it| session.trace_only(it)))}
            </div>
            {keyed(move || both.get(), list)}
        </div>
    }
    .into_any()
}

/// The matches that go before the functions, and those that go after: a whole name comes before a part of one.
fn around(search: &str, functions: &[FunctionEntry], matches: Vec<Match>) -> (Vec<Match>, Vec<Match>) {
    let names_function = functions.first().is_some_and(|best| best.name == search.trim().trim_start_matches('@'));
    matches.into_iter().partition(|found| found.exact && !names_function)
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
