//! A table of any length. Only the rows in sight are fetched and drawn.

use super::columns::{head, template, widen};
use super::rows::{Drawn, RowState};
use super::scroll::{ROW, Scroll, TALLEST};
use crate::host::HostError;
use crate::host::engine::Reply;
use crate::host::page::{self, px};
use crate::protocol::{Body, Download, Export, Frame, PanelId, Request, Response, Row, Rows, Table, TableQuery};
use crate::session::{Session, session};
use crate::text::follow;
use crate::widgets::{button, keyed};
use leptos::{html, prelude::*};
use std::sync::atomic::{AtomicU32, Ordering};
use web_sys::{KeyboardEvent, MouseEvent};

/// Rows beyond each edge: for a step, in case the table's height changes with it, and for scrolling by hand.
const SPARE_AT_STEP: u32 = 2;
const SPARE_BY_HAND: u32 = 8;

#[component]
pub fn Tools(id: PanelId, title: Memo<String>, table: Memo<Table>, search: RwSignal<String>) -> impl IntoView {
    let session = session();
    let export = move |label: &'static str, export: fn(TableQuery) -> Export| {
        button(label, "button quiet small export")
            .tip(format!("Download this table as {label}, or the rows that match the search"))
            .on(move || {
                let words = title.get_untracked().to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
                let file_name =
                    session.file_name(&format!("{}.{}", words.trim_matches('-'), label.to_ascii_lowercase()));
                let export = export(TableQuery { panel: id, search: search.get_untracked() });
                session.download(Download { label: label.to_owned(), file_name, export });
            })
    };
    view! {
        <div class="table-tools" class:idle=move || table.with(|table| table.rows == 0 && !table.per_function) && search.read().is_empty()>
            <input
                type="search"
                placeholder="Search"
                aria-label=move || format!("Search {}", title.get())
                prop:value=search
                on:input=move |event| search.set(event_target_value(&event))
            />
            {export("TSV", Export::Tsv)}
            {export("JSON", Export::Json)}
        </div>
    }
}

