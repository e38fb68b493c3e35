//! Goes from one side of a comparison to the other by switching one rule at a time, and keeps the tables after each
//! switch. Whatever changes between two of them is the work of that rule.

use rustc_hash::FxHashMap;

use super::keys::{Key, Keys};
use super::rules::{Rule, switches};
use super::{Section, Side};
use crate::ir::Global;
use crate::protocol::Options;
use crate::views::numbering::setup::Setup;

/// A [`Section`], by keys.
pub(super) struct Table {
    pub first_id: u32,
    pub keys: Vec<Key>,
    /// The part of the sort that moved each constant furthest.
    pub sorted_by: FxHashMap<Key, Rule>,
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        self.keys == other.keys && (self.first_id == other.first_id || self.keys.is_empty())
    }
}

/// The module, or a function as each side knows it.
pub(super) type Scope = [Option<Global>; 2];

/// The tables of each scope.
type Stage = Vec<Vec<Table>>;

pub(super) struct Experiment {
    /// The module comes first.
    pub scopes: Vec<Scope>,
    pub keys: Keys,
    start: Stage,
    /// The switches that changed something, and what they led to.
    switches: Vec<(Rule, Stage)>,
}

impl Experiment {
    pub fn run<'d, S: Side<'d>>(sides: [&S; 2]) -> Experiment {
        let setups = sides.map(Side::setup);
        let (scopes, keys) = (scopes(setups), Keys::new(setups));
        let mut experiment = Experiment { scopes, keys, start: Stage::new(), switches: Vec::new() };
        experiment.start = experiment.stage(sides[0], 0);
        let mut switches = switches(setups, S::RULES).into_iter().peekable();
        while let Some((rule, settings)) = switches.next() {
            let stage = if switches.peek().is_some() {
                let like = setups[settings.reading];
                let options = Options { use_list_order: settings.use_list_order, ..like.options.clone() };
                let between = S::record(Setup::with_rules(like.document.clone(), &options, settings.rules));
                experiment.stage(&between, settings.reading)
            } else {
                experiment.stage(sides[1], 1)
            };
            if stage != *experiment.end() {
                experiment.switches.push((rule, stage));
            }
        }
        experiment
    }

    fn stage<'d>(&mut self, side: &impl Side<'d>, reading: usize) -> Stage {
        let mut table = |Section { first_id, entries, .. }| {
            let keys = self.keys.of_table(side.setup(), &entries);
            let sorted_by = keys.iter().zip(&entries).filter_map(|(&key, entry)| Some((key, entry.sorted_by?)));
            Table { first_id, sorted_by: sorted_by.collect(), keys }
        };
        self.scopes.iter().map(|scope| side.sections(scope[reading]).into_iter().map(&mut table).collect()).collect()
    }

    fn end(&self) -> &Stage {
        self.switches.last().map_or(&self.start, |(_, stage)| stage)
    }

    pub fn differs(&self, scope: usize) -> bool {
        self.start[scope] != self.end()[scope]
    }

    /// Each table of a scope as the first side has it, and after each switch.
    pub fn histories(&self, scope: usize) -> impl Iterator<Item = (&Table, Vec<(Rule, &Table)>)> {
        self.start[scope].iter().enumerate().map(move |(section, start)| {
            (start, self.switches.iter().map(|(rule, stage)| (*rule, &stage[scope][section])).collect())
        })
    }
}

fn scopes([first, second]: [&Setup; 2]) -> Vec<Scope> {
    let (first, second) = (&first.document, &second.document);
    let partners: FxHashMap<_, _> =
        second.functions().iter().map(|&function| (second.label(function), function)).collect();
    let pair = |&function: &Global| Some([Some(function), Some(*partners.get(&first.label(function))?)]);
    [[None; 2]].into_iter().chain(first.functions().iter().filter_map(pair)).collect()
}
