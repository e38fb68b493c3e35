//! A recording of the tables of types, values, blocks, attributes and comdats.
//!
//! Rows are only ever appended, so a table at a step is the rows made by then. The one exception is the sort of the
//! constants, for which both orders are kept.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::enumerate::{Action, AttributeGroup, Event, Stage};
use crate::ir::{Global, Module, Type, Value, ValueMap};
use crate::progress::{self, Meter};
use crate::trace::{History, Observer, Step};
use crate::views::numbering::setup::{Setup, Steps};

/// A row, and the event that made it.
#[derive(Clone, Copy)]
pub(crate) struct Made<T> {
    pub item: T,
    pub step: Step,
    pub event: Event,
}

/// How many of `rows` there are at `step`.
pub(super) fn made_by<T>(rows: &[Made<T>], step: Step) -> u32 {
    rows.partition_point(|row| row.step <= step) as u32
}

/// The module's or a function's part of the value table.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// In [`Tables::values`].
    pub values: Range<usize>,
    pub constants: Range<usize>,
    pub blocks: Range<usize>,
    pub first_id: u32,
    pub sorted: Option<Step>,
    pub purged: Option<Step>,
}

pub(crate) struct Tables {
    /// Each with the ID that it gave, or the count that it reached.
    pub steps: Steps<(Event, u32)>,
    pub types: Vec<Made<Type>>,
    /// The module's and then each function's, in the order in which they were met.
    pub values: Vec<Made<Value>>,
    pub blocks: Vec<Made<Value>>,
    pub groups: Vec<Made<u32>>,
    pub lists: Vec<Made<u32>>,
    pub comdats: Vec<Made<crate::ir::Comdat>>,
    pub group_contents: Vec<AttributeGroup>,
    pub list_contents: Vec<Box<[u32]>>,
    pub type_ids: FxHashMap<Type, u32>,
    /// The latest row of a value or a block, plus one.
    rows: ValueMap<u32>,
    /// For each place in `values`, the row that the sort puts there, and where it puts that place's row.
    sorted_rows: Vec<u32>,
    sorted_places: Vec<u32>,
    recounts: History<u32>,
    module: Scope,
    functions: FxHashMap<Global, Scope>,
}

impl Tables {
    pub fn record(setup: &Setup) -> Tables {
        let mut recorder = Recorder::new(setup);
        let mut enumerator = setup.enumerate(&mut recorder);
        let mut sorted = enumerator.values().to_vec();
        let shared = sorted.len();
        let mut constants = vec![(None, enumerator.constants())];
        for &function in setup.document.functions() {
            enumerator.incorporate(function);
            let (range, offset) = (enumerator.constants(), sorted.len() - shared);
            constants.push((Some(function), range.start + offset..range.end + offset));
            sorted.extend(&enumerator.values()[shared..]);
            enumerator.purge();
        }
        let group_contents = enumerator.attribute_groups().to_vec();
        let list_contents = enumerator.attribute_lists().map(Box::from).collect();
        let recounts = recorder.recounts.into_iter().collect();
        let mut tables = Tables { group_contents, list_contents, recounts, ..recorder.tables };
        tables.link_orders(&sorted, constants);
        tables
    }

    fn link_orders(&mut self, sorted: &[Value], constants: Vec<(Option<Global>, Range<usize>)>) {
        self.sorted_rows = (0..sorted.len() as u32).collect();
        self.sorted_places = self.sorted_rows.clone();
        let mut row_of = ValueMap::<u32>::default();
        for (function, range) in constants {
            range.clone().for_each(|row| row_of[self.values[row].item] = row as u32);
            for place in range.clone() {
                self.sorted_rows[place] = row_of[sorted[place]];
                self.sorted_places[row_of[sorted[place]] as usize] = place as u32;
            }
            self.scope_mut(function).constants = range;
        }
    }

    pub fn scope(&self, function: Option<Global>) -> &Scope {
        function.and_then(|function| self.functions.get(&function)).unwrap_or(&self.module)
    }

    fn scope_mut(&mut self, function: Option<Global>) -> &mut Scope {
        function.and_then(|function| self.functions.get_mut(&function)).unwrap_or(&mut self.module)
    }

    /// The row that has the scope's `offset`th ID at `step`.
    pub fn row_at(&self, scope: &Scope, offset: u32, step: Step) -> usize {
        let place = scope.values.start + offset as usize;
        if scope.is_sorted(step) { self.sorted_rows[place] as usize } else { place }
    }

    /// The ID of one of the scope's rows at `step`.
    pub fn id_at(&self, scope: &Scope, row: usize, step: Step) -> u32 {
        let place = if scope.is_sorted(step) { self.sorted_places[row] as usize } else { row };
        scope.first_id + (place - scope.values.start) as u32
    }

    /// The scope and row of a value. A constant that the module lacks is looked for in `function`.
    pub fn find(&self, module: &Module, value: Value, function: Option<Global>) -> Option<(&Scope, usize)> {
        let row = (self.rows[value] as usize).checked_sub(1).filter(|_| value.as_block().is_none())?;
        if self.module.values.contains(&row) {
            return Some((&self.module, row));
        }
        let scope = self.scope(module.function_of(value).or(function));
        let in_scope = || scope.constants.clone().find(|&row| self.values[row].item == value);
        Some((scope, Some(row).filter(|row| scope.values.contains(row)).or_else(in_scope)?))
    }

