//! Debug records, such as `#dbg_value`. Each hangs on the instruction that follows it.

use super::{Inst, Md, Module, Span};

entity! {
    /// A debug record; see [`RecordData`].
    Record
}

keywords! {
    /// The keyword follows `#dbg_`.
    RecordKind {
        Value = "value" 61,
        Declare = "declare" 62,
        Assign = "assign" 63,
        Label = "label" 65,
        DeclareValue = "declare_value" 66,
    }
}

impl RecordKind {
    /// The number of arguments before the debug location.
    pub fn arg_count(self) -> usize {
        match self {
            RecordKind::Label => 1,
            RecordKind::Value | RecordKind::Declare | RecordKind::DeclareValue => 3,
            RecordKind::Assign => 6,
        }
    }
}

#[derive(Clone, Debug)]
pub struct RecordData {
    pub kind: RecordKind,
    pub debug_loc: Md,
    pub span: Span,
    /// The last ones are filler where the kind has fewer.
    args: [Md; 6],
    /// The records of an instruction form a ring, so that both ends are in reach.
    previous: Record,
    next: Record,
}

impl RecordData {
    /// As in text. A label has the label. The others have the location (a wrapped value, an argument list or an
    /// empty tuple), the variable and the expression; an assignment then has its ID, address and address expression.
    #[inline]
    pub fn args(&self) -> &[Md] {
        &self.args[..self.kind.arg_count()]
    }

    pub fn args_mut(&mut self) -> &mut [Md] {
        &mut self.args[..self.kind.arg_count()]
    }
}

impl Module {
    /// A new record, on no instruction yet. `args` has the kind's number of arguments.
    pub fn add_record(&mut self, kind: RecordKind, args: &[Md], debug_loc: Md, span: Span) -> Record {
        let record = self.records.next_key();
        let args = std::array::from_fn(|i| args.get(i).copied().unwrap_or(debug_loc));
        self.records.push(RecordData { kind, debug_loc, span, args, previous: record, next: record })
    }

    /// The records that stand before `inst`, in order.
    #[inline]
    pub fn records(&self, inst: Inst) -> impl Iterator<Item = Record> + '_ {
        let first = self.first_records[inst];
        std::iter::successors(first, move |&record| Some(self[record].next).filter(|&next| Some(next) != first))
    }

    /// Puts a record that is on no instruction directly before `inst`, after its other records.
    pub fn append_record(&mut self, inst: Inst, record: Record) {
        match self.first_records[inst] {
            Some(first) => self.join_rings(first, record),
            None => self.first_records[inst] = Some(record),
        }
    }

    /// Puts a record that is on no instruction before the other records of `inst`.
    pub fn prepend_record(&mut self, inst: Inst, record: Record) {
        self.append_record(inst, record);
        self.first_records[inst] = Some(record);
    }

    /// Moves all records of `from` in front of those of `to`.
    pub fn move_records(&mut self, from: Inst, to: Inst) {
        let Some(first) = self.first_records[from].take() else { return };
        if let Some(others) = self.first_records[to].replace(first) {
            self.join_rings(first, others);
        }
    }

    /// Takes one of its records off `inst`.
    pub fn remove_record(&mut self, inst: Inst, record: Record) {
        let RecordData { previous, next, .. } = self[record];
        self[previous].next = next;
        self[next].previous = previous;
        (self[record].previous, self[record].next) = (record, record);
        if self.first_records[inst] == Some(record) {
            self.first_records[inst] = (next != record).then_some(next);
        }
    }

    pub fn clear_records(&mut self, inst: Inst) {
        self.first_records[inst] = None;
    }

    fn join_rings(&mut self, front: Record, back: Record) {
        let (front_last, back_last) = (self[front].previous, self[back].previous);
        self[front_last].next = back;
        self[back].previous = front_last;
        self[back_last].next = front;
        self[front].previous = back_last;
    }
}
