//! Short ways to build sentences, rows, panels and notices.

use crate::document::Entity;
use crate::document::names::code;
use crate::protocol::*;

/// Joins strings, numbers, [`Piece`]s, [`Text`]s and options of them: `text![cx.name(value), " gets the ID ", id, "."]`.
macro_rules! text {
    ($($part:expr),* $(,)?) => {{
        let mut text = $crate::protocol::Text::default();
        $($crate::render::compose::Part::append_to($part, &mut text);)*
        text
    }};
}
pub(crate) use text;

/// Anything that can stand in a sentence. There are thousands of calls, so the page's download wants none inlined.
pub(crate) trait Part {
    fn append_to(self, text: &mut Text);
}

impl Part for Piece {
    #[inline(never)]
    fn append_to(self, text: &mut Text) {
        match text.0.last_mut() {
            Some(last) if (last.role, self.role) == (Role::Plain, Role::Plain) => last.text.push_str(&self.text),
            _ if self.text.is_empty() => {}
            _ => text.0.push(self),
        }
    }
}

impl Part for Text {
    #[inline(never)]
    fn append_to(self, text: &mut Text) {
        self.0.into_iter().for_each(|piece| piece.append_to(text));
    }
}

impl<P: Part> Part for Option<P> {
    #[inline(never)]
    fn append_to(self, text: &mut Text) {
        if let Some(part) = self {
            part.append_to(text);
        }
    }
}

macro_rules! plain_parts {
    ($($type:ty),*) => {$(
        impl Part for $type {
            #[inline(never)]
            fn append_to(self, text: &mut Text) {
                Piece { text: self.to_string(), role: Role::Plain }.append_to(text);
            }
        }
    )*};
}
plain_parts!(&str, &String, String, u32, u64, usize);

impl Text {
    pub(crate) fn push(&mut self, part: impl Part) {
        part.append_to(self);
    }
}

pub(crate) fn step_link(text: impl ToString, step: u32) -> Piece {
    Piece { text: text.to_string(), role: Role::Step(step) }
}

/// "line 12", as a link.
pub(crate) fn line_link(line: u32) -> Piece {
    Piece { text: format!("line {line}"), role: Role::Line(line) }
}

/// Sets what stands between backticks as code.
pub(crate) fn with_code(words: &str) -> Text {
    let mut text = Text::default();
    if words.matches('`').count() % 2 == 1 {
        text.push(words);
        return text;
    }
    for (index, part) in words.split('`').enumerate() {
        if index % 2 == 0 { text.push(part) } else { text.push(code(part)) }
    }
    text
}

/// "1 use", "2 uses".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and c", or past `most` parts "a, b and 7 more".
pub(crate) fn listed<P: Part>(parts: impl ExactSizeIterator<Item = P>, most: usize) -> Text {
    let (len, mut list) = (parts.len(), Text::default());
    for (index, part) in parts.take(most).enumerate() {
        list.push((index > 0).then_some(if index + 1 == len { " and " } else { ", " }));
        list.push(part);
    }
    list.push((len > most).then(|| format!(" and {} more", len - most)));
    list
}

impl Row {
    pub(crate) fn new(cells: impl IntoIterator<Item = Text>) -> Row {
        Row { cells: cells.into_iter().collect(), ..Row::default() }
    }

    pub(crate) fn tone(self, tone: Tone) -> Row {
        Row { tone, ..self }
    }

    pub(crate) fn about(self, subject: impl Into<Entity>) -> Row {
        Row { subject: Some(subject.into().into()), ..self }
    }

    pub(crate) fn made_at(self, step: u32) -> Row {
        Row { step: Some(step), ..self }
    }
}

impl Panel {
    /// A panel in the main slot.
    pub(crate) fn new(id: PanelId, title: impl Into<String>, body: Body) -> Panel {
        Panel { id, title: title.into(), slot: Slot::Main, caption: Text::default(), offers: Vec::new(), body }
    }

    pub(crate) fn table(
        id: PanelId,
        title: impl Into<String>,
        columns: &[(&str, Width)],
        rows: u32,
        focus: Option<u32>,
    ) -> Panel {
        let columns = columns.iter().map(|&(title, width)| Column { title: title.to_owned(), width }).collect();
        Panel::new(
            id,
            title,
            Body::Table(Table { columns, rows, focus: focus.filter(|&row| row < rows), per_function: false }),
        )
    }

    pub(crate) fn figure(id: PanelId, title: impl Into<String>, figure: Figure) -> Panel {
        Panel::new(id, title, Body::Figure(figure))
    }

    pub(crate) fn slot(self, slot: Slot) -> Panel {
        Panel { slot, ..self }
    }

    pub(crate) fn caption(self, caption: impl Part) -> Panel {
        Panel { caption: text![caption], ..self }
    }

    pub(crate) fn offer(mut self, label: impl Into<String>, action: Action) -> Panel {
        self.offers.push(Offer { label: label.into(), action });
        self
    }
}

impl Notice {
    pub(crate) fn new(severity: Severity, text: impl Part) -> Notice {
        Notice { severity, text: text![text], extent: None, offers: Vec::new(), about_notes: false }
    }

    pub(crate) fn at(self, extent: Option<Extent>) -> Notice {
        Notice { extent, ..self }
    }

    pub(crate) fn offer(mut self, label: impl Into<String>, action: Action) -> Notice {
        self.offers.push(Offer { label: label.into(), action });
        self
    }
}

impl Action {
    /// Runs again with one thing changed.
    pub(crate) fn change(options: &Options, change: impl FnOnce(&mut Options)) -> Action {
        let mut options = options.clone();
        change(&mut options);
        Action::Configure(options)
    }
}
