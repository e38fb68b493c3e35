//! Draws the engine's sentences. Every piece becomes a text node, so nothing in the input can turn into markup.

use crate::protocol::{GLOSSARY, Piece, Role, Text, Tone};
use crate::session::{Session, session};
use leptos::prelude::*;

pub fn rich(text: &Text) -> AnyView {
    let session = session();
    text.0.iter().map(|it| piece(session, it)).collect::<Vec<_>>().into_any()
}

pub fn link(text: String, role: Role) -> AnyView {
    piece(session(), &Piece { text, role })
}

/// The element around a piece that is not plain.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    class: Option<&'static str>,
    role: Option<&'static str>,
    tabindex: Option<&'static str>,
    tip: Option<&'static str>,
}

impl Look {
    pub fn of(role: Role, tabbable: bool) -> Option<Look> {
        let focusable =
            |class| Look { class: Some(class), tabindex: Some(if tabbable { "0" } else { "-1" }), ..Look::default() };
        Some(match role {
            Role::Plain => return None,
            Role::Code => Look::default(),
            Role::Term(index) => Look { tip: GLOSSARY.get(usize::from(index)).map(|term| term.1), ..focusable("term") },
            // Not a <button>, which cannot wrap with the sentence around it.
            Role::Name(_) => Look { role: Some("link"), ..focusable("link name") },
            Role::Step(_) | Role::Line(_) => Look { role: Some("link"), ..focusable("link") },
        })
    }

    pub fn tag(self) -> &'static str {
        if self.class.is_some() { "span" } else { "code" }
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let all = [("class", self.class), ("role", self.role), ("tabindex", self.tabindex), ("data-tip", self.tip)];
        all.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }
}

fn piece(session: Session, piece: &Piece) -> AnyView {
    let (text, role) = (piece.text.clone(), piece.role);
    let click = move |event: web_sys::MouseEvent| {
        if follow(session, role) {
            event.stop_propagation();
        }
    };
    match Look::of(role, true) {
        None => text.into_any(),
        Some(Look { class: None, .. }) => view! { <code>{text}</code> }.into_any(),
        Some(Look { class, role, tabindex, tip }) => {
            view! { <span class=class role=role tabindex=tabindex data-tip=tip on:click=click>{text}</span> }.into_any()
        }
    }
}

/// Does what a click on a piece does, and says whether it is a link.
pub fn follow(session: Session, role: Role) -> bool {
    match role {
        Role::Name(subject) => session.select(subject),
        Role::Step(step) => session.seek(step),
        Role::Line(line) => session.point_at(line),
        Role::Plain | Role::Code | Role::Term(_) => return false,
    }
    true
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
