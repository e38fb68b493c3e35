//! What `why`, `reduce` and `report` share: finding the subject by its name, and a solve that can explain itself.

use crate::document::names::canonical;
use crate::document::{Document, Entity, Error, Report};
use crate::explain::facts::{Facts, Node};
use crate::explain::provenance::Provenance;
use crate::ir::Global;
use crate::protocol::Options;
use crate::render::compose::listed;
use crate::views::sccp::solved::Solved;
use crate::views::sccp::why::{is_plain, node_of};
use crate::views::sccp::{document_for, search};

/// How many of several meanings of a name an error lists.
const MAX_LISTED: usize = 8;

pub(super) struct Question<'a> {
    pub solved: &'a Solved<'a>,
    pub facts: &'a Facts<'a>,
    pub subject: Node,
    /// There are no pins and no clones, so a printed module gives the same states.
    pub is_plain: bool,
}

/// A solve that can explain itself.
pub(super) struct Inquest<'a> {
    pub solved: &'a Solved<'a>,
    pub facts: &'a Facts<'a>,
    /// The function that the options keep to.
    pub only: Option<Global>,
    is_plain: bool,
}

impl<'a> Inquest<'a> {
    pub fn about(&self, subject: Node) -> Question<'a> {
        Question { solved: self.solved, facts: self.facts, subject, is_plain: self.is_plain }
    }

    pub fn node(&self, entity: Entity) -> Result<Node, Error> {
        let document = self.solved.document;
        let unsolved =
            || document.error(document.span(entity), format!("this run does not solve {}", document.label(entity)));
        node_of(self.facts, entity, self.only).ok_or_else(unsolved)
    }
}

impl Document {
    /// `answer` also gives the one function that it is about, if there is one, for the notes on unoptimized code.
    pub(super) fn inquire<T>(
        &self,
        options: &Options,
        answer: impl FnOnce(&Inquest) -> Result<(T, Option<Global>), Error>,
    ) -> Result<Report<T>, Error> {
        let refuse = |error| self.refusal(&error);
        let document = document_for(self, options).map_err(refuse)?;
        let only = document.chosen_function(options).map_err(refuse)?;
        let mut provenance = Provenance::new(only);
        let (solved, _) = Solved::new(&document, options, &mut provenance).map_err(refuse)?;
        let facts = solved.facts(&provenance);
        let (value, function) =
            answer(&Inquest { solved: &solved, facts: &facts, only, is_plain: is_plain(&document, options) })?;
        Ok(solved.report(value, function))
    }

    pub(super) fn ask<T>(
        &self,
        options: &Options,
        function: &str,
        subject: &str,
        answer: impl FnOnce(&Question) -> Result<T, Error>,
    ) -> Result<Report<T>, Error> {
        self.inquire(options, |inquest| {
            let document = inquest.solved.document;
            let function = document.one_function(function)?;
            let node = inquest.node(document.one_local(function, subject)?)?;
            Ok((answer(&inquest.about(node))?, Some(function)))
        })
    }

    fn one_function(&self, name: &str) -> Result<Global, Error> {
        let bare = name.trim_start_matches('@');
        match search::functions(self, name)[..] {
            [only] => Ok(only),
            [] => {
                let near = search::near_misses(bare, search::function_names(self));
                Err(Error::new(format!("the module defines no function @{bare}{near}")))
            }
            ref several => {
                let labels = listed(several.iter().map(|&function| self.label(function)), MAX_LISTED);
                Err(Error::new(format!("several functions are called `{name}`: {labels}")))
            }
        }
    }

    /// By its name in the IR, or else by that of its variable in the source.
    fn one_local(&self, function: Global, name: &str) -> Result<Entity, Error> {
        if let Some(entity) = self.local_named(function, name) {
            return Ok(entity);
        }
        let message = match search::variables(self, Some(function), name).collect::<Vec<_>>()[..] {
            [only] => return Ok(only.into()),
            [] => {
                let labels = self.module.locals(function).filter(|&value| self.module.name_of(value).is_some());
                let names = labels.map(|value| self.label(value)).chain(search::variable_names(self, Some(function)));
                format!(
                    "{} has no value, block or edge {name}{}",
                    self.label(function),
                    search::near_misses(name, names)
                )
            }
            ref several => {
                let labels = listed(several.iter().map(|&value| self.label(value)), MAX_LISTED);
                format!("the variable `{name}` is several values in turn: {labels}")
            }
        };
        Err(self.error(self.span(function), message))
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
