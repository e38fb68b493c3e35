//! The drawings. Each takes the facts of one [`Figure`] and decides only where they go on the screen.

mod bytes;
mod graph;
mod lattice;
mod picture;
mod shuffle;

pub use graph::Shape;

use crate::protocol::{Figure, Subject};
use leptos::prelude::*;
use std::mem::discriminant;

/// Shows a figure. `graph` is the shape behind a [`Figure::Graph`], once it has been fetched.
#[component]
pub fn FigureView(
    figure: Signal<Figure>,
    graph: ReadSignal<Option<Shape>, LocalStorage>,
    selected: Signal<Option<Subject>>,
    unsigned: Signal<bool>,
    on_select: Callback<Subject>,
    on_seek: Callback<u32>,
    on_unsigned: Callback<bool>,
) -> impl IntoView {
    macro_rules! part {
        ($variant:path) => {
            Memo::new(move |_| if let $variant(part) = figure.get() { part } else { Default::default() })
        };
    }

    // A drawing lives as long as the kind of figure stays, and keeps its camera and focus from step to step.
    let kind = Memo::new(move |_| figure.with(discriminant));
    move || {
        kind.with(|_| ());
        match figure.get_untracked() {
            Figure::Graph(_) => graph::view(part!(Figure::Graph), graph, selected, on_select).into_any(),
            Figure::Picture(_) => picture::view(part!(Figure::Picture), on_select).into_any(),
            Figure::Shuffle(_) => shuffle::view(part!(Figure::Shuffle)).into_any(),
            Figure::Lattice(_) => lattice::view(part!(Figure::Lattice), unsigned, on_seek, on_unsigned).into_any(),
            Figure::Bytes(_) => bytes::view(part!(Figure::Bytes)).into_any(),
            Figure::Causes(_) | Figure::Remedies(_) | Figure::Bars(_) => ().into_any(),
        }
    }
}
