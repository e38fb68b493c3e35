//! The view of BoolRetToInt: the phis, the uses, the web that they form, and the diff.

mod sentences;
mod tables;
mod web;

use crate::document::names::code;
use crate::document::{Document, Entity};
use crate::ir::{Diagnostic, Global, Inst, Value};
use crate::passes::bool_to_int::{self as pass, BoolUse, Event, NotPromotable, Verdict};
use crate::protocol::*;
use crate::render::analysis::{Analysis, At, Mark, Run};
use crate::render::compose::text;
use crate::render::diff::Diff;
use crate::render::notices::notice;
use crate::trace::{Log, Observer, Step};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The most phases on the timeline. Past that, all functions make one.
const MAX_PHASES: usize = 24;

const WEB: PanelId = 0;
const USES: PanelId = 1;
const PHIS: PanelId = 2;
const DEFINITIONS: PanelId = 3;
const DIFF: PanelId = 4;

pub(crate) fn run<'d>(document: &'d Document, options: &Options) -> Run<'d> {
    let one = options.function.as_deref().and_then(|name| document.function_named(name));
    let functions = if one.is_some() { one.as_slice() } else { document.functions() };
    let width = pass::width_of_triple(&document.module).unwrap_or(if options.ppc32 { 32 } else { 64 });
    let (mut after, mut record) = (document.module.clone(), Record::default());
    let warnings = pass::run(&mut after, functions, width, &mut record);
    let diff = Diff::new(document, after);
    Ok(Box::new(BoolToInt {
        document,
        options: options.clone(),
        width,
        record,
        warnings,
        diff,
        reached: RefCell::default(),
    }))
}

struct BoolToInt<'d> {
    document: &'d Document,
    options: Options,
    width: u32,
    record: Record,
    warnings: Vec<Diagnostic>,
    diff: Diff<'d>,
    /// The definitions that reach the value that was last asked about.
    reached: RefCell<(Option<Value>, Vec<Value>)>,
}

/// The log, and when each thing happened. Nothing happens twice in this pass, so that is all the history it takes.
#[derive(Default)]
struct Record {
    log: Log<Event>,
    functions: FxHashMap<Global, Function>,
    /// Stands for a function that the pass was not run on.
    untouched: Function,
    current: Option<Global>,
    phis: FxHashMap<Inst, Phi>,
    verdicts: FxHashMap<Inst, Vec<(Step, Verdict)>>,
    /// The step that made each new instruction, and the last that changed each user.
    edits: FxHashMap<Value, Step>,
}

#[derive(Default)]
struct Function {
    phis: Vec<Inst>,
    settled: Step,
    uses: Vec<Use>,
    translations: FxHashMap<Value, Step>,
}

struct Phi {
    assumed: Step,
    struck: Option<(Step, u32, NotPromotable)>,
}

struct Use {
    at: BoolUse,
    decided: Step,
    verdict: Verdict,
}

impl Observer<Event> for Record {
    const ACTIVE: bool = true;

    fn emit(&mut self, event: Event) -> Step {
        // What the log has no room for shows at its last step.
        self.log.emit(event);
        let step = self.log.steps();
        if let Event::Enter(function) | Event::Skip(function) = event {
            self.current = Some(function);
        }
        let Some(function) = self.current.map(|current| self.functions.entry(current).or_default()) else {
            return step;
        };
        match event {
            Event::Enter(_) | Event::Skip(_) | Event::Reach(_) => {}
            Event::Assume(phi) => {
                function.phis.push(phi);
                self.phis.insert(phi, Phi { assumed: step, struck: None });
            }
            Event::Strike { phi, round, reason } => {
                self.phis.entry(phi).and_modify(|phi| phi.struck = Some((step, round, reason)));
            }
            Event::Settle { .. } => function.settled = step,
            Event::Decide(at, verdict) => {
                function.uses.push(Use { at, decided: step, verdict });
                self.verdicts.entry(at.user).or_default().push((step, verdict));
            }
            Event::Translate { narrow, wide, .. } => {
                function.translations.insert(narrow, step);
                self.edits.insert(wide, step);
            }
            Event::Truncate { at, trunc } => self.edits.extend([(trunc.into(), step), (at.user.into(), step)]),
        }
        step
    }
}

impl BoolToInt<'_> {
    fn function(&self, function: Option<Global>) -> &Function {
        function.and_then(|function| self.record.functions.get(&function)).unwrap_or(&self.record.untouched)
    }

    fn wide_type(&self) -> Piece {
        code(format!("i{}", self.width))
    }

    /// How a definition stands at a step.
    fn standing(&self, value: Value, At { step, function, .. }: At) -> Option<(String, Tone)> {
        let function = self.function(self.document.module.function_of(value).or(function));
        if function.translations.get(&value).is_some_and(|&translated| translated <= step) {
            return Some((format!("widened to i{}", self.width), Tone::Good));
        }
        let phi = self.record.phis.get(&value.as_inst()?).filter(|phi| phi.assumed <= step)?;
        Some(match phi.struck {
            Some((struck, round, _)) if struck <= step => (format!("struck out in round {round}"), Tone::Bad),
            _ if function.settled <= step => ("promotable".to_owned(), Tone::Live),
            _ => ("promotable so far".to_owned(), Tone::Partial),
        })
    }

    /// What has been decided about an instruction's `i1` operands at a step.
    fn decision(&self, user: Inst, step: Step) -> Option<(String, Tone)> {
        let verdicts = self.record.verdicts.get(&user)?.iter().take_while(|&&(decided, _)| decided <= step);
        let any_widened =
            verdicts.map(|&(_, verdict)| verdict == Verdict::Widen).reduce(|first, second| first || second)?;
        Some(if any_widened {
            ("operand widened".into(), Tone::Good)
        } else {
            ("operand stays i1".into(), Tone::Plain)
        })
    }

    /// The use that the pass is working on at a step.
    fn current_use(&self, step: Step) -> Option<BoolUse> {
        match *self.record.log.get(step)? {
            Event::Reach(at) | Event::Decide(at, _) | Event::Translate { at, .. } | Event::Truncate { at, .. } => {
                Some(at)
            }
            _ => None,
        }
    }
}

