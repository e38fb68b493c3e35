//! What `why` and `reduce` share: finding the subject by its name, and a solve that can explain itself.

use crate::document::names::canonical;
use crate::document::{Document, Entity, Error, Report};
use crate::explain::facts::{Facts, Node};
use crate::explain::provenance::Provenance;
use crate::ir::Global;
use crate::protocol::Options;
use crate::views::sccp::document_for;
use crate::views::sccp::solved::Solved;
use crate::views::sccp::why::{is_plain, node_of};

pub(super) struct Question<'a> {
    pub solved: &'a Solved<'a>,
    pub facts: &'a Facts<'a>,
    pub subject: Node,
    /// There are no pins and no clones, so a printed module gives the same states.
    pub is_plain: bool,
}

impl Document {
    pub(super) fn ask<T>(
        &self,
        options: &Options,
        function: &str,
        subject: &str,
        answer: impl FnOnce(&Question) -> Result<T, Error>,
    ) -> Result<Report<T>, Error> {
        let refuse = |error| self.refusal(&error);
        let document = document_for(self, options).map_err(refuse)?;
        let missing = || Error::new(format!("the module defines no function @{}", function.trim_start_matches('@')));
        let function = document.function_named(function).ok_or_else(missing)?;
        let missing = || {
            let message = format!("{} has no value, block or edge {subject}", document.label(function));
            document.error(document.span(function), message)
        };
        let entity = document.local_named(function, subject).ok_or_else(missing)?;
        let only = document.chosen_function(options).map_err(refuse)?;
        let mut provenance = Provenance::new(only);
        let (solved, _) = Solved::new(&document, options, &mut provenance).map_err(refuse)?;
        let facts = solved.facts(&provenance);
        let unsolved =
            || document.error(document.span(entity), format!("this run does not solve {}", document.label(function)));
        let subject = node_of(&facts, entity, only).ok_or_else(unsolved)?;
        let value =
            answer(&Question { solved: &solved, facts: &facts, subject, is_plain: is_plain(&document, options) })?;
        Ok(solved.report(value, Some(function)))
    }

    fn local_named(&self, function: Global, written: &str) -> Option<Entity> {
        let module = &self.module;
        let find = |name: &str| {
            let label = canonical(&format!("%{}", name.trim().trim_start_matches('%')));
            module.locals(function).find(|&value| self.label(value) == label)
        };
        let edge = || {
            let (from, to) = written.split_once("->")?;
            let (from, to) = (find(from)?.as_block()?, find(to)?.as_block()?);
            module.block_successors(from).any(|successor| successor == to).then_some(Entity::Edge(from, to))
        };
        if written == "ret" { Some(function.into()) } else { find(written).map(Entity::from).or_else(edge) }
    }
}
