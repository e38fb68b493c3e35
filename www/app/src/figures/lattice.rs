//! A value's history, twice: as a path down the levels of the lattice, and state by state on a number line.

use crate::protocol::{Interval, LatticePath, LatticePoint, Level, Tone};
use crate::text::tone;
use leptos::prelude::*;

/// The levels from the top down. Not-constant and ranges lie side by side in the lattice, so they share a row.
const ROWS: [&str; 5] = ["unknown", "undef", "constant", "range, not-constant", "overdefined"];
const ROW_HEIGHT: usize = 15;
const LABEL_WIDTH: usize = 128;
const WIDTH: usize = 340;
const WIDEST_STEP: usize = 56;

fn row_and_tone(level: Level) -> (usize, Tone) {
    match level {
        Level::Unknown => (0, Tone::Pending),
        Level::Undef => (1, Tone::Partial),
        Level::Constant => (2, Tone::Good),
        Level::NotConstant | Level::Range => (3, Tone::Partial),
        Level::Overdefined => (4, Tone::Bad),
    }
}

pub fn view(
    path: Memo<LatticePath>,
    unsigned: Signal<bool>,
    on_seek: Callback<u32>,
    on_unsigned: Callback<bool>,
) -> impl IntoView {
    let reading = move |label: &'static str, value: bool| {
        let pressed = move || (unsigned.get() == value).to_string();
        view! { <button class="button small" aria-pressed=pressed on:click=move |_| on_unsigned.run(value)>{label}</button> }
    };
    let axis = Memo::new(move |_| path.read().axis.clone());
    let count = Memo::new(move |_| path.read().points.len());
    view! {
        <div class="lattice">
            {move || levels(&path.read().points)}
            <div class="lattice-history">
                <div class="lattice-head" hidden=move || axis.read().is_none()>
                    <span class="figure-label">"On the number line"</span>
                    <span role="group" aria-label="Read integers as">
                        {reading("Signed", false)} {reading("Unsigned", true)}
                    </span>
                </div>
                <ol aria-label="States, oldest first">
                    {move || (0..count.get()).map(|index| state(path, index, on_seek)).collect_view()}
                </ol>
                {move || axis.get().map(|(low, high)| view! { <p class="lattice-axis"><span>{low}</span><span>{high}</span></p> })}
            </div>
        </div>
    }
}

fn levels(points: &[LatticePoint]) -> AnyView {
    let stride = ((WIDTH - LABEL_WIDTH - 24) / points.len().saturating_sub(1).max(1)).min(WIDEST_STEP);
    let y_of = |row: usize| row * ROW_HEIGHT + ROW_HEIGHT / 2;
    let place = |index: usize| (LABEL_WIDTH + 12 + index * stride, y_of(row_and_tone(points[index].level).0));
    let rows = ROWS.iter().enumerate().map(|(row, &name)| {
        view! {
            <text x=LABEL_WIDTH - 6 y=y_of(row) + 4>{name}</text>
            <path class="rule" d=format!("M{LABEL_WIDTH} {}H{WIDTH}", y_of(row)) />
        }
    });
    let moves = (1..points.len()).map(|index| {
        let ((x0, y0), (x1, y1)) = (place(index - 1), place(index));
        view! { <path class="move" class:future=points[index].future d=format!("M{x0} {y0}L{x1} {y1}") /> }
    });
    let dots = points.iter().enumerate().map(|(index, point)| {
        let (x, y) = place(index);
        let radius = if is_now(points, index) { 6 } else { 4 };
        view! { <circle cx=x cy=y r=radius data-tone=tone(row_and_tone(point.level).1) class:future=point.future /> }
    });
    view! {
        <svg class="lattice-levels" viewBox=format!("0 0 {WIDTH} {}", ROWS.len() * ROW_HEIGHT) aria-hidden="true">
            {rows.collect_view()} {moves.collect_view()} {dots.collect_view()}
        </svg>
    }
    .into_any()
}

/// Whether the value is in this state at the cursor's step.
fn is_now(points: &[LatticePoint], index: usize) -> bool {
    points.iter().rposition(|point| !point.future) == Some(index)
}

/// The button outlives a step, so that it keeps the keyboard's focus when it is pressed.
fn state(path: Memo<LatticePath>, index: usize, on_seek: Callback<u32>) -> impl IntoView {
    let point = move || path.read().points.get(index).cloned();
    let content = move |point: LatticePoint| {
        let line = (!point.intervals.is_empty()).then(|| number_line(&point));
        view! {
            <span class="lattice-step">{format!("step {}", point.step)}</span>
            <code data-tone=tone(row_and_tone(point.level).1)>{point.label}</code>
            {line}
        }
    };
    view! {
        <li>
            <button
                class:future=move || point().is_some_and(|point| point.future)
                aria-current=move || is_now(&path.read().points, index).then_some("step")
                on:click=move |_| untrack(point).into_iter().for_each(|point| on_seek.run(point.step))
            >
                {move || point().map(content)}
            </button>
        </li>
    }
}

fn number_line(point: &LatticePoint) -> AnyView {
    let wraps = point.intervals.len() > 1;
    let bar = |Interval { from, to, first, last }: &Interval| {
        // Thousandths are finer than a pixel, and spare the page the code that prints floats.
        let share = |place: f64| format!("calc({} * 0.1%)", (place * 1000.0) as u32);
        let members = if first == last { first.clone() } else { format!("{first} to {last}") };
        let (off_left, off_right) = (wraps && *from <= 0.0, wraps && *to >= 1.0);
        view! {
            <span
                class="lattice-bar"
                class:off-left=off_left
                class:off-right=off_right
                style:left=format!("min({}, 100% - 6px)", share(*from))
                style:width=share(to - from)
                title=members
            ></span>
        }
    };
    view! {
        <span class="lattice-line" data-tone=tone(row_and_tone(point.level).1)>
            {point.intervals.iter().map(bar).collect_view()}
        </span>
    }
    .into_any()
}
