//! One value's uses in two columns, as a reader would link them and as they are in memory, with a strand from each
//! use to itself. Read down the left column, the numbers that the strands lead to are the shuffle that is written.

use crate::{protocol::Shuffle, text::rich};
use leptos::prelude::*;

/// How many colours figures.css has for strands.
const HUES: u32 = 6;

pub fn view(shuffle: Memo<Shuffle>) -> impl IntoView {
    let pointed = RwSignal::new(None::<u32>);
    move || shuffle.with(|shuffle| draw(shuffle, pointed))
}

fn draw(shuffle: &Shuffle, pointed: RwSignal<Option<u32>>) -> AnyView {
    if shuffle.memory.is_empty() {
        return ().into_any();
    }
    // Of a long list only the start is drawn, so its uses need not be neighbours in memory.
    let mut in_memory = shuffle.reader.clone();
    in_memory.sort_unstable();
    let place = |index: u32| in_memory.partition_point(|&other| other < index);
    let is_pointed = move |index: u32| move || pointed.get() == Some(index);
    let use_at = |index: u32| {
        let user = shuffle.memory.get(place(index));
        view! {
            <li
                data-hue=index % HUES
                class:pointed=is_pointed(index)
                on:pointerenter=move |_| pointed.set(Some(index))
                on:pointerleave=move |_| pointed.set(None)
            >
                <span class="shuffle-index">{index}</span>
                <span class="shuffle-use" title=user.map(ToString::to_string)>{user.map(rich)}</span>
            </li>
        }
    };
    let rows = shuffle.memory.len().max(shuffle.reader.len());
    let strands = shuffle.reader.iter().enumerate().map(|(row, &index)| {
        let end = place(index);
        let path = format!("M0 {row}.5C.5 {row}.5 .5 {end}.5 1 {end}.5");
        view! { <path d=path data-hue=index % HUES class:pointed=is_pointed(index) /> }
    });
    view! {
        <div class="shuffle">
            <p class="figure-label">"As a reader would build it"</p>
            <p class="figure-label shuffle-memory">"In memory"</p>
            <ol class="shuffle-reader" aria-label="Order that a reader would build">
                {shuffle.reader.iter().copied().map(use_at).collect_view()}
            </ol>
            <div class="shuffle-strands">
                <svg viewBox=format!("0 0 1 {rows}") preserveAspectRatio="none" aria-hidden="true">
                    {strands.collect_view()}
                </svg>
            </div>
            <ol class="shuffle-memory" aria-label="Order in memory">
                {in_memory.iter().copied().map(use_at).collect_view()}
            </ol>
            {(shuffle.omitted > 0).then(|| view! { <p class="shuffle-rest">{shuffle.omitted}" more uses follow in the reader’s list. The table of uses has them all."</p> })}
        </div>
    }
    .into_any()
}
