//! The steps that the notes of a source name. There may be as many notes as steps, so none may cost a search.

use crate::document::names::canonical;
use crate::document::{Document, Entity};
use crate::protocol::{Bookmark, Meaning};
use crate::render::analysis::Analysis;
use crate::trace::Step;
use rustc_hash::FxHashMap;

pub(super) struct Anchors {
    /// By [`Document::key`]. Of several with one key, the least.
    subjects: FxHashMap<String, Entity>,
    /// The steps of each kind about each subject.
    steps: FxHashMap<(Entity, String), Vec<Step>>,
}

impl Anchors {
    pub fn new(document: &Document, subjects: impl Iterator<Item = Entity>) -> Self {
        let mut by_key = FxHashMap::default();
        for subject in subjects {
            let least = by_key.entry(document.key(subject)).or_insert(subject);
            *least = subject.min(*least);
        }
        Anchors { subjects: by_key, steps: FxHashMap::default() }
    }

    /// `touches` gives all steps about a subject.
    pub fn step<'t>(
        &mut self,
        Meaning { subject: key, kind, nth }: &Meaning,
        analysis: &dyn Analysis,
        touches: impl FnOnce(Entity) -> &'t [Step],
    ) -> Option<Step> {
        let named = || self.subjects.get(key).or_else(|| self.subjects.get(&canonical(key))).copied();
        let subject = Bookmark::entry_number(key).map(Entity::Record).or_else(named)?;
        let of_kind = || touches(subject).iter().copied().filter(|&step| analysis.mark(step).kind == kind).collect();
        let steps = self.steps.entry((subject, kind.clone())).or_insert_with(of_kind);
        steps.get((*nth as usize).checked_sub(1)?).copied()
    }
}
