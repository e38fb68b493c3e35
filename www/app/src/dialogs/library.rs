//! The inputs that are there to open: the examples and the user's drafts.

use super::entry;
use crate::host::{drafts, drafts::Draft, page};
use crate::session::{Example, session};
use crate::widgets::{button, icon_button, keyed};
use leptos::{prelude::*, task::spawn_local};

pub fn examples() -> AnyView {
    let session = session();
    let example = move |example: &Example| {
        let example = example.clone();
        entry(example.title.clone(), example.summary.clone(), move || {
            session.dialog.set(None);
            session.open_example(&example);
        })
    };
    let group = move |group: &[Example]| {
        view! {
            <h3>{group[0].group.clone()}</h3>
            <div class="cards">{group.iter().map(example).collect::<Vec<_>>()}</div>
        }
    };
    keyed(
        move || session.examples.get(),
        move |all| all.chunk_by(|a, b| a.group == b.group).map(group).collect_view().into_any(),
    )
}

/// The first function's head, or else the first line, to know a draft by.
fn excerpt(text: &str) -> &str {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.starts_with("define")).or_else(|| lines.next()).unwrap_or("empty");
    &line[..line.floor_char_boundary(80)]
}

pub fn drafts() -> AnyView {
    let session = session();
    let deletions = RwSignal::new(0);
    let draft = move |draft: Draft| {
        let (id, name) = (draft.id(), draft.name());
        let time = page::describe_time(draft.saved_at());
        let detail = draft.text().map_or(time.clone(), |text| format!("{time} · {}", excerpt(&text)));
        let open = entry(name.clone(), detail, move || {
            session.dialog.set(None);
            spawn_local(session.open_draft(draft.clone()));
        });
        let asked = RwSignal::new(false);
        let delete = move |sure| {
            let id = id.clone();
            match sure {
                false => icon_button(&format!("Delete {name}"), "trash").on(move || asked.set(true)),
                true => button("Delete for good", "button small danger").on(move || {
                    drafts::remove(&id);
                    deletions.update(|count| *count += 1);
                }),
            }
        };
        view! { <li>{open}{keyed(move || asked.get(), delete)}</li> }
    };
    view! {
        <p class="hint">
            "Whatever you type is kept here, in this browser only. Opening something else starts a new draft."
        </p>
        {keyed(move || deletions.get(), move |_| {
            view! { <ul class="entries" data-empty="No drafts yet.">{drafts::list().into_iter().map(draft).collect_view()}</ul> }
                .into_any()
        })}
    }
    .into_any()
}
