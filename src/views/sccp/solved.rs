//! A solved copy of the document's module, and the words for what is in it.

use crate::document::clip;
use crate::document::names::{code, named};
use crate::document::{Document, Entity};
use crate::ir::{Block, Diagnostic, Global, Inst, Module, Type, Value};
use crate::num::{Int, Range, Sign};
use crate::passes::sccp::{Cell, Event, Guard, Predicate, Request, Scope, Solution, Solver, State, Worklists};
use crate::protocol::{Level, Options, Text, Tone, View};
use crate::render::compose::text;
use crate::text::print::Snippets;
use crate::trace::Observer;

/// The most bytes of a constant in a sentence or a cell.
const MAX_CONSTANT: usize = 120;

/// The most fields of a struct in a note.
const MAX_FIELDS: usize = 8;

pub(crate) struct Solved<'d> {
    pub document: &'d Document,
    pub scope: Scope,
    /// The document's module with the solver's copies and constants. All else has the same handles in both.
    pub module: Module,
    pub known: Solution,
    snippets: Snippets,
}

pub(super) fn scope_of(options: &Options) -> Scope {
    if options.view == View::Sccp { Scope::Function } else { Scope::Module }
}

impl<'d> Solved<'d> {
    pub fn new(
        document: &'d Document,
        options: &Options,
        observer: &mut impl Observer<Event>,
    ) -> Result<(Self, Worklists), Diagnostic> {
        // Only a document that was made for these options can name their clones.
        let request =
            if document.knows_clones() { super::clones::request(document, options)? } else { Request::default() };
        Self::specializing(document, options, request, observer)
    }

    pub(super) fn specializing(
        document: &'d Document,
        options: &Options,
        request: Request,
        observer: &mut impl Observer<Event>,
    ) -> Result<(Self, Worklists), Diagnostic> {
        document.require_current_release()?;
        crate::passes::sccp::check_struct_fields(document.input_module())?;
        let (mut module, scope) = (document.input_module().clone(), scope_of(options));
        let pins = super::pins::read(document, &mut module, options)?;
        let only = document.chosen_function(options)?;
        let (known, worklists) = Solver::new(&mut module, pins, observer).specializing(request).solve(scope, only);
        Ok((Solved::of(document, scope, module, known), worklists))
    }

    pub fn of(document: &'d Document, scope: Scope, module: Module, known: Solution) -> Self {
        Solved { document, scope, module, known, snippets: Snippets::default() }
    }

    /// What a value knows, if it is a copy.
    pub fn predicate(&self, value: Value) -> Option<&Predicate> {
        self.known.predicates.get(value.as_inst()?)
    }

    /// What stands for a value in the document: for a copy, its original.
    pub fn entity(&self, value: impl Into<Value>) -> Entity {
        let value = value.into();
        self.predicate(value).map_or(value, |predicate| predicate.original).into()
    }

    /// The value whose line is the place of a value: for a copy, its branch or assume.
    pub fn place(&self, value: Value) -> Value {
        self.predicate(value)
            .and_then(|predicate| predicate.guard.inst(&self.document.module))
            .map_or(value, Value::from)
    }

    /// `%x`, `%x in %then`, `the result of @f`, `field 1 of %pair`.
    pub fn name(&self, cell: Cell) -> Text {
        if cell.is_literal() {
            return text![code(self.constant(cell.value))];
        }
        let document = self.document;
        let is_field = self.module.types.is_struct(cell.whole_type(&self.module));
        let is_result = cell.value.as_global().is_some_and(|global| document.is_defined(global));
        text![
            is_field.then(|| format!("field {} of ", cell.field)),
            is_result.then_some("the result of "),
            document.name(self.entity(cell.value)),
            self.place_of_copy(cell.value).map(|place| text![" ", place])
        ]
    }

    /// Where a value holds, if it is a copy: `in %then`.
    pub fn place_of_copy(&self, value: Value) -> Option<Text> {
        let document = self.document;
        self.predicate(value).map(|predicate| match predicate.guard.edge() {
            Some((from, to)) if document.module.predecessors(to).nth(1).is_some() => text!["on ", self.edge(from, to)],
            Some((_, to)) => text!["in ", document.name(to)],
            None => text!["after the assume"],
        })
    }

    /// The name of a value as a whole, also of a struct.
    pub fn whole_name(&self, cell: Cell) -> Text {
        match self.module.types.is_struct(cell.whole_type(&self.module)) {
            true => text![cell.contents.then_some("the result of "), self.document.name(cell.value)],
            false => self.name(cell),
        }
    }

    pub fn edge(&self, from: Block, to: Block) -> Text {
        text![self.document.name(Entity::Edge(from, to))]
    }

    /// `%x`, or `the store` for an instruction without a result.
    pub fn inst(&self, inst: Inst) -> Text {
        match self.module[inst].ty {
            Type::VOID => text!["the ", named(self.module[inst].op.name(), Entity::from(inst))],
            _ => self.whole_name(Cell::of(inst)),
        }
    }

