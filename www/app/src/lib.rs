//! The playground's user interface.

use leptos::prelude::*;

pub fn start() {
    console_error_panic_hook::set_once();
    mount_to_body(|| view! { <h1>"irscope"</h1> });
}
