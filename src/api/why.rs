//! `why`: the causes of a value's final state, and the edits that would improve it.

use std::fmt;

use serde::Serialize;

use super::question::Question;
use crate::document::{Document, Error, Report};
use crate::explain::Root;
use crate::explain::facts::Node;
use crate::explain::graph::Tree;
use crate::explain::outcome::{node_text, state_text};
use crate::explain::remedy::{self, RemedySearch};
use crate::num::Sign;
use crate::protocol::Options;
use crate::text::print::Printer;
use crate::views::sccp::why::{Quote, Teller};

/// How many causes in branches the text shows, unless it is formatted with `{:#}`.
const MAX_SHOWN: usize = 12;

/// Why something ends in its state.
///
/// It displays as the main chain, the nearest branches, the root and the remedies; with `{:#}`, with all branches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The main chain of causes, from what was asked about down to the root.
    pub causes: Vec<Reason>,
    /// What kind of thing the last cause is.
    pub root: Root,
    /// The sentence of the first remedy.
    pub advice: Option<String>,
    /// Edits with which the state is better, each tried by solving again. Real edits come before the what-if.
    pub remedies: Vec<Remedy>,
    /// Some inputs that matter have no branch, since the tree is limited in size.
    pub cut: bool,
}

/// One link in a chain of causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// The value, block or edge that it is about, like `@f:%x`.
    pub subject: String,
    /// What holds, and why. The wording may change between releases.
    pub sentence: String,
    /// The step of the trace at which it got its final state. What never happened, as reaching a dead block, has none.
    pub step: Option<u32>,
    /// The line of the input.
    pub line: Option<u32>,
    /// The variable's name and `file:line` in the program's source, where debug info gives them.
    pub origin: Option<String>,
    /// The final state, as the lattice table writes it.
    pub state: String,
    /// Where the state holds, like `in %then`, if that is only behind a branch.
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub only_where: Option<String>,
    /// The states that the sentence quotes.
    pub inputs: Vec<Fact>,
    /// The tighter result that holds here and that LLVM does not find, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loss: Option<String>,
    /// A chain for each other input that matters and is not explained elsewhere in the tree.
    pub branches: Vec<Vec<Reason>>,
}

/// A state that a sentence quotes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fact {
    /// Like [`Reason::subject`].
    pub subject: String,
    /// Like [`Reason::state`].
    pub state: String,
    /// Like [`Reason::only_where`].
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub only_where: Option<String>,
    /// The state is from before the fixed point.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interim: bool,
}

/// An edit of the module that improves a state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remedy {
    /// The edit, what it takes for granted, and its effect. The wording may change between releases.
    pub sentence: String,
    /// The state with the edit, as the lattice table writes it.
    pub state: String,
}

impl Document {
    /// Explains the final state of `subject` in `function`: a value or a block like `%x`, an edge like `%a->%b`, or
    /// `ret` for the function's result. The options count as for [`lattice`](Self::lattice).
    ///
    /// ```
    /// use irscope::view::{Document, Options, Root};
    ///
    /// let options = Options::default();
    /// let document = Document::load("define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}", &options)?;
    /// assert_eq!(document.why(&options, "@f", "%y")?.value.root, Root::Argument);
    /// # Ok::<(), irscope::view::Error>(())
    /// ```
    pub fn why(&self, options: &Options, function: &str, subject: &str) -> Result<Report<Explanation>, Error> {
        self.ask(options, function, subject, |question| Ok(question.explain(&question.remedies(usize::MAX))))
    }

    /// As [`why`](Self::why), without the remedies, each of which takes several more solves.
    pub fn causes(&self, options: &Options, function: &str, subject: &str) -> Result<Report<Explanation>, Error> {
        self.ask(options, function, subject, |question| Ok(question.explain(&[])))
    }

    /// The text of the module with one of the [`remedies`](Explanation::remedies), counted from 1.
    pub fn remedied(
        &self,
        options: &Options,
        function: &str,
        subject: &str,
        number: usize,
    ) -> Result<Report<Vec<u8>>, Error> {
        self.ask(options, function, subject, |question| {
            let found = question.remedies(if number == 0 { usize::MAX } else { number });
            let missing = || Error::new(format!("there is no remedy {number}: {subject} has {}", found.len()));
            let remedy = found.get(number.wrapping_sub(1)).ok_or_else(missing)?;
            Ok(self.printed(&remedy.apply(question.facts.input)))
        })
    }
}