impl Analysis for BoolToInt<'_> {
    fn steps(&self) -> Step {
        self.record.log.steps()
    }

    fn is_cut(&self) -> bool {
        self.record.log.is_cut()
    }

    fn mark(&self, step: Step) -> Mark {
        let (kind, entity, within): (_, Entity, Entity) = match self.record.log.get(step).copied() {
            None => return Mark { kind: "start", entity: None, function: None },
            Some(Event::Enter(function) | Event::Skip(function)) => ("enter", function.into(), function.into()),
            Some(Event::Assume(phi)) => ("assume", phi.into(), phi.into()),
            Some(Event::Strike { phi, .. }) => ("strike", phi.into(), phi.into()),
            Some(Event::Settle { function, .. }) => ("settle", function.into(), function.into()),
            Some(Event::Reach(at)) => ("reach", at.user.into(), at.user.into()),
            Some(Event::Decide(at, _)) => ("decide", at.user.into(), at.user.into()),
            Some(Event::Translate { narrow, at, .. }) => ("translate", narrow.into(), at.user.into()),
            Some(Event::Truncate { at, .. }) => ("truncate", at.user.into(), at.user.into()),
        };
        Mark { kind, entity: Some(entity), function: self.document.function_of(within) }
    }

    fn sentence(&self, at: At) -> Text {
        self.record.log.get(at.step).map_or_else(|| self.introduction(), |&event| self.tell(event))
    }

    fn phases(&self) -> Vec<Phase> {
        let starts: Vec<_> = (self.record.log.iter())
            .filter_map(|(step, event)| match *event {
                Event::Enter(function) | Event::Skip(function) if self.function(Some(function)).phis.is_empty() => {
                    Some((step, "Uses", function))
                }
                Event::Enter(function) => Some((step, "Promotable phis", function)),
                Event::Settle { function, .. } if !self.function(Some(function)).uses.is_empty() => {
                    Some((step + 1, "Uses", function))
                }
                _ => None,
            })
            .collect();
        if starts.len() > MAX_PHASES {
            return vec![Phase { title: "Functions".to_owned(), start: starts[0].0 }];
        }
        let phase =
            |&(start, what, function)| Phase { title: format!("{what} in {}", self.document.label(function)), start };
        starts.iter().map(phase).collect()
    }

    fn notices(&self) -> Vec<Notice> {
        let mut notices: Vec<_> = self.warnings.iter().map(|warning| notice(self.document, warning)).collect();
        if pass::width_of_triple(&self.document.module).is_none() {
            let sentence = text!["The target is not PowerPC, so the pass runs as for ", self.width, "-bit PowerPC."];
            let switch = Action::change(&self.options, |options| options.ppc32 = !options.ppc32);
            notices.push(
                Notice::new(Severity::Note, sentence)
                    .offer(if self.options.ppc32 { "Run as 64-bit" } else { "Run as 32-bit" }, switch),
            );
        }
        if self.record.log.iter().any(|(_, event)| matches!(event, Event::Skip(_))) {
            let notice =
                Notice::new(Severity::Note, "The pass skips functions that are optnone, as clang's are at -O0.");
            notices.push(notice.offer("Drop optnone and promote stack slots", Action::Open(Export::Promoted)));
        }
        notices
    }

    fn panels(&self, at: At) -> Vec<Panel> {
        vec![
            self.web_panel(at),
            self.phis_panel(at),
            self.uses_panel(at),
            self.diff.panel(DIFF, "Before and after", at),
            self.definitions_panel(at),
        ]
    }

    fn row(&self, at: At, panel: PanelId, index: u32) -> Row {
        match panel {
            USES => self.use_row(at, index),
            PHIS => self.phi_row(at, index),
            DEFINITIONS => self.definition_row(at, index),
            _ => self.diff.row(at, index, |entity| self.reason_for_edit(entity.value()?)),
        }
    }

    fn function_rows(&self, at: At, panel: PanelId) -> Option<std::ops::Range<u32>> {
        match panel {
            PHIS => Some(0..self.phis_seen(at).len() as u32),
            USES => Some(0..self.function(at.function).uses.len() as u32),
            DIFF => Some(self.diff.function_rows(at)),
            _ => None,
        }
    }

    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)> {
        let value = entity.value()?;
        self.standing(value, at).or_else(|| self.decision(value.as_inst()?, at.step))
    }

    fn graph(&self, key: u32) -> Option<Graph> {
        Some(self.web_graph(self.document.function_by_id(key)?))
    }

    fn rewritten(&self) -> Option<String> {
        Some(self.diff.text())
    }
}

/// LLVM runs the pass only for a PowerPC target.
pub(crate) fn llvm_command(document: &Document, options: &Options) -> String {
    let triple = match (pass::width_of_triple(&document.module), options.ppc32) {
        (Some(_), _) => "",
        (None, true) => " -mtriple=powerpc-unknown-linux-gnu",
        (None, false) => " -mtriple=powerpc64le-unknown-linux-gnu",
    };
    format!("opt -S{triple} -ppc-bool-ret-to-int < %s")
}
