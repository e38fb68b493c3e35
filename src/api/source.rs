//! `why` by the words of the source: a line, a variable or a function.

use std::fmt;

use serde::Serialize;

use super::report::Site;
use super::why::Explanation;
use crate::document::later::Later;
use crate::document::{Document, Error, Report};
use crate::protocol::Options;
use crate::sort::SharedSort;
use crate::views::sccp::findings::{Item, global_name};
use crate::views::sccp::search::{self, Found};

/// The most things that one query explains, and the most of them that get remedies.
const MAX_ANSWERS: usize = 12;
const MAX_WITH_REMEDIES: usize = 3;

/// The explanations of all that a query names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answers {
    /// Checks come before other branches.
    pub answers: Vec<Answer>,
    /// How many more things it names.
    pub more: usize,
}

/// One of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The check, branch or division, unless a variable was asked about.
    pub site: Option<Site>,
    /// Of its condition or its divisor, or of the variable's value.
    #[serde(flatten)]
    pub explanation: Explanation,
}

impl Document {
    /// Explains the checks, branches and divisions of a line like `src/inflate.rs:1659` or of a function, or the values
    /// of a variable. Names are those of the source. The first three answers get `remedies`, if that is set.
    pub fn why_in_source(&self, options: &Options, query: &str, remedies: bool) -> Result<Report<Answers>, Error> {
        self.inquire(options, |inquest| {
            let (solved, document) = (inquest.solved, inquest.solved.document);
            let function = |found: &Found| match *found {
                Found::Site(site) => document.module.function_of(site.inst),
                Found::Value(value) => document.function_of(value.into()),
            };
            let mut found = search::find(document, query).map_err(Error::new)?;
            found.retain(|found| inquest.only.is_none() || function(found) == inquest.only);
            found.shared_sort_by_key(|found| matches!(found, Found::Site(site) if site.failure.is_none()));
            let first = found.first().ok_or_else(|| Error::new(format!("that function has nothing of `{query}`")))?;
            let (later, mut answers) = (Later::of(document), Vec::new());
            for found in found.iter().take(MAX_ANSWERS) {
                let (finding, subject) = match *found {
                    Found::Value(value) => (None, inquest.node(value.into())?),
                    Found::Site(site) => {
                        let Some(item) = Item::new(document, inquest.facts, later.as_ref(), site) else { continue };
                        (Some(Site::new(solved, &item, global_name(document, item.function))), item.subject)
                    }
                };
                let question = inquest.about(subject);
                let wants_remedies = remedies && answers.len() < MAX_WITH_REMEDIES;
                let found = if wants_remedies { question.remedies(usize::MAX) } else { Vec::new() };
                answers.push(Answer { site: finding, explanation: question.explain(&found) });
            }
            Ok((Answers { answers, more: found.len().saturating_sub(MAX_ANSWERS) }, function(first)))
        })
    }
}

impl fmt::Display for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Answer { site: finding, explanation }) in self.answers.iter().enumerate() {
            let (gap, subject) = (if index == 0 { "" } else { "\n" }, &explanation.causes[0].subject);
            match finding {
                Some(finding) => writeln!(f, "{gap}{finding} [{subject}]")?,
                None => writeln!(f, "{gap}{subject}")?,
            }
            explanation.fmt(f)?;
        }
        if self.more > 0 { writeln!(f, "\nAnd {} more. --function narrows the question.", self.more) } else { Ok(()) }
    }
}
