//! The lattice table: the solver's fixed point in its raw form.

use std::fmt;

use serde::Serialize;

use crate::document::{Document, Error, Report};
use crate::explain::facts::Node;
use crate::explain::outcome::node_text;
use crate::ir::{Global, Type, Value, ValueMap};
use crate::passes::sccp::{Cell, State};
use crate::protocol::Options;
use crate::sort::SharedSort;
use crate::text::print::Printer;
use crate::trace::Silent;
use crate::views::sccp::document_for;
use crate::views::sccp::solved::Solved;

/// The state in which the solver leaves everything. It displays as one line for each row, with the owner, kind, index
/// and state between tabs, and serializes as an array of rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct LatticeTable {
    /// For each function its arguments, its blocks and edges, its instructions and its result; then the globals.
    pub rows: Vec<LatticeRow>,
}

/// The final state of one value, block or edge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LatticeRow {
    /// The function or the global, like `@f`.
    pub owner: String,
    /// `arg`, `block`, `edge`, `inst`, `ret` or `global`.
    pub kind: &'static str,
    /// The position in the function; for an edge `FROM>TO`; 0 for `ret` and `global`.
    pub index: String,
    /// What the input calls it, like `%x`.
    pub name: String,
    /// Like `range i32 [0, 10)`, `constant ptr null`, `overdefined`, `executable` or `infeasible`.
    pub state: String,
    /// What irscope does not model, if the state rests on such a thing and so may differ from LLVM's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub may_differ: Option<String>,
}

impl Document {
    /// Solves each function alone if [`Options::view`] is [`Sccp`](crate::view::View::Sccp), and else the whole module.
    /// [`Options::pins`], [`Options::function`] and [`Options::specialize`] apply.
    ///
    /// ```
    /// use irscope::view::{Document, Options};
    ///
    /// let options = Options::default();
    /// let document = Document::load("define i8 @f(i8 %x) {\n  %low = and i8 %x, 7\n  ret i8 %low\n}", &options)?;
    /// let table = document.lattice(&options)?.value;
    /// assert!(table.rows.iter().any(|row| row.name == "%low" && row.state == "range i8 [0, 8)"));
    /// # Ok::<(), irscope::view::Error>(())
    /// ```
    pub fn lattice(&self, options: &Options) -> Result<Report<LatticeTable>, Error> {
        let refuse = |error| self.refusal(&error);
        let document = &*document_for(self, options).map_err(refuse)?;
        let only = document.chosen_function(options).map_err(refuse)?;
        let (solved, _) = Solved::new(document, options, &mut Silent).map_err(refuse)?;
        let printer = Printer::new(&solved.module);
        let mut writer =
            Writer { solved: &solved, printer, positions: ValueMap::default(), owner: String::new(), rows: Vec::new() };
        match only {
            Some(function) => writer.function(function),
            None => {
                document.functions().iter().for_each(|&function| writer.function(function));
                self.module.variables.iter().for_each(|&global| writer.variable(global));
            }
        }
        Ok(solved.report(LatticeTable { rows: writer.rows }, only))
    }
}

impl fmt::Display for LatticeTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(f, "{}\t{}\t{}\t{}", row.owner, row.kind, row.index, row.state))
    }
}

struct Writer<'a> {
    solved: &'a Solved<'a>,
    printer: Printer<'a>,
    positions: ValueMap<usize>,
    owner: String,
    rows: Vec<LatticeRow>,
}

impl Writer<'_> {
    fn function(&mut self, function: Global) {
        let Solved { document, known, .. } = self.solved;
        let (module, data) = (&document.module, document.module.function(function));
        self.start(function);
        if known.is_executable(data.blocks[0]) {
            data.args.iter().enumerate().for_each(|(index, &arg)| self.value("arg", index, Cell::of(arg)));
        }
        data.blocks.iter().enumerate().for_each(|(index, &block)| self.positions[block.into()] = index);
        for (index, &block) in data.blocks.iter().enumerate() {
            let executable = known.is_executable(block);
            self.row("block", index, document.label(block), if executable { "executable" } else { "dead" });
            let mut targets: Vec<_> = module
                .block_successors(block)
                .filter(|_| executable)
                .map(|to| (self.positions[to.into()], to))
                .collect();
            targets.shared_sort();
            targets.dedup();
            for (target, to) in targets {
                let name = format!("{}->{}", document.label(block), document.label(to));
                self.row(
                    "edge",
                    format!("{index}>{target}"),
                    name,
                    if known.is_feasible(block, to) { "feasible" } else { "infeasible" },
                );
            }
        }
        for (index, inst) in module.function_insts(function).enumerate() {
            if module[inst].ty != Type::VOID && module[inst].block.is_some_and(|block| known.is_executable(block)) {
                self.value("inst", index, Cell::of(inst));
            }
        }
        if known.tracks(function) && !module.types.is_struct(module.return_type(function)) {
            self.value("ret", 0, Cell::contents(function));
        }
    }

    fn variable(&mut self, global: Global) {
        let known = &self.solved.known;
        if known.tracks(global) && known.state(Cell::contents(global)) != State::Overdefined {
            self.start(global);
            self.value("global", 0, Cell::contents(global));
        }
    }

    fn start(&mut self, owner: Global) {
        self.printer.operand(Value::from(owner));
        self.owner = self.printer.take();
    }

    fn value(&mut self, kind: &'static str, index: usize, cell: Cell) {
        let Solved { document, module, known, .. } = self.solved;
        let state = node_text(&mut self.printer, module, known, Node::Cell(cell));
        self.row(kind, index, document.label(cell.value), state).may_differ =
            cell.value.as_inst().and_then(|inst| known.doubts.get(&inst)).map(ToString::to_string);
    }

    fn row(
        &mut self,
        kind: &'static str,
        index: impl ToString,
        name: String,
        state: impl Into<String>,
    ) -> &mut LatticeRow {
        let owner = self.owner.clone();
        self.rows.push_mut(LatticeRow {
            owner,
            kind,
            index: index.to_string(),
            name,
            state: state.into(),
            may_differ: None,
        })
    }
}
