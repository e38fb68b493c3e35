//! The printer: a module, or any part of one, byte for byte as LLVM 22 writes it.
//!
//! It appends to a byte buffer and never goes through `fmt`. Numbers for what has no name are worked out when first
//! needed, so a [`Printer`] is cheap to make and can print the parts of a module in any order.

mod attributes;
mod buffer;
mod decimal;
mod escape;
mod globals;
mod instructions;
mod metadata;
mod slots;
mod types;
mod values;

use std::cell::Cell;
use std::io;

use self::buffer::Buffer;
use self::slots::Slots;
use self::types::TypeTexts;
use crate::ir::{Dialect, Module, Span, Value, ValueMap};
use crate::num::Int;
use crate::parallel;
use crate::progress::{Meter, Stage};

/// How many bytes are written at a time.
const PIECE: usize = 1 << 16;

/// How many instructions or nodes a thread prints at a stretch.
const WORK_PER_PART: usize = 2048;

/// Is offered the output after each function and each node, and may empty it.
type Drain<'a> = &'a mut dyn FnMut(&mut Buffer);

/// The text of a module. `file_name` is its ID, and its `source_filename` unless it has one.
pub fn module(module: &Module, file_name: &str) -> Vec<u8> {
    let mut printer = Printer::renumbering(module);
    printer.module(file_name, &mut |_| {});
    printer.out.into_vec()
}

/// As [`module`], written in pieces, so that the text is never in memory as a whole.
pub fn write(module: &Module, file_name: &str, out: &mut dyn io::Write) -> io::Result<()> {
    let (mut printer, mut written) = (Printer::renumbering(module), Ok(()));
    printer.module(file_name, &mut |text| {
        if text.len() >= PIECE {
            if written.is_ok() {
                written = out.write_all(text);
            }
            text.clear();
        }
    });
    written.and_then(|()| out.write_all(&printer.out))
}

/// As [`module`], with where each global, argument, block, instruction and metadata node is in the text. The span of
/// a function is its header, and that of a block its label.
pub fn module_with_spans(module: &Module, file_name: &str) -> (Vec<u8>, ValueMap<Span>) {
    let mut printer = Printer { spans: Some(ValueMap::default()), ..Printer::renumbering(module) };
    // Progress is counted in lines. The functions come first, and then the nodes.
    let per_block = module.insts.len() / module.blocks.len().max(1) + 1;
    let mut meter = Meter::start(Stage::Disassemble, module.blocks.len() * per_block + module.metadata.iter().len());
    let (mut functions, mut lines) = (module.functions.iter(), 0);
    printer.module(file_name, &mut |_| {
        lines += functions.next().map_or(1, |&function| module.function(function).blocks.len() * per_block);
        meter.reach(lines);
    });
    (printer.out.into_vec(), printer.spans.unwrap_or_default())
}

/// Prints parts of one module on demand, and keeps its numbers between calls. The module must not change meanwhile.
#[derive(Default)]
pub struct Snippets(Cell<(Slots, TypeTexts)>);

/// A copy finds the numbers anew.
impl Clone for Snippets {
    fn clone(&self) -> Self {
        Snippets::default()
    }
}

impl Snippets {
    /// For a module that was made from `before`, and is to be read beside it.
    pub fn continuing(before: &Module, after: &Module) -> Snippets {
        Snippets(Cell::new((Slots::continuing(before, after), TypeTexts::default())))
    }

    /// Has values without a name go by these numbers. They must be all that there are in their functions.
    pub fn set_numbers(&self, numbers: impl IntoIterator<Item = (Value, u32)>) {
        let (mut slots, type_texts) = self.0.take();
        for (value, number) in numbers {
            slots.set(value, number);
        }
        self.0.set((slots, type_texts));
    }

    /// What `print` prints, cut to `limit` bytes and an ellipsis if it is longer.
    pub fn text(&self, module: &Module, limit: usize, print: impl FnOnce(&mut Printer)) -> String {
        let (slots, type_texts) = self.0.take();
        let mut printer = Printer { slots, type_texts, limit, ..Printer::new(module) };
        print(&mut printer);
        if printer.out.len() > limit {
            printer.out.truncate(limit);
            printer.put("…");
        }
        let text = printer.take();
        self.0.set((printer.slots, printer.type_texts));
        text
    }
}

