//! A table of any length. Only the rows in sight are fetched and drawn.

use crate::host::page::{self, px};
use crate::protocol::{Column, Download, Export, PanelId, Request, Response, Row, Rows, Table, Text, Tone, Width};
use crate::session::{Session, session};
use crate::text::{rich_with, tone};
use crate::widgets::{boolean, button, keyed};
use leptos::{html, prelude::*};
use web_sys::KeyboardEvent;

/// The height of a row and of the head, as in the style sheet.
const ROW: i64 = 26;
/// Browsers cap an element's height. Past this, a pixel of scrolling moves the rows by more than one.
const TALLEST: i64 = 8_000_000;
/// Rows beyond each edge, for smooth scrolling.
const SPARE: u32 = 4;

/// Maps between the scroll position and the rows.
#[derive(Clone, Copy, Default, PartialEq)]
struct Scroll {
    rows: u32,
    /// The height of the window on the rows, without the head.
    height: i64,
    top: i64,
}

impl Scroll {
    fn full(self) -> i64 {
        i64::from(self.rows) * ROW
    }

    /// How far the rows could move, and how far the scroll bar can.
    fn travel(self) -> (i64, i64) {
        ((self.full() - self.height).max(1), (self.full().min(TALLEST) - self.height).max(1))
    }

    /// The distance from the first row to the top of the window.
    fn offset(self) -> i64 {
        let (rows, bar) = self.travel();
        self.top.min(bar) * rows / bar
    }

    fn window(self) -> (u32, u32) {
        let first = (self.offset() / ROW) as u32;
        ((first - first % SPARE).saturating_sub(SPARE), (self.height / ROW) as u32 + 3 * SPARE)
    }

    /// The scroll position that shows a row: the present one if it does.
    fn revealing(self, row: u32) -> i64 {
        let (start, offset) = (i64::from(row) * ROW, self.offset());
        if start >= offset && start + ROW <= offset + self.height {
            return self.top;
        }
        let (rows, bar) = self.travel();
        (start + (ROW - self.height) / 2).clamp(0, rows) * bar / rows
    }
}

#[component]
pub fn Tools(id: PanelId, title: Memo<String>, table: Memo<Table>, search: RwSignal<String>) -> impl IntoView {
    let session = session();
    let export = move |label: &'static str, export: Export| {
        button(label, "button quiet small export").tip(format!("Download this table as {label}")).on(move || {
            let words = title.get_untracked().to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            let file_name = session.file_name(&format!("{}.{}", words.trim_matches('-'), label.to_ascii_lowercase()));
            session.download(Download { label: label.to_owned(), file_name, export: export.clone() });
        })
    };
    view! {
        <div class="table-tools" class:idle=move || table.with(|table| table.rows == 0)>
            <input
                type="search"
                placeholder="Search"
                aria-label=move || format!("Search {}", title.get())
                on:input=move |event| search.set(event_target_value(&event))
            />
            {export("TSV", Export::Tsv(id))}
            {export("JSON", Export::Json(id))}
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
    let window = Memo::new(move |_| scroll.get().window());
    session.follow(
        move || {
            let (start, count) = window.get();
            Some(Request::Rows { cursor: session.shown.get(), panel: id, search: search.get(), start, count })
        },
        move |_, response| {
            if let Response::Rows(answer) = response {
                rows.set(answer);
            }
        },
    );

    let reveal = move |row: u32| {
        let wanted = scroll.get_untracked().revealing(row);
        top.set(wanted);
        // By the next frame the rows have their new height.
        request_animation_frame(move || {
            scroller.try_get_untracked().flatten().iter().for_each(|it| it.set_scroll_top(wanted as i32));
        });
    };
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
    let grid = Identity::new();
    // A step changes few rows, and the others are left alone.
    let row = move |index: u32| {
        let content = move || {
            let row = rows.with(|rows| row_at(rows, index).cloned())?;
            let selected = row.subject.is_some() && row.subject == session.shown.get().selection;
            Some((row, RowState { index, active: active.get() == Some(index), selected }, columns.get()))
        };
        keyed(content, move |it| {
            it.map(|(row, state, columns)| row_view(session, grid, &row, &columns, state)).into_any()
        })
    };
    let in_window = move || rows.with(|rows| rows.start..rows.start + rows.rows.len() as u32);
    let shift = move || {
        let scroll = scroll.get();
        px(i64::from(rows.with(|rows| rows.start)) * ROW - scroll.offset() + scroll.top.min(scroll.travel().1))
    };
    let drawn = move |row: &u32| in_window().contains(row);
    view! {
        <div
            class="table"
            class:nothing=move || scroll.get().rows == 0
            class:searching=searching
            role="grid"
            tabindex="0"
            aria-label=title
            aria-rowcount=move || (scroll.get().rows + 1).to_string()
            aria-activedescendant=move || active.get().filter(drawn).map(|row| grid.row(row))
            style=("--columns", move || template(&columns.read(), &lengths.read()))
            node_ref=scroller
            on:scroll=move |event| top.set(event_target::<web_sys::Element>(&event).scroll_top().into())
            on:keydown=keydown
        >
            {keyed(move || columns.get(), head)}
            <div class="rows" role="presentation" style:height=move || px(scroll.get().full().min(TALLEST))>
                <div role="presentation" style:top=shift><For each=in_window key=|index| *index children=row /></div>
            </div>
        </div>
    }
}

