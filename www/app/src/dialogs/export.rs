//! The files that can be made of the module. Tables and the graph have their own buttons.

use crate::host::page;
use crate::protocol::{Download, Export, Overview, Program};
use crate::session::{Session, session};
use crate::widgets::{button, keyed};
use leptos::prelude::*;

pub fn input(session: Session) -> Download {
    Download { label: "The input, as it is".to_owned(), file_name: session.name.get_untracked(), export: Export::Input }
}

pub fn draw() -> AnyView {
    let session = session();
    keyed(move || session.overview.get(), move |overview| list(session, overview))
}

fn label(title: String, file_name: String) -> AnyView {
    view! { <div class="entry"><span class="entry-title">{title}</span><span class="entry-detail">{file_name}</span></div> }
        .into_any()
}

fn list(session: Session, Overview { mut downloads, bitcode, stale, .. }: Overview) -> AnyView {
    if downloads.iter().all(|download| download.export != Export::Input) {
        downloads.push(input(session));
    }
    let row = move |download: Download| {
        let Download { label: title, file_name, export } = download.clone();
        let is_text = export != Export::Bitcode && !(bitcode && export == Export::Input);
        view! {
            <li>
                {label(title, file_name)}
                {is_text.then(|| button("Copy", "button small").on(move || session.copy_export(export.clone())))}
                {button("Download", "button small").icon("download").on(move || session.download(download.clone()))}
            </li>
        }
    };
    let program = session.tab.program.get_untracked().map(|Program { name, text, .. }| {
        let (file_name, copied) = (name.clone(), text.clone());
        view! {
            <li>
                {label("The source file".to_owned(), name)}
                {button("Copy", "button small").on(move || session.copy_text(&copied))}
                {button("Download", "button small").icon("download").on(move || page::download(&file_name, "text/plain", &text.as_str().into()))}
            </li>
        }
    });
    view! {
        {stale.then(|| view! {
            <div class="notice" data-tone="warning" data-icon="warning">
                <p>"The input has errors, so nothing can be made of it until they are mended."</p>
            </div>
        })}
        <ul class="entries">{downloads.into_iter().map(row).collect_view()}{program}</ul>
        <p class="hint">"Each table has buttons for TSV and JSON above it, and the graph has one for SVG."</p>
    }
    .into_any()
}