    /// The row of a block in [`Self::blocks`].
    pub fn find_block(&self, block: Value) -> Option<usize> {
        block.as_block().and((self.rows[block] as usize).checked_sub(1))
    }

    /// How often a constant has been met by `step`.
    pub fn count(&self, row: usize, step: Step) -> usize {
        1 + self.recounts.until(row as u32, step).len()
    }
}

impl Scope {
    pub fn is_sorted(&self, step: Step) -> bool {
        self.sorted.is_some_and(|sorted| sorted <= step)
    }
}

struct Recorder<'m> {
    module: &'m Module,
    tables: Tables,
    /// The incorporated function's, or else the module's.
    scope: Scope,
    counts: Vec<u32>,
    recounts: Vec<(u32, Step)>,
    /// Counts the blocks that have their IDs.
    meter: Meter,
}

impl<'m> Recorder<'m> {
    fn new(setup: &'m Setup) -> Self {
        let tables = Tables {
            steps: Steps::new(setup),
            types: Vec::new(),
            values: Vec::new(),
            blocks: Vec::new(),
            groups: Vec::new(),
            lists: Vec::new(),
            comdats: Vec::new(),
            group_contents: Vec::new(),
            list_contents: Vec::new(),
            type_ids: FxHashMap::default(),
            rows: ValueMap::default(),
            sorted_rows: Vec::new(),
            sorted_places: Vec::new(),
            recounts: std::iter::empty().collect(),
            module: Scope::default(),
            functions: FxHashMap::default(),
        };
        let (module, scope) = (setup.module(), Scope::default());
        let meter = Meter::start(progress::Stage::Run, module.blocks.len());
        Recorder { module, tables, scope, counts: Vec::new(), recounts: Vec::new(), meter }
    }

    #[inline]
    fn step(&mut self, event: Event, number: usize) -> Step {
        let concerns = |only| event.stage == Stage::Sort || event.function(self.module) == Some(only);
        self.tables.steps.add((event, number as u32), concerns)
    }

    #[inline]
    fn made<T>(&mut self, item: T, event: Event, id: usize) -> Made<T> {
        Made { item, step: self.step(event, id), event }
    }

    #[inline]
    fn scope_of(&mut self, event: Event) -> &mut Scope {
        if event.stage == Stage::Function { &mut self.scope } else { &mut self.tables.module }
    }

    #[inline]
    fn add_value(&mut self, value: Value, event: Event) {
        let scope = self.scope_of(event);
        let id = scope.first_id as usize + scope.values.len();
        scope.values.end += 1;
        let made = self.made(value, event, id);
        self.tables.values.push(made);
        self.tables.rows[value] = self.tables.values.len() as u32;
        self.counts.push(1);
    }

    fn add_block(&mut self, block: Value, event: Event) {
        let made = self.made(block, event, self.scope.blocks.len());
        self.scope.blocks.end += 1;
        self.tables.blocks.push(made);
        self.tables.rows[block] = self.tables.blocks.len() as u32;
        self.meter.reach(self.tables.blocks.len());
    }
}

impl Observer<Event> for &mut Recorder<'_> {
    const ACTIVE: bool = true;

    #[inline]
    fn emit(&mut self, event: Event) -> Step {
        match event.action {
            Action::Value(block) if block.as_block().is_some() => self.add_block(block, event),
            Action::Value(value) => self.add_value(value, event),
            Action::Type(ty) => {
                let made = self.made(ty, event, self.tables.types.len());
                self.tables.type_ids.insert(ty, self.tables.types.len() as u32);
                self.tables.types.push(made);
            }
            Action::Count(value) => {
                let row = self.tables.rows[value] - 1;
                self.counts[row as usize] += 1;
                let step = self.step(event, self.counts[row as usize] as usize);
                self.recounts.push((row, step));
            }
            Action::SortConstants => self.scope_of(event).sorted = Some(self.step(event, 0)),
            Action::AttributeList(id) => {
                let made = self.made(id, event, id as usize);
                self.tables.lists.push(made);
            }
            Action::AttributeGroup(id) => {
                let made = self.made(id, event, id as usize);
                self.tables.groups.push(made);
            }
            Action::Comdat(comdat) => {
                let made = self.made(comdat, event, self.tables.comdats.len() + 1);
                self.tables.comdats.push(made);
            }
            Action::Incorporate(_) => {
                let (values, blocks) = (self.tables.values.len(), self.tables.blocks.len());
                let first_id = self.tables.module.values.len() as u32;
                self.scope = Scope { values: values..values, blocks: blocks..blocks, first_id, ..Scope::default() };
                self.step(event, first_id as usize);
            }
            Action::Purge(function) => {
                self.scope.purged = Some(self.step(event, self.scope.values.len()));
                self.tables.functions.insert(function, self.scope.clone());
            }
            _ => {}
        }
        self.tables.steps.log.steps()
    }
}
