//! Draws the engine's sentences. Every piece becomes a text node, so nothing in the input can turn into markup.

use crate::host::editor;
use crate::protocol::{GLOSSARY, Piece, Role, Text, Tone};
use crate::session::{Session, session};
use leptos::prelude::*;

pub fn rich(text: &Text) -> AnyView {
    rich_with(text, true)
}

/// With `tabbable` off, Tab passes over the links, as it does in the rows of a table other than the current one.
pub fn rich_with(text: &Text, tabbable: bool) -> AnyView {
    let session = session();
    text.0.iter().map(|it| piece(session, it, tabbable)).collect::<Vec<_>>().into_any()
}

pub fn link(text: String, role: Role) -> AnyView {
    piece(session(), &Piece { text, role }, true)
}

fn piece(session: Session, piece: &Piece, tabbable: bool) -> AnyView {
    let (text, role) = (piece.text.clone(), piece.role);
    let tabindex = if tabbable { "0" } else { "-1" };
    match role {
        Role::Plain => text.into_any(),
        Role::Code => view! { <code>{text}</code> }.into_any(),
        Role::Term(index) => {
            let meaning = GLOSSARY.get(usize::from(index)).map(|(_, meaning)| *meaning);
            view! { <span class="term" tabindex=tabindex data-tip=meaning>{text}</span> }.into_any()
        }
        // Not a <button>, which cannot wrap with the sentence around it.
        Role::Name(_) | Role::Step(_) | Role::Line(_) => {
            let class = if matches!(role, Role::Name(_)) { "link name" } else { "link" };
            let click = move |event: web_sys::MouseEvent| {
                event.stop_propagation();
                follow(session, role);
            };
            view! { <span class=class role="link" tabindex=tabindex on:click=click>{text}</span> }.into_any()
        }
    }
}

fn follow(session: Session, role: Role) {
    match role {
        Role::Name(subject) => session.select(subject),
        Role::Step(step) => session.seek(step),
        Role::Line(line) => editor::point_at(line),
        Role::Plain | Role::Code | Role::Term(_) => {}
    }
}

/// The value of a `data-tone` attribute.
pub fn tone(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Pending => "pending",
        Tone::Current => "current",
        Tone::Live => "live",
        Tone::Good => "good",
        Tone::Partial => "partial",
        Tone::Bad => "bad",
        Tone::Dead => "dead",
        Tone::Added => "added",
        Tone::Removed => "removed",
        Tone::Changed => "changed",
        Tone::Warning => "warning",
        Tone::Heading => "heading",
    }
}
