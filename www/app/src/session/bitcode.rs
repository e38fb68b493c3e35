//! What only a bitcode input has: members, IDs of its own, and a second file to be compared with.

use super::{Reveal, Session};
use crate::host::{engine, page};
use crate::protocol::{Bookmark, Options, Overview};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

/// Whether the input has had its say on [`Options::use_list_order`].
#[derive(Clone, Copy, Default)]
pub(super) enum FileOrder {
    /// It has none: the options came with it, as those of a link or a draft do.
    #[default]
    Ignored,
    /// It will have, in the first view of IDs.
    Awaited,
    Followed {
        before: bool,
    },
}

impl Session {
    /// Each member is a module of its own. `number` counts from 1.
    pub fn choose_member(self, number: u32) {
        self.bookmark.update_value(Bookmark::leave_input);
        self.reveal.set_value(Some(Reveal::Function));
        let options = self.options_for_new_input();
        self.file_order.set_value(FileOrder::Awaited);
        self.configure(|old| {
            let llvm = old.llvm;
            *old = options;
            (old.llvm, old.member) = (llvm, Some(number));
        });
    }

    /// What the last file has set does not hold for the next.
    pub(super) fn options_for_new_input(self) -> Options {
        let mut options = self.options.get_untracked().for_new_input();
        if let FileOrder::Followed { before } = std::mem::take(&mut *self.file_order.write_value()) {
            options.use_list_order = before;
        }
        options
    }

    /// Takes on the mode that the file was written in. Says whether that has changed the options.
    pub(super) fn follow_file_order(self, overview: &Overview) -> bool {
        let (FileOrder::Awaited, Some(keep)) = (self.file_order.get_value(), overview.file_use_list_order) else {
            return false;
        };
        let before = self.options.with_untracked(|options| options.use_list_order);
        self.file_order.set_value(if keep == before { FileOrder::Ignored } else { FileOrder::Followed { before } });
        self.options.update(|options| options.use_list_order = keep);
        keep != before
    }

    pub(super) fn pick_second(self) {
        let picked = JsFuture::from(page::pick_file());
        spawn_local(async move {
            let Some(file) = picked.await.ok().and_then(|file| file.dyn_into::<File>().ok()) else { return };
            if self.fits(&file.name(), &file) {
                self.compare_with(Some(&file));
            }
        });
    }

    pub(super) fn compare_with(self, file: Option<&File>) {
        engine::set_second(file);
        self.rerun();
    }
}
