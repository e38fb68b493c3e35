//! A table's columns: their head, and how wide each is.

use crate::protocol::{Column, Role, Row, Text, Tone, Width};
use leptos::prelude::*;

/// A diff's column of signs. Each row's tone draws the sign already, so the column is left to screen readers.
pub const SIGNS: &str = "±";

pub fn class_of(column: &Column) -> &'static str {
    match column.width {
        _ if column.title == SIGNS => "signs",
        Width::Number => "number",
        Width::Short | Width::Place => "short",
        Width::Wide => "wide",
    }
}

/// A chain such as "relative 3 = value 14 = %sum" has its answer last, so it is cut at its start. So is a place.
pub fn cell_class(column: &Column, text: &Text) -> &'static str {
    let is_chain = text.0.first().is_some_and(|first| first.role == Role::Plain && first.text.ends_with(" = "));
    match column.width {
        Width::Wide if is_chain => "wide chain",
        Width::Place => "short chain",
        _ => class_of(column),
    }
}

/// The most characters that each column has had to show.
pub fn widen(known: &[usize], columns: &[Column], rows: &[Row]) -> Vec<usize> {
    let longest = |(at, column): (usize, &Column)| {
        let length = |row: &Row| {
            let cell = row.cells.get(at).filter(|_| banner(row).is_none())?;
            let indent = if column.width == Width::Wide { 2 * usize::from(row.depth) } else { 0 };
            Some(indent + cell.0.iter().map(|piece| piece.text.chars().count()).sum::<usize>())
        };
        rows.iter().filter_map(length).chain(known.get(at).copied()).fold(column.title.len() + 1, usize::max)
    };
    columns.iter().enumerate().map(longest).collect()
}

/// The grid's tracks. Wide columns share what the others leave, by their length.
pub fn template(columns: &[Column], lengths: &[usize]) -> String {
    let room = |characters: usize| characters * 15 / 2 + 14;
    let first_wide = columns.iter().find(|column| column.width == Width::Wide);
    let track = |(column, &length): (&Column, &usize)| match column.width {
        _ if column.title == SIGNS => "0 ".to_owned(),
        Width::Number => format!("{}px ", room(length.min(14)) + length.min(14)),
        Width::Short | Width::Place => format!("minmax({}px, {}px) ", room(length.min(11)), room(length.min(24))),
        Width::Wide => {
            let most = if Some(column) == first_wide { 70 } else { 40 };
            format!("minmax({}px, {}fr) ", room(length.min(12)), length.clamp(8, most))
        }
    };
    columns.iter().zip(lengths).map(track).collect()
}

/// The one cell of a heading that has nothing else to say. It runs across the columns.
pub fn banner(row: &Row) -> Option<&Text> {
    let mut filled = row.cells.iter().filter(|cell| cell.0.iter().any(|piece| !piece.text.is_empty()));
    filled.next().filter(|_| row.tone == Tone::Heading && filled.next().is_none())
}

pub fn head(columns: Vec<Column>) -> AnyView {
    let cell = |column: Column| {
        let (role, class) = (if column.title.is_empty() { "gridcell" } else { "columnheader" }, class_of(&column));
        view! { <div role=role class=class>{column.title}</div> }
    };
    view! { <div class="row head" role="row" aria-rowindex="1">{columns.into_iter().map(cell).collect_view()}</div> }
        .into_any()
}
