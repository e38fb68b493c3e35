//! A window on a file: each byte in hex above its bits, and the bits marked by the field that they belong to.
//!
//! A bitstream fills a byte from its lowest bit, so the bits are set lowest first; then a field is one unbroken run.

use crate::protocol::{BitField, Bytes};
use crate::text::rich;
use leptos::prelude::*;

/// A bitstream is made of 32-bit words.
const WORD: usize = 4;
/// How many colours figures.css has for fields.
const HUES: usize = 6;

type Pointed = RwSignal<Option<usize>>;

pub fn view(bytes: Memo<Bytes>) -> impl IntoView {
    let pointed = RwSignal::new(None);
    move || bytes.with(|bytes| draw(bytes, pointed))
}

fn draw(window: &Bytes, pointed: Pointed) -> AnyView {
    let mut owners = vec![None; window.bytes.len() * 8];
    for (index, field) in window.fields.iter().enumerate() {
        owners.iter_mut().skip(field.start as usize).take(field.bits as usize).for_each(|owner| *owner = Some(index));
    }
    let words = window.bytes.chunks(WORD).zip(owners.chunks(WORD * 8)).enumerate().map(|(row, (bytes, owners))| {
        let bytes = bytes.iter().zip(owners.chunks(8)).map(|(&value, owners)| byte(value, owners, pointed));
        view! {
            <div class="bytes-word">
                <span class="bytes-offset">{format!("{:06x}", window.offset as usize + row * WORD)}</span>
                {bytes.collect_view()}
            </div>
        }
    });
    let fields = window.fields.iter().enumerate().map(|(index, field)| legend(window, field, index, pointed));
    view! {
        <div class="bytes">
            <div class="bytes-grid">
                <p class="figure-label">"Bytes, each with its lowest bit first"</p>
                {words.collect_view()}
            </div>
            <ol class="bytes-fields" aria-label="Fields">{fields.collect_view()}</ol>
        </div>
    }
    .into_any()
}

fn byte(value: u8, owners: &[Option<usize>], pointed: Pointed) -> AnyView {
    let mut bits = (0..8).map(|bit| if value >> bit & 1 == 1 { '1' } else { '0' });
    let runs = owners.chunk_by(|a, b| a == b).map(|run| {
        let digits: String = bits.by_ref().take(run.len()).collect();
        marked(run[0], digits, pointed)
    });
    view! {
        <span class="bytes-byte" class:used=owners.iter().any(Option::is_some)>
            <span class="bytes-hex">{format!("{value:02x}")}</span>
            <span>{runs.collect_view()}</span>
        </span>
    }
    .into_any()
}

/// Text in a field's colour. Neighbouring fields also differ in the style of their underline.
fn marked(field: Option<usize>, text: String, pointed: Pointed) -> AnyView {
    let Some(field) = field else { return text.into_any() };
    view! {
        <span
            class="bytes-run"
            data-hue=field % HUES
            class:odd=field % 2 == 1
            class:pointed=move || pointed.get() == Some(field)
            on:pointerenter=move |_| pointed.set(Some(field))
            on:pointerleave=move |_| pointed.set(None)
        >
            {text}
        </span>
    }
    .into_any()
}

fn legend(window: &Bytes, field: &BitField, index: usize, pointed: Pointed) -> AnyView {
    let start = u64::from(window.offset) * 8 + u64::from(field.start);
    let size = format!("{} bit{}", field.bits, if field.bits == 1 { "" } else { "s" });
    view! {
        <li class:pointed=move || pointed.get() == Some(index)>
            <span class="bytes-offset" title="Offset in bits">{start}</span>
            {marked(Some(index), size, pointed)}
            <span>{rich(&field.label)}</span>
        </li>
    }
    .into_any()
}
