//! The elements of a table's rows.
//!
//! A seek changes every row in sight. Building them as views took a quarter of its time, so these elements stay, and
//! only what differs is written to them.

use super::columns::{banner, cell_class};
use crate::protocol::{Column, Piece, Role, Row, Text, Width};
use crate::text::{Look, tone};
use crate::widgets::boolean;
use leptos::prelude::document;
use std::collections::VecDeque;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{Element, HtmlElement, MouseEvent, Node};

#[derive(Clone, Copy, PartialEq)]
pub struct RowState {
    pub index: u32,
    pub active: bool,
    pub selected: bool,
}

#[derive(Default)]
pub struct Drawn {
    /// Each row's ID is this and its index.
    pub id_prefix: String,
    start: u32,
    rows: VecDeque<DrawnRow>,
}

struct DrawnRow {
    element: Marked,
    cells: Vec<DrawnCell>,
}

struct DrawnCell {
    element: Marked,
    depth: u8,
    pieces: Vec<DrawnPiece>,
}

struct DrawnPiece {
    piece: Piece,
    look: Option<Look>,
    /// An element around `text`, or that itself.
    node: Node,
    text: Node,
}

/// An element, and the values of the attributes that change.
struct Marked(Element, Vec<String>);

impl Marked {
    fn new(role: &str, parent: &Element) -> Marked {
        let element = document().create_element("div").unwrap_throw();
        _ = element.set_attribute("role", role);
        _ = parent.append_child(&element);
        Marked(element, Vec::new())
    }

    /// The names must be the same each time.
    fn set(&mut self, attributes: &[(&str, &str)]) {
        self.1.resize(attributes.len(), String::new());
        for (&(name, value), old) in attributes.iter().zip(&mut self.1).filter(|((_, value), old)| value != old) {
            _ = self.0.set_attribute(name, value);
            value.clone_into(old);
        }
    }
}

impl Drawn {
    pub fn new(id_prefix: String) -> Drawn {
        Drawn { id_prefix, ..Drawn::default() }
    }

    pub fn show(
        &mut self,
        parent: &Element,
        start: u32,
        rows: &[Row],
        columns: &[Column],
        state: impl Fn(u32, &Row) -> RowState,
    ) {
        self.rotate(parent, start);
        self.rows.drain(rows.len().min(self.rows.len())..).for_each(|row| row.element.0.remove());
        self.rows.resize_with(rows.len(), || DrawnRow { element: Marked::new("row", parent), cells: Vec::new() });
        for ((drawn, row), index) in self.rows.iter_mut().zip(rows).zip(start..) {
            drawn.show(row, columns, state(index, row), &self.id_prefix);
        }
    }

    /// After a short scroll, the elements that have left at one end come in at the other, and the rest stay as they are.
    fn rotate(&mut self, parent: &Element, start: u32) {
        let old = std::mem::replace(&mut self.start, start);
        let distance = old.abs_diff(start) as usize;
        for _ in 0..if distance < self.rows.len() / 2 { distance } else { 0 } {
            if start > old {
                _ = parent.append_child(&self.rows[0].element.0);
                self.rows.rotate_left(1);
            } else {
                self.rows.rotate_right(1);
                _ = parent.prepend_with_node_1(&self.rows[0].element.0);
            }
        }
    }

    /// The index of the row that was clicked, and the role of the piece under the pointer.
    pub fn clicked(&self, event: &MouseEvent) -> Option<(u32, Role)> {
        let target: Node = event.target()?.dyn_into().ok()?;
        let (row, index) = self.rows.iter().zip(self.start..).find(|(row, _)| row.element.0.contains(Some(&target)))?;
        let piece = row.cells.iter().flat_map(|cell| &cell.pieces).find(|piece| piece.node == target);
        Some((index, piece.map_or(Role::Plain, |it| it.piece.role)))
    }
}

impl DrawnRow {
    fn show(&mut self, row: &Row, columns: &[Column], state: RowState, id_prefix: &str) {
        let class = match (row.subject.is_some() || row.step.is_some(), state.active) {
            (false, false) => "row",
            (false, true) => "row active",
            (true, false) => "row live",
            (true, true) => "row live active",
        };
        self.element.set(&[
            ("class", class),
            ("id", &format!("{id_prefix}{}", state.index)),
            ("data-tone", tone(row.tone)),
            // The head is row 1.
            ("aria-rowindex", &(state.index + 2).to_string()),
            ("aria-selected", boolean(state.selected)),
        ]);
        let indented = columns.iter().position(|column| column.width == Width::Wide);
        let in_column =
            |(at, (text, column))| (text, cell_class(column, text), if Some(at) == indented { row.depth } else { 0 });
        let cells: Vec<_> = match banner(row) {
            Some(text) => vec![(text, "spanning", row.depth)],
            None => row.cells.iter().zip(columns).enumerate().map(in_column).collect(),
        };
        self.cells.drain(cells.len().min(self.cells.len())..).for_each(|cell| cell.element.0.remove());
        let new_cell = || DrawnCell { element: Marked::new("gridcell", &self.element.0), depth: 0, pieces: Vec::new() };
        self.cells.resize_with(cells.len(), new_cell);
        for (drawn, (text, class, depth)) in self.cells.iter_mut().zip(cells) {
            drawn.element.set(&[("class", class)]);
            drawn.show(text, depth, state.active);
        }
    }
}

impl DrawnCell {
    /// Tab passes over the links of a row that is not `active`.
    fn show(&mut self, text: &Text, depth: u8, active: bool) {
        let element = &self.element.0;
        if std::mem::replace(&mut self.depth, depth) != depth {
            _ = element.unchecked_ref::<HtmlElement>().style().set_property("--depth", &depth.to_string());
        }
        let pairs = self.pieces.iter().zip(&text.0);
        let alike = pairs.take_while(|(drawn, piece)| drawn.look == Look::of(piece.role, active)).count();
        self.pieces.drain(alike..).for_each(|drawn| _ = element.remove_child(&drawn.node));
        for (drawn, piece) in self.pieces.iter_mut().zip(&text.0) {
            if drawn.piece.text != piece.text {
                drawn.text.set_node_value(Some(&piece.text));
            }
            drawn.piece.clone_from(piece);
        }
        self.pieces.extend(text.0[alike..].iter().map(|piece| DrawnPiece::new(element, piece, active)));
    }
}

impl DrawnPiece {
    fn new(parent: &Element, piece: &Piece, active: bool) -> DrawnPiece {
        let (text, look) = (Node::from(document().create_text_node(&piece.text)), Look::of(piece.role, active));
        let wrapped = look.map(|look| {
            let element = document().create_element(look.tag()).unwrap_throw();
            look.attributes().for_each(|(name, value)| _ = element.set_attribute(name, value));
            _ = element.append_child(&text);
            Node::from(element)
        });
        let node = wrapped.unwrap_or_else(|| text.clone());
        _ = parent.append_child(&node);
        DrawnPiece { piece: piece.clone(), look, node, text }
    }
}