/// Prints parts of a module. Each method appends to [`Printer::out`].
pub struct Printer<'m> {
    pub out: Buffer,
    module: &'m Module,
    /// Whose way of spelling constants and strings to follow.
    pub(crate) spelling: Dialect,
    slots: Slots,
    type_texts: TypeTexts,
    /// Whether a metadata node goes by its number in the input.
    input_numbers: bool,
    /// How many nodes without a number are being printed in place, one inside the other.
    inline_depth: u32,
    /// Lists and strings are cut short once the output is longer than this.
    limit: usize,
    spans: Option<ValueMap<Span>>,
}

impl<'m> Printer<'m> {
    /// A printer that calls metadata nodes by their numbers in the input, where they have one.
    pub fn new(module: &'m Module) -> Self {
        Self { input_numbers: true, ..Self::renumbering(module) }
    }

    /// A printer that numbers metadata nodes as LLVM would.
    pub fn renumbering(module: &'m Module) -> Self {
        Self {
            out: Buffer::default(),
            module,
            spelling: module.dialect,
            slots: Slots::default(),
            type_texts: TypeTexts::default(),
            input_numbers: false,
            inline_depth: 0,
            limit: usize::MAX,
            spans: None,
        }
    }

    /// What was printed since the last call.
    pub fn take(&mut self) -> String {
        let text = String::from_utf8_lossy(&self.out).into_owned();
        self.out.clear();
        text
    }

    /// Most texts are literals, for which inlining leaves one arm.
    #[inline(always)]
    pub fn put(&mut self, text: &str) {
        match *text.as_bytes() {
            [] => {}
            [only] => self.out.push(only),
            [first, second] => self.out.put_start(&[first, second], 2),
            _ => self.out.put(text.as_bytes()),
        }
    }

    pub fn signed(&mut self, int: &Int) {
        match int.to_i64() {
            Some(small) => self.number(small),
            None => self.written(|out| int.write_signed(out)),
        }
    }

    fn unsigned(&mut self, int: &Int) {
        match int.to_u64() {
            Some(small) => self.number(small),
            None => self.written(|out| int.write_unsigned(out)),
        }
    }

    fn written(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let mut text = Vec::new();
        write(&mut text);
        self.out.put(&text);
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer + TryInto<u32>) {
        match number.try_into() {
            Ok(number @ ..decimal::LIMIT) => self.short_number(number),
            _ => self.put(itoa::Buffer::new().format(number)),
        }
    }

    #[inline(never)]
    fn short_number(&mut self, number: u32) {
        let (digits, count) = decimal::short(number);
        self.out.put_start(&digits, count);
    }

    /// A number between two texts.
    #[inline(always)]
    fn number_in(&mut self, before: &str, number: impl itoa::Integer + TryInto<u32>, after: &str) {
        self.put(before);
        self.number(number);
        self.put(after);
    }

    /// A space and a word.
    #[inline]
    fn word(&mut self, word: &str) {
        self.out.push(b' ');
        self.put(word);
    }

    #[inline]
    fn put_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.put(text);
        }
    }

    /// Items with commas between them.
    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if self.out.len() > self.limit {
                break;
            }
            self.put_if(index > 0, ", ");
            print(self, item);
        }
    }

    /// A second printer would not know where its text ends up, so spans rule it out.
    #[inline(always)]
    fn shares(&self, work: usize) -> bool {
        self.spans.is_none() && parallel::pays(work)
    }

    /// Prints a long list. If the `work` is enough, it is cut into parts by `weight`, which two threads print.
    fn each<T: Sync>(
        &mut self,
        items: &[T],
        work: usize,
        weight: impl Fn(&T) -> usize,
        drain: Drain,
        print: impl Fn(&mut Printer, &T) + Sync,
    ) {
        if !self.shares(work) {
            for item in items {
                print(self, item);
                drain(&mut self.out);
            }
            return;
        }
        let text_of = |printer: &mut Printer, part: &[T]| {
            part.iter().for_each(|item| print(printer, item));
            std::mem::take(&mut printer.out)
        };
        let mut twin = Printer { slots: self.slots.for_twin(self.module), ..Printer::renumbering(self.module) };
        let mut out = std::mem::take(&mut self.out);
        parallel::in_order(
            &parallel::parts(items, 2 + work / WORK_PER_PART, weight),
            |part| text_of(self, part),
            |part| text_of(&mut twin, part),
            |text| {
                out.put(&text);
                drain(&mut out);
            },
        );
        self.out = out;
    }

    /// Notes that `value` was printed from `start` to here.
    #[inline]
    fn mark(&mut self, value: impl Into<Value>, start: usize) {
        if let Some(spans) = &mut self.spans {
            spans[value.into()] = Span::new(start, self.out.len());
        }
    }
}