#[component]
pub fn Grid(id: PanelId, title: Memo<String>, table: Memo<Table>, search: RwSignal<String>) -> impl IntoView {
    let session = session();
    let scroller = NodeRef::<html::Div>::new();
    let rows = RwSignal::new(Rows::default());
    let (top, height) = (RwSignal::new(0), RwSignal::new(0));
    // The row that the keyboard is on.
    let active = RwSignal::new(None::<u32>);
    let searching = move || search.with(|search| !search.is_empty());
    let scroll = Memo::new(move |_| Scroll {
        rows: if searching() { rows.with(|rows| rows.total) } else { table.with(|table| table.rows) },
        height: height.get(),
        top: top.get(),
    });
    let spare = RwSignal::new(0);
    let window = Memo::new(move |_| Some(scroll.get()).filter(|it| it.height > 0).map(|it| it.window(spare.get())));
    // Until the element has caught up with `top`, its scroll events tell of where it was.
    let behind = StoredValue::new(false);
    let scroll_to = move |wanted: i64| {
        if wanted == top.get_untracked() {
            return;
        }
        top.set(wanted);
        behind.set_value(true);
        // By the next frame the rows have their new height.
        request_animation_frame(move || {
            if let Some(element) = scroller.try_get_untracked().flatten() {
                element.set_scroll_top(top.get_untracked() as i32);
                behind.set_value(false);
            }
        });
    };
    let reveal = move |row: u32| scroll_to(scroll.get_untracked().revealing(row));
    let scrolled = move |event| {
        if !behind.get_value() {
            top.set(event_target::<web_sys::Element>(&event).scroll_top().into());
        }
    };

    let request = move |cursor, (start, count)| Request::Rows { cursor, panel: id, search: search.get(), start, count };
    // Where the frame on its way will have the table scrolled to.
    let prefetched = StoredValue::new(None::<(Request, i64)>);
    let prefetch = move |cursor, frame: &Frame| {
        let Body::Table(next) = &frame.panel(id)?.body else { return None };
        let now = Some(scroll.get()).filter(|it| it.height > 0)?;
        let mut ahead = Scroll { rows: if searching() { now.rows } else { next.rows }, ..now };
        let moved = next.focus.filter(|_| !searching() && next.focus != table.read().focus);
        ahead.top = moved.map_or(ahead.top, |row| ahead.revealing(row));
        let request = request(cursor, ahead.window(spare.get().max(SPARE_AT_STEP)));
        prefetched.set_value(moved.map(|_| (request.clone(), ahead.top)));
        Some(request)
    };
    let take = move |request, reply: Reply| {
        let answer = match reply.parse()? {
            Response::Rows(answer) => answer,
            other => return Err(HostError::unexpected(other)),
        };
        let arrived = prefetched.write_value().take_if(|(it, _)| *it == request);
        arrived.into_iter().for_each(|(_, wanted)| scroll_to(wanted));
        if rows.with_untracked(|rows| *rows != answer) {
            rows.set(answer);
        }
        Ok(())
    };
    session.follow_frames(move || Some(request(session.shown.get(), window.get()?)), prefetch, take);

    Effect::new(move || {
        let Some(element) = scroller.get() else { return };
        page::on_resize(&element.clone(), move || {
            _ = height.try_set((i64::from(element.client_height()) - ROW).max(ROW))
        });
    });
    let focus = Memo::new(move |_| (table.with(|table| table.focus).filter(|_| !searching()), height.get()));
    Effect::new(move || {
        if let (Some(row), 1..) = focus.get() {
            active.set(Some(row));
            reveal(row);
        }
    });

    let keydown = move |event: KeyboardEvent| {
        let Scroll { rows: total, height, .. } = scroll.get();
        let (page, at) = ((height / ROW) as u32, active.get());
        let row = match event.key().as_str() {
            "ArrowDown" => at.map_or(0, |at| at + 1),
            "ArrowUp" => at.unwrap_or(0).saturating_sub(1),
            "PageDown" => at.unwrap_or(0) + page,
            "PageUp" => at.unwrap_or(0).saturating_sub(page),
            "Enter" if event.target() == event.current_target() => {
                let row = rows.with(|rows| row_at(rows, at?).cloned());
                return row.into_iter().for_each(|row| activate(session, &row, event.shift_key()));
            }
            _ => return,
        };
        event.prevent_default();
        let row = row.min(total.saturating_sub(1));
        active.set(Some(row));
        reveal(row);
    };

    let columns = Memo::new(move |_| table.with(|table| table.columns.clone()));
    // Columns only ever widen, so that they stand still while the rows change.
    let lengths = Memo::new(move |last: Option<&Vec<usize>>| {
        widen(last.map_or(&[], Vec::as_slice), &columns.read(), &rows.read().rows)
    });
    let holder = NodeRef::<html::Div>::new();
    let drawn = StoredValue::new_local(Drawn::new(new_id_prefix()));
    let selection = Memo::new(move |_| session.shown.get().selection);
    Effect::new(move || {
        let (rows, columns, active, selection) = (rows.read(), columns.read(), active.get(), selection.get());
        let state = |index, row: &Row| RowState {
            index,
            active: active == Some(index),
            selected: selection.is_some() && row.subject == selection,
        };
        holder
            .get()
            .iter()
            .for_each(|holder| drawn.write_value().show(holder, rows.start, &rows.rows, &columns, state));
    });
    // A search must not hide the row of what has just been selected.
    Effect::new(move || {
        let selection = selection.get();
        let is_drawn = rows.read_untracked().rows.iter().any(|row| row.subject == selection);
        if selection.is_some() && !is_drawn && table.read_untracked().focus.is_some() && untrack(searching) {
            search.set(String::new());
        }
    });
    let click = move |event: MouseEvent, to_step: bool| {
        let Some((index, role)) = drawn.with_value(|drawn| drawn.clicked(&event)) else { return };
        if to_step || !follow(session, role) {
            row_at(&rows.read_untracked(), index).cloned().into_iter().for_each(|row| activate(session, &row, to_step));
        }
    };
    let shift = move || {
        let scroll = scroll.get();
        px(i64::from(rows.with(|rows| rows.start)) * ROW - scroll.offset() + scroll.top.min(scroll.travel().1))
    };
    let active_id = move || {
        let row = active.get().filter(|&row| row_at(&rows.read(), row).is_some())?;
        Some(format!("{}{row}", drawn.read_value().id_prefix))
    };
    view! {
        <div
            class="table"
            class:nothing=move || scroll.get().rows == 0 && !searching()
            role="grid"
            tabindex="0"
            aria-label=title
            aria-rowcount=move || (scroll.get().rows + 1).to_string()
            aria-activedescendant=active_id
            style=("--columns", move || template(&columns.read(), &lengths.read()))
            node_ref=scroller
            on:scroll=scrolled
            on:pointerenter=move |_| spare.set(SPARE_BY_HAND)
            on:pointerleave=move |event| spare.set(if event.pointer_type() == "touch" { SPARE_BY_HAND } else { 0 })
            on:keydown=keydown
            on:click=move |event| click(event, false)
            on:dblclick=move |event| click(event, true)
        >
            {keyed(move || columns.get(), head)}
            <div class="rows" role="presentation" style:height=move || px(scroll.get().full().min(TALLEST))>
                <div role="presentation" style:top=shift node_ref=holder />
            </div>
        </div>
        <p class="no-match" role="status">{move || (searching() && rows.read().total == 0).then_some("No row matches.")}</p>
    }
}

fn row_at(rows: &Rows, index: u32) -> Option<&Row> {
    rows.rows.get(index.checked_sub(rows.start)? as usize)
}

/// Tells one table's rows from another's in the document.
fn new_id_prefix() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("row-{}-", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Selects a row's subject, or goes to the step that made it.
fn activate(session: Session, row: &Row, to_step: bool) {
    match (row.subject, row.step) {
        (Some(subject), _) if !to_step => session.select(subject),
        (_, Some(step)) => session.seek(step),
        _ => {}
    }
}
