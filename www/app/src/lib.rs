//! The playground's user interface.
//!
//! It works out no result. The engine, in a worker, describes each step as panels of plain data ([`protocol`]), and this
//! crate draws whichever panels it is given. All state is in one [`session::Session`]. The editor, the worker's
//! client and storage are TypeScript, reached through [`host`].

mod controls;
mod dialogs;
mod figures;
mod host;
mod keys;
mod notices;
mod panels;
mod program;
mod results;
mod session;
mod shell;
mod source;
mod splitter;
mod text;
mod timeline;
mod widgets;

use irscope::view::protocol;

/// Draws the playground into the page's body.
pub fn start() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::Shell);
}
