//! What the page is for, and its keys.

use crate::keys::{KEYS, OTHER_KEYS};
use leptos::prelude::*;

fn row(meaning: &'static str, keys: Vec<&'static str>) -> AnyView {
    let key = |key: &'static str| if key == "…" { key.into_any() } else { view! { <kbd>{key}</kbd> }.into_any() };
    view! {
        <div>
            <dt>{meaning}</dt>
            <dd>{keys.into_iter().map(key).collect::<Vec<_>>()}</dd>
        </div>
    }
    .into_any()
}

pub fn draw() -> AnyView {
    let bound = KEYS.iter().map(|(meaning, keys)| row(meaning, keys.iter().map(|(name, _)| *name).collect()));
    let others = OTHER_KEYS.iter().map(|(meaning, keys)| row(meaning, keys.to_vec()));
    view! {
        <p>
            "Paste or drop LLVM IR, choose a view and press Play. Click a value to see why it is as it is, and a line \
             number to run to that line. The Source tab takes C or C++, or the file that your IR was made from. Nothing \
             leaves your browser. The "
            <a href="manual/index.html" target="_blank">"manual"</a>
            " has the rest."
        </p>
        <h3>"Keys"</h3>
        <dl class="keys">{bound.chain(others).collect::<Vec<_>>()}</dl>
    }
    .into_any()
}
