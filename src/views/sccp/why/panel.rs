//! Causes, remedies and the reproducer in the page.
//!
//! The causes come with the frame. Remedies take many solves, so the page asks for one experiment at a time, and other
//! requests get their turn in between.

use std::cell::{OnceCell, RefCell, RefMut};

use super::reproducer::reproducer;
use super::{Teller, Told, is_plain, node_of};
use crate::document::Entity;
use crate::document::names::code;
use crate::explain::facts::{Facts, Node};
use crate::explain::graph::{Link, Tree};
use crate::explain::outcome::Outcome;
use crate::explain::provenance::Provenance;
use crate::explain::remedy::RemedySearch;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::text;
use crate::views::sccp::panels::WHY;
use crate::views::sccp::solved::Solved;
use crate::views::sccp::{SccpView, sign};

const REMEDIES: PanelId = 30;

/// The most links of a chain on the page.
const MAX_LINKS: usize = 200;

/// What is kept between requests.
#[derive(Default)]
pub struct Inquiry {
    /// A trace may be cut or kept to one function, so this comes from a solve of its own, at the first selection.
    provenance: OnceCell<Option<Provenance>>,
    last: RefCell<Option<Asked>>,
}

struct Asked {
    subject: Node,
    tree: Tree,
    search: Option<RemedySearch>,
}

impl SccpView<'_> {
    pub(in crate::views::sccp) fn facts(&self) -> Option<Facts<'_>> {
        let solved = &self.run.solved;
        let solve = || {
            let mut provenance = Provenance::new(self.run.only);
            Solved::new(solved.document, &self.options, &mut provenance).is_ok().then_some(provenance)
        };
        Some(solved.facts(self.inquiry.provenance.get_or_init(solve).as_ref()?))
    }

    fn inquire(&self, entity: Entity) -> Option<(Facts<'_>, RefMut<'_, Asked>)> {
        let facts = self.facts()?;
        let subject = node_of(&facts, entity, self.run.only)?;
        let mut last = self.inquiry.last.borrow_mut();
        last.take_if(|asked| asked.subject != subject);
        let new = || Asked { subject, tree: Tree::new(&facts, subject), search: None };
        let asked = RefMut::map(last, |last| last.get_or_insert_with(new));
        Some((facts, asked))
    }

    pub(in crate::views::sccp) fn why_panels(&self, at: At, selection: Entity) -> Vec<Panel> {
        let Some((facts, asked)) = self.inquire(selection) else { return Vec::new() };
        let (teller, tree) = (Teller::new(&self.run.solved, &facts, asked.subject, sign(at)), &asked.tree);
        let more = tree.is_cut.then_some(" Select a cause to see more of what lies behind it.");
        let mut why = Panel::figure(WHY, "Why", Figure::Causes(causes(tree, 0, &teller))).caption(text![
            "How it ends, and why. The root: ",
            tree.root.describe(),
            ".",
            more
        ]);
        if !is_plain(self.run.solved.document, &self.options) {
            return vec![why.slot(Slot::Detail)];
        }
        let (label, file_name) = ("Reproducer".to_owned(), "reproducer.ll".to_owned());
        why = why
            .offer(&label, Action::Download(Download { label: label.clone(), file_name, export: Export::Reproducer }));
        let is_open = !Outcome::of(facts.module, facts.solution, asked.subject).is_settled();
        let remedies = is_open.then(|| {
            Panel::figure(REMEDIES, "What would help", Figure::Remedies(remedies(&asked, &teller, selection)))
                .caption("Each edit was made on a copy, and the copy was solved.")
        });
        std::iter::once(why).chain(remedies).map(|panel| panel.slot(Slot::Detail)).collect()
    }

    /// Makes one more experiment for the selection.
    pub(in crate::views::sccp) fn seek_remedies(&self, at: At) -> Option<Remedies> {
        let selection = at.selection.filter(|_| is_plain(self.run.solved.document, &self.options))?;
        let (facts, mut asked) = self.inquire(selection)?;
        let subject = asked.subject;
        asked.search.get_or_insert_with(|| RemedySearch::new(&facts, subject)).advance(facts.input);
        Some(remedies(&asked, &Teller::new(&self.run.solved, &facts, subject, sign(at)), selection))
    }

    /// The module with a remedy that has been found for the selection.
    pub(in crate::views::sccp) fn remedied(&self, at: At, index: u32) -> Option<Vec<u8>> {
        let (facts, asked) = self.inquire(at.selection?)?;
        let remedy = asked.search.as_ref()?.found.get(index as usize)?;
        Some(self.run.solved.document.printed(&remedy.apply(facts.input)))
    }

    /// A reproducer of the selection, or else of the shown function's result.
    pub(in crate::views::sccp) fn reproducer(&self, at: At) -> Result<Vec<u8>, String> {
        let solved = &self.run.solved;
        if !is_plain(solved.document, &self.options) {
            return Err("A reproducer cannot hold pins or clones. Remove them first.".to_owned());
        }
        let result = at.function.filter(|&function| solved.known.tracks(function)).map(Entity::from);
        let found = at.selection.or(result).and_then(|entity| self.inquire(entity));
        let (facts, asked) = found.ok_or("Select the value, block or edge that the reproducer is to show.")?;
        reproducer(solved, &facts, asked.subject).map_err(|reason| format!("There is no reproducer: {reason}."))
    }
}

fn causes(tree: &Tree, chain: usize, teller: &Teller) -> Vec<Cause> {
    let cause = |(link, told): (&Link, Told)| Cause {
        text: told.text,
        subject: Some(told.subject.into()),
        step: told.step,
        line: told.line,
        origin: told.origin,
        loss: told.loss,
        branches: link.branches.iter().map(|&branch| causes(tree, branch, teller)).collect(),
    };
    let some = |positions| teller.tell_some(tree, chain, positions).map(cause);
    let count = tree.chains[chain].len();
    if count <= MAX_LINKS + 1 {
        return some(0..count).collect();
    }
    let gap = text![count - MAX_LINKS - 1, " more links, which ", code("irscope why"), " lists."];
    some(0..MAX_LINKS).chain([Cause { text: gap, ..Cause::default() }]).chain(some(count - 1..count)).collect()
}

fn remedies(asked: &Asked, teller: &Teller, selection: Entity) -> Remedies {
    let found = asked.search.iter().flat_map(|search| &search.found);
    Remedies {
        subject: selection.into(),
        found: found.map(|remedy| teller.remedy(remedy, asked.subject)).collect(),
        done: asked.search.as_ref().is_some_and(RemedySearch::is_done),
    }
}
