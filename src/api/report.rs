//! `report`: what the solver folds in a module, what remains, and what blocks it.

use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::document::later::Fate;
use crate::document::{Diagnostic, Document, Error, Report};
use crate::explain::Root;
use crate::explain::report::Verdict;
use crate::protocol::{Options, Severity};
use crate::render::compose::counted;
use crate::sort::SharedSort;
use crate::views::sccp::findings::{Findings, Item, global_name};
use crate::views::sccp::solved::Solved;

/// How many causes the text shows, and how many findings under each heading, unless it is formatted with `{:#}`.
const MAX_CAUSES: usize = 20;
const MAX_FINDINGS: usize = 5;

/// The checks, branches and divisions of a module.
///
/// It displays as the causes that block the most, with their first findings; with `{:#}`, with all of both.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModuleReport {
    /// What the solver leaves. Those that survive the pipeline come first, and those that go anyway last.
    pub remaining: Vec<Site>,
    /// What the solver decides.
    pub folded: Vec<Site>,
    /// What the remaining ones end at, the one that blocks the most first.
    pub causes: Vec<Blocker>,
    /// The title of the last of the input's later dumps, if it has any.
    pub end: Option<String>,
}

/// A check, a branch or a division.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Site {
    /// `bounds-check`, `panic` (any other branch to a call that does not return), `branch` or `division`.
    pub kind: &'static str,
    /// `remains`, `folded`, `always-fails` (a check) or `dead` (it never runs).
    pub verdict: &'static str,
    /// Its function, demangled.
    pub function: String,
    /// Its condition or its divisor, or its block if that is dead, like `@f:%x`.
    pub subject: String,
    /// The user's own source file, through any inlining. `None` without debug info.
    pub file: Option<String>,
    /// The line in that file, or without one the line of the input.
    pub line: Option<u32>,
    /// The line of the input.
    pub ir_line: Option<u32>,
    /// For one that remains, the kind of thing that blocks it.
    pub root: Option<Root>,
    /// For one that remains, its index among [`ModuleReport::causes`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<usize>,
    /// For one that remains, whether the last dump still has it. `None` if there is no later dump, or it does not tell.
    pub survives: Option<bool>,
    /// The pass that removes it, where the input has the dumps on both sides of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_by: Option<String>,
}

/// One root cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blocker {
    /// What kind of thing it is.
    pub root: Root,
    /// Like `the load of config.buckets`. The wording may change between releases.
    pub title: String,
    /// One of its values, like `@f:%x`.
    pub subject: String,
    /// How many findings end at it.
    pub blocks: usize,
}

/// What a change of the source has done to a report. Findings are matched by kind, function and place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ReportChange {
    /// What stayed in the old module, and does not in the new.
    pub gained: Vec<Site>,
    /// What stays in the new module, and did not in the old.
    pub lost: Vec<Site>,
    /// How many stay in both.
    pub unchanged: usize,
}

impl Document {
    /// Lists what the solver folds and what it leaves. The options count as for [`lattice`](Self::lattice).
    ///
    /// ```
    /// use irscope::view::{Document, Options, Root};
    ///
    /// let options = Options::default();
    /// let document = Document::load("define i8 @f(i8 %x) {\n  %y = udiv i8 9, %x\n  ret i8 %y\n}", &options)?;
    /// assert_eq!(document.module_report(&options)?.value.remaining[0].root, Some(Root::Argument));
    /// # Ok::<(), irscope::view::Error>(())
    /// ```
    pub fn module_report(&self, options: &Options) -> Result<Report<ModuleReport>, Error> {
        let mut report = self.inquire(options, |inquest| {
            let solved = inquest.solved;
            let Findings { remaining, folded, groups, end } = Findings::new(solved, inquest.facts, inquest.only);
            let mut names = FxHashMap::default();
            let mut list = |items: &[Item]| -> Vec<Site> {
                let mut name = |item: &Item| {
                    names.entry(item.function).or_insert_with(|| global_name(solved.document, item.function)).clone()
                };
                items.iter().map(|item| Site::new(solved, item, name(item))).collect()
            };
            let (mut remaining, folded, mut causes) = (list(&remaining), list(&folded), Vec::new());
            for group in groups {
                for &item in &group.items {
                    remaining[item].cause = Some(causes.len());
                }
                let subject = solved.document.key(group.cause);
                causes.push(Blocker { root: group.root, title: group.title, subject, blocks: group.items.len() });
            }
            Ok((ModuleReport { remaining, folded, causes, end: end.map(str::to_owned) }, inquest.only))
        })?;
        if !self.has_debug_info() {
            let hint = "the input has no debug info, so places are lines of IR; `irscope capture`, or `-g`, gives source lines";
            report.warnings.push(Diagnostic::general(Severity::Note, hint));
        }
        Ok(report)
    }
}

