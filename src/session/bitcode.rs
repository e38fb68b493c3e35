//! What the page says about a bitcode input: whose IDs it shows, and why a second file cannot be compared.

use crate::document::Document;
use crate::protocol::*;
use crate::render::compose::text;

/// A file to compare the input with.
pub(super) struct Second {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Second {
    /// Text stands for the bitcode that LLVM writes for it.
    pub fn read(&self, options: &Options) -> Box<Document> {
        let mut document = Document::read(self.bytes.clone(), &Options { llvm: options.llvm, ..Options::default() });
        if document.bitcode().is_none() && !document.has_errors() {
            let file = crate::bitcode::write(&document.module, &self.name, options.use_list_order);
            document = Document::read(file, &Options { llvm: Some(document.llvm()), ..Options::default() });
        }
        document.file_name = self.name.clone();
        Box::new(document)
    }
}

pub(super) fn describe(document: &Document, options: &Options, overview: &mut Overview) {
    if options.view == View::Bitcode {
        overview.notices.extend(document.second.as_deref().and_then(about_second));
    }
    if !options.view.has_profiles() || matches!(options.profile, Profile::Llvm39 | Profile::Dxil) {
        return;
    }
    let Some(ids) = document.file_ids() else { return };
    overview.file_use_list_order = ids.closer_mode();
    let keep = options.use_list_order;
    if ids.are_those_of(keep) {
        return;
    }
    overview.notices.push(if ids.are_those_of(!keep) {
        let sentence =
            text!["The file has other IDs: it was written ", if keep { "without" } else { "with" }, " use-list order."];
        let action = Action::change(options, |options| options.use_list_order = !keep);
        Notice::new(Severity::Note, sentence).offer("Show the file’s IDs", action)
    } else {
        let sentence = text![
            "These are the IDs that ",
            document.module.dialect.to_string(),
            " gives the module. The file has others."
        ];
        let action = Action::change(options, |options| options.view = View::Bitcode);
        Notice::new(Severity::Note, sentence).offer("Show the file’s IDs", action)
    });
}

fn about_second(second: &Document) -> Option<Notice> {
    let name = &second.file_name;
    let notice = match second.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Notice::new(Severity::Warning, text![name, " cannot be compared: ", &error.message]),
        None => Notice::new(
            Severity::Note,
            text!["Of the modules in ", name, ", the first is compared: ", second.members.first()?],
        ),
    };
    Some(notice.offer("Close it", Action::DropSecond))
}