    /// What holds where a copy stands: "`%small` is true".
    pub fn guard(&self, predicate: &Predicate) -> Text {
        let condition = self.document.name(self.entity(predicate.condition));
        match predicate.guard {
            Guard::Case { case, .. } => text!["the switch came by its case ", code(self.constant(case))],
            _ if predicate.is_non_null_bundle() => text!["an assume says that the pointer is ", code("nonnull")],
            guard => text![condition, if guard.holds() { " is true" } else { " is false" }],
        }
    }

    pub fn constant(&self, constant: Value) -> String {
        self.snippets.text(&self.module, clip::limit(MAX_CONSTANT), |printer| printer.operand(constant))
    }

    /// A state for people: `7`, `in [0, 10)`, `not null`.
    pub fn state(&self, state: State, sign: Sign) -> Text {
        match (state, self.known.lattice.range(state)) {
            (State::Range { or_undef, .. }, Some(range)) => {
                let (word, set) = describe(range, sign);
                text![word, code(set), or_undef.then_some(" or undef")]
            }
            (State::Constant(constant), _) => text![code(self.constant(constant))],
            (State::NotConstant(constant), _) => text!["not ", code(self.constant(constant))],
            (State::Unknown, _) => text!["unknown"],
            (State::Undef, _) => text!["undef"],
            _ => text!["overdefined"],
        }
    }

    /// The states of all fields of a value, and the tone of the least known.
    pub fn summary(&self, cell: Cell, sign: Sign, state_of: impl Fn(Cell) -> State) -> (String, Tone) {
        let cells = cell.fields(&self.module);
        let words = |cell| self.state(state_of(cell), sign).to_string();
        let mut fields: Vec<String> = cells.clone().take(clip::limit(MAX_FIELDS)).map(words).collect();
        fields.extend(cells.clone().nth(clip::limit(MAX_FIELDS)).map(|_| "…".to_owned()));
        let level = cells.map(|cell| self.level(state_of(cell))).max().unwrap_or(Level::Constant);
        let is_struct = self.module.types.is_struct(cell.whole_type(&self.module));
        let tone = match level {
            Level::Unknown => Tone::Pending,
            Level::Constant => Tone::Good,
            Level::Undef | Level::NotConstant | Level::Range => Tone::Partial,
            Level::Overdefined => Tone::Bad,
        };
        (if is_struct { format!("{{{}}}", fields.join("; ")) } else { fields.concat() }, tone)
    }

    pub fn level(&self, state: State) -> Level {
        match state {
            _ if self.known.lattice.is_constant(state) => Level::Constant,
            State::Unknown => Level::Unknown,
            State::Undef => Level::Undef,
            State::NotConstant(_) => Level::NotConstant,
            State::Constant(_) | State::Range { .. } => Level::Range,
            State::Overdefined => Level::Overdefined,
        }
    }

    /// The cell of an argument, of an instruction with a result, or of a global's tracked contents.
    pub fn cell(&self, value: Value) -> Option<Cell> {
        match value.as_global() {
            Some(global) => self.known.tracks(global).then(|| Cell::contents(global)),
            None if value.as_arg().is_some() => Some(Cell::of(value)),
            None => value.as_inst().filter(|&inst| self.module[inst].ty != Type::VOID).map(Cell::of),
        }
    }

    /// The block that must run for a value to exist.
    pub fn home(&self, value: Value) -> Option<Block> {
        let entry = |function: Global| self.module[function].as_function()?.blocks.first().copied();
        match value.as_inst() {
            Some(inst) => self.module[inst].block,
            None => value.as_block().or_else(|| entry(value.as_global().or(self.module.function_of(value))?)),
        }
    }
}

/// An integer for people. One bit reads as a boolean.
pub(super) fn integer(int: &Int, sign: Sign) -> String {
    if int.width() == 1 {
        return int.is_one().to_string();
    }
    let mut digits = Vec::new();
    if sign == Sign::Signed {
        int.write_signed(&mut digits)
    } else {
        int.write_unsigned(&mut digits)
    }
    crate::document::names::clipped(&String::from_utf8_lossy(&digits))
}

/// A range that wraps in this reading is told by what it leaves out.
pub(super) fn describe(range: &Range, sign: Sign) -> (&'static str, String) {
    let half_open = |range: &Range| {
        let (first, last) = range.bounds(sign);
        let roomy = if sign == Sign::Signed { last.sext(range.width() + 1) } else { last.zext(range.width() + 1) };
        format!("[{}, {})", integer(&first, sign), integer(&roomy.inc(), sign))
    };
    match (range.single_element(), range.single_missing_element()) {
        (Some(only), _) => ("", integer(only, sign)),
        (_, Some(missing)) => ("not ", integer(missing, sign)),
        _ if range.wraps(sign) => ("outside ", half_open(&range.inverse())),
        _ => ("in ", half_open(range)),
    }
}