impl Question<'_> {
    /// Stops when it has `enough`.
    pub(super) fn remedies(&self, enough: usize) -> Vec<remedy::Remedy> {
        if !self.is_plain {
            return Vec::new();
        }
        let mut search = RemedySearch::new(self.facts, self.subject);
        while !search.is_done() && search.found.len() < enough {
            search.advance(self.facts.input);
        }
        search.found
    }

    pub(super) fn explain(&self, remedies: &[remedy::Remedy]) -> Explanation {
        let tree = Tree::new(self.facts, self.subject);
        let teller = Teller::new(self.solved, self.facts, self.subject, Sign::Signed);
        let tell = |remedy: &remedy::Remedy| Remedy {
            sentence: teller.remedy(remedy, self.subject).to_string(),
            state: remedy.outcome.text.clone(),
        };
        let remedies: Vec<Remedy> = remedies.iter().map(tell).collect();
        Explanation {
            causes: self.reasons(&tree, 0, &teller, &mut Printer::new(self.facts.module)),
            root: tree.root,
            advice: remedies.first().map(|remedy| remedy.sentence.clone()),
            remedies,
            cut: tree.is_cut,
        }
    }

    fn reasons(&self, tree: &Tree, chain: usize, teller: &Teller, printer: &mut Printer) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for (link, told) in teller.tell(tree, chain) {
            let Fact { subject, state, only_where, .. } =
                self.fact(Quote { node: link.cause.node, interim: None }, printer);
            reasons.push(Reason {
                subject,
                sentence: told.text.to_string(),
                step: told.step,
                line: told.line,
                origin: told.origin,
                state,
                only_where,
                inputs: told.quoted.into_iter().map(|quote| self.fact(quote, printer)).collect(),
                loss: told.loss.map(|loss| loss.to_string()),
                branches: link.branches.iter().map(|&branch| self.reasons(tree, branch, teller, printer)).collect(),
            });
        }
        reasons
    }

    fn fact(&self, Quote { node, interim }: Quote, printer: &mut Printer) -> Fact {
        let (solved, facts) = (self.solved, self.facts);
        let place = if let Node::Cell(cell) = node { solved.place_of_copy(cell.value) } else { None };
        Fact {
            subject: solved.document.key(solved.entity_of(node)),
            state: match interim {
                Some(state) => state_text(printer, facts.solution, state),
                None => node_text(printer, facts.module, facts.solution, node),
            },
            only_where: place.map(|place| place.to_string()),
            interim: interim.is_some(),
        }
    }
}

impl Reason {
    fn write(&self, f: &mut fmt::Formatter<'_>, indent: usize, marker: &str) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let places = [line, self.step.map(|step| format!("step {step}")), self.origin.clone()];
        let places: Vec<String> = places.into_iter().flatten().collect();
        writeln!(f, "{:indent$}{marker} {} [{}]", "", self.sentence, places.join("; "))?;
        match &self.loss {
            Some(loss) => writeln!(f, "{:width$}Lost here: {loss}", "", width = indent + marker.chars().count() + 1),
            None => Ok(()),
        }
    }
}

/// Writes the branches of a chain, each under the one that it comes from. Gives how many causes found no `room`.
fn write_branches(
    f: &mut fmt::Formatter<'_>,
    chain: &[Reason],
    indent: usize,
    room: &mut usize,
) -> Result<usize, fmt::Error> {
    let mut left_out = 0;
    for branch in chain.iter().flat_map(|reason| &reason.branches) {
        for (position, reason) in branch.iter().enumerate() {
            match room.checked_sub(1) {
                Some(rest) => {
                    *room = rest;
                    reason.write(f, indent, if position == 0 { "-" } else { " " })?;
                }
                None => left_out += 1,
            }
        }
        left_out += write_branches(f, branch, indent + 2, room)?;
    }
    Ok(left_out)
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, cause) in (1..).zip(&self.causes) {
            cause.write(f, 0, &format!("{number}."))?;
        }
        writeln!(f, "Root: {}.", self.root.describe())?;
        for (number, remedy) in (1..).zip(&self.remedies) {
            writeln!(f, "Remedy {number}: {}", remedy.sentence)?;
        }
        if self.causes.iter().any(|cause| !cause.branches.is_empty()) {
            writeln!(f, "Also:")?;
            let mut room = if f.alternate() { usize::MAX } else { MAX_SHOWN };
            match write_branches(f, &self.causes, 0, &mut room)? {
                0 if self.cut => writeln!(f, "There are more causes. Ask about one of these to see them.")?,
                0 => {}
                left_out => writeln!(f, "And {left_out} more, which --all shows.")?,
            }
        }
        Ok(())
    }
}