impl Site {
    pub(super) fn new(solved: &Solved, item: &Item, function: String) -> Site {
        let document = solved.document;
        let ir_line = document.line(item.site.inst);
        let (verdict, root) = match item.verdict {
            Verdict::Remains { root, .. } => ("remains", Some(root)),
            Verdict::Folded => ("folded", None),
            Verdict::Fails => ("always-fails", None),
            Verdict::Dead => ("dead", None),
        };
        let (survives, removed_by) = match item.fate {
            Some(Fate::Survives) => (Some(true), None),
            Some(Fate::Gone { dump, is_next }) => (Some(false), is_next.then(|| dump.pass().to_owned())),
            Some(Fate::Unclear) | None => (None, None),
        };
        Site {
            kind: item.site.sort.name(),
            verdict,
            function,
            subject: document.key(solved.entity_of(item.subject)),
            file: item.place.map(|place| place.file_name()),
            line: item.place.map(|place| place.line).or(ir_line),
            ir_line,
            root,
            cause: None,
            survives,
            removed_by,
        }
    }

    fn stays(&self) -> bool {
        self.survives != Some(false)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (_, Some(line)) => write!(f, "line {line}: ")?,
            _ => {}
        }
        write!(f, "{} in {}", self.kind.replace('-', " "), self.function)?;
        match (self.verdict, self.survives, &self.removed_by) {
            ("folded", ..) => write!(f, ", folded"),
            ("always-fails", ..) => write!(f, ", which always fails"),
            ("dead", ..) => write!(f, ", which never runs"),
            (_, Some(true), _) => write!(f, ", survives"),
            (_, Some(false), Some(pass)) => write!(f, ", goes anyway, in {pass}"),
            (_, Some(false), None) => write!(f, ", goes anyway, in a later pass"),
            _ => Ok(()),
        }
    }
}

/// "2 bounds checks, 1 branch", or "nothing".
fn tally<'a>(findings: impl Iterator<Item = &'a Site> + Clone) -> String {
    let kinds = [("bounds-check", "s"), ("panic", "s"), ("branch", "es"), ("division", "s")];
    let counts = kinds.map(|(kind, plural)| (findings.clone().filter(|it| it.kind == kind).count(), kind, plural));
    let words = |(count, kind, plural): (usize, &str, &str)| {
        format!("{count} {}{}", kind.replace('-', " "), if count == 1 { "" } else { plural })
    };
    let parts: Vec<String> = counts.into_iter().filter(|&(count, ..)| count > 0).map(words).collect();
    if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") }
}

fn write_findings(f: &mut fmt::Formatter<'_>, findings: &[&Site], most: usize) -> fmt::Result {
    let most = if f.alternate() { usize::MAX } else { most };
    for finding in findings.iter().take(most) {
        writeln!(f, "  {finding}")?;
    }
    if findings.len() > most { writeln!(f, "  and {} more", findings.len() - most) } else { Ok(()) }
}