fn row_at(rows: &Rows, index: u32) -> Option<&Row> {
    rows.rows.get(index.checked_sub(rows.start)? as usize)
}

/// Tells one table's rows from another's in the document.
#[derive(Clone, Copy)]
struct Identity(u32);

impl Identity {
    fn new() -> Identity {
        static NEXT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        Identity(NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
    }

    fn row(self, index: u32) -> String {
        format!("row-{}-{index}", self.0)
    }
}

/// A diff's column of signs. Each row's tone draws the sign already, so the column is left to screen readers.
pub const SIGNS: &str = "±";

fn class_of(column: &Column) -> &'static str {
    match column.width {
        _ if column.title == SIGNS => "signs",
        Width::Number => "number",
        Width::Short => "short",
        Width::Wide => "wide",
    }
}

/// The most characters that each column has had to show.
fn widen(known: &[usize], columns: &[Column], rows: &[Row]) -> Vec<usize> {
    let longest = |(at, column): (usize, &Column)| {
        let length = |row: &Row| {
            let cell = row.cells.get(at).filter(|_| banner(row).is_none())?;
            let indent = if column.width == Width::Wide { 2 * usize::from(row.depth) } else { 0 };
            Some(indent + cell.0.iter().map(|piece| piece.text.chars().count()).sum::<usize>())
        };
        rows.iter().filter_map(length).chain(known.get(at).copied()).fold(column.title.len(), usize::max)
    };
    columns.iter().enumerate().map(longest).collect()
}

/// The grid's tracks. Wide columns share what the others leave, by their length.
fn template(columns: &[Column], lengths: &[usize]) -> String {
    let room = |characters: usize| characters * 15 / 2 + 14;
    let first_wide = columns.iter().find(|column| column.width == Width::Wide);
    let track = |(column, &length): (&Column, &usize)| match column.width {
        _ if column.title == SIGNS => "0 ".to_owned(),
        Width::Number => format!("{}px ", room(length.min(14)) + length.min(14)),
        Width::Short => format!("minmax({}px, {}px) ", room(length.min(11)), room(length.min(24))),
        Width::Wide => {
            let most = if Some(column) == first_wide { 70 } else { 40 };
            format!("minmax({}px, {}fr) ", room(length.min(12)), length.clamp(8, most))
        }
    };
    columns.iter().zip(lengths).map(track).collect()
}

/// The one cell of a heading that has nothing else to say. It runs across the columns.
fn banner(row: &Row) -> Option<&Text> {
    let mut filled = row.cells.iter().filter(|cell| cell.0.iter().any(|piece| !piece.text.is_empty()));
    filled.next().filter(|_| row.tone == Tone::Heading && filled.next().is_none())
}

fn head(columns: Vec<Column>) -> AnyView {
    let cell = |column: Column| {
        let (role, class) = (if column.title.is_empty() { "gridcell" } else { "columnheader" }, class_of(&column));
        view! { <div role=role class=class>{column.title}</div> }
    };
    view! { <div class="row head" role="row" aria-rowindex="1">{columns.into_iter().map(cell).collect_view()}</div> }
        .into_any()
}

/// Selects a row's subject, or goes to the step that made it.
fn activate(session: Session, row: &Row, to_step: bool) {
    match (row.subject, row.step) {
        (Some(subject), _) if !to_step => session.select(subject),
        (_, Some(step)) => session.seek(step),
        _ => {}
    }
}

#[derive(Clone, Copy, PartialEq)]
struct RowState {
    index: u32,
    active: bool,
    selected: bool,
}

fn row_view(session: Session, grid: Identity, row: &Row, columns: &[Column], state: RowState) -> AnyView {
    let indented = columns.iter().position(|column| column.width == Width::Wide);
    let cell = |text: &Text, class: &'static str, depth: u8| {
        view! {
            <div role="gridcell" class=class style=("--depth", depth.to_string())>{rich_with(text, state.active)}</div>
        }
    };
    let in_column = |(at, (text, column)): (usize, (&Text, &Column))| {
        cell(text, class_of(column), if Some(at) == indented { row.depth } else { 0 })
    };
    let cells = match banner(row) {
        Some(text) => vec![cell(text, "spanning", row.depth)],
        None => row.cells.iter().zip(columns).enumerate().map(in_column).collect(),
    };
    let target = Row { subject: row.subject, step: row.step, ..Row::default() };
    let double = target.clone();
    view! {
        <div
            class="row"
            class:active=state.active
            class:live=row.subject.is_some() || row.step.is_some()
            id=grid.row(state.index)
            role="row"
            data-tone=tone(row.tone)
            aria-rowindex=(state.index + 2).to_string()
            aria-selected=boolean(state.selected)
            on:click=move |_| activate(session, &target, false)
            on:dblclick=move |_| activate(session, &double, true)
        >
            {cells}
        </div>
    }
    .into_any()
}