impl fmt::Display for ModuleReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let with_fate = |fate| self.remaining.iter().filter(move |finding| finding.survives == fate);
        writeln!(f, "Folded or dead: {}.", tally(self.folded.iter()))?;
        writeln!(f, "Remaining: {}.", tally(self.remaining.iter()))?;
        if let Some(end) = &self.end {
            writeln!(f, "Of those, surviving to the last dump ({end}): {}.", tally(with_fate(Some(true))))?;
            writeln!(f, "Going anyway: {}.", tally(with_fate(Some(false))))?;
            if with_fate(None).next().is_some() {
                writeln!(f, "Not to be told, since they have lost their lines: {}.", tally(with_fate(None)))?;
            }
        }
        let shown = if f.alternate() { self.causes.len() } else { self.causes.len().min(MAX_CAUSES) };
        let mut blocked: Vec<Vec<&Site>> = vec![Vec::new(); shown];
        for finding in &self.remaining {
            if let Some(list) = finding.cause.and_then(|cause| blocked.get_mut(cause)) {
                list.push(finding);
            }
        }
        for (cause, findings) in self.causes.iter().zip(&blocked) {
            writeln!(f, "\n{} blocked by {}", cause.blocks, cause.title)?;
            write_findings(f, findings, MAX_FINDINGS)?;
        }
        if shown < self.causes.len() {
            writeln!(f, "\nAnd {}, which --all shows.", counted(self.causes.len() - shown, "more cause"))?;
        }
        if !self.folded.is_empty() {
            writeln!(f, "\nFolded or dead")?;
            write_findings(f, &Vec::from_iter(&self.folded), MAX_CAUSES)?;
        }
        Ok(())
    }
}

impl ModuleReport {
    /// What stays here and not in `old`, and the other way round. What a later pass removes does not stay.
    pub fn against(&self, old: &ModuleReport) -> ReportChange {
        let mut sides: BTreeMap<_, [Vec<&Site>; 2]> = BTreeMap::new();
        for (side, report) in [old, self].into_iter().enumerate() {
            for finding in report.remaining.iter().filter(|finding| finding.stays()) {
                sides.entry((&finding.file, &finding.function, finding.kind)).or_default()[side].push(finding);
            }
        }
        let mut change = ReportChange { gained: Vec::new(), lost: Vec::new(), unchanged: 0 };
        for [mut old, mut new] in sides.into_values() {
            old.shared_sort_by_key(|finding| finding.line);
            new.shared_sort_by_key(|finding| finding.line);
            let (gained, lost) = unmatched(&old, &new);
            change.unchanged += old.len() - gained.len();
            change.gained.extend(gained.into_iter().cloned());
            change.lost.extend(lost.into_iter().cloned());
        }
        change
    }
}

/// Those of each side without a partner. An edit moves the lines below it, so the ones before it are matched as they
/// are, the ones behind it by the distance that the last has moved, and any others in their order.
fn unmatched<'a>(old: &[&'a Site], new: &[&'a Site]) -> (Vec<&'a Site>, Vec<&'a Site>) {
    let line = |finding: &Site| i64::from(finding.line.unwrap_or(0));
    let moved = |old: Option<&&Site>, new: Option<&&Site>| old.zip(new).map_or(0, |(old, new)| line(new) - line(old));
    let matches = |shift: i64, old: &[&Site], new: &[&Site]| {
        old.iter().filter(|old| new.binary_search_by_key(&(line(old) + shift), |new| line(new)).is_ok()).count()
    };
    let mut shifts = [0, moved(old.first(), new.first()), moved(old.last(), new.last())];
    shifts.shared_sort_by_key(|&shift| std::cmp::Reverse(matches(shift, old, new)));
    let (mut old, mut new) = (old.to_vec(), new.to_vec());
    for shift in shifts {
        old.retain(|old| {
            new.binary_search_by_key(&(line(old) + shift), |new| line(new)).map(|at| new.remove(at)).is_err()
        });
    }
    let paired = old.len().min(new.len());
    (old.split_off(paired), new.split_off(paired))
}

impl fmt::Display for ReportChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, findings) in
            [("Gained, as they no longer stay", &self.gained), ("Lost, as they now stay", &self.lost)]
        {
            writeln!(f, "{heading}: {}.", tally(findings.iter()))?;
            write_findings(f, &Vec::from_iter(findings), MAX_CAUSES)?;
        }
        writeln!(f, "Staying in both: {}.", self.unchanged)
    }
}
