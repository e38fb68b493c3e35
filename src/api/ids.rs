//! The finished ID tables, for the command line and other programs.

use std::fmt;

use serde::ser::{Serialize, SerializeSeq, Serializer};

use crate::document::{Document, Error, Report};
use crate::enumerate::{Enumerator, unmodelled};
use crate::ir::Global;
use crate::protocol::Options;
use crate::text::Affects;
use crate::text::print::Printer;
use crate::trace::Silent;
use crate::uselist::{self, ReadingOrder, Shuffles};
use crate::views::numbering::setup::{Setup, Source, print_type};

/// The IDs of a module's types, values, blocks and metadata, and its use-list shuffles.
///
/// It displays as one line for each ID, with the scope, table, ID and text between tabs, and serializes as an array
/// of objects with those four fields.
pub struct IdTable<'d>(Setup<'d>);

#[derive(serde::Serialize)]
struct Row<'a> {
    scope: &'a str,
    table: &'static str,
    id: u32,
    text: &'a str,
}

impl Document {
    /// Numbers the module as [`Options::profile`] does. With [`Options::function`], only that function is listed.
    ///
    /// ```
    /// use irscope::view::{Document, Options};
    ///
    /// let options = Options::default();
    /// let document = Document::load("define i32 @f(i32 %x) {\n  ret i32 %x\n}", &options)?;
    /// let table = document.ids(&options)?.value.to_string();
    /// assert!(table.contains("@f\tvalue\t1\ti32 %x\n"));
    /// # Ok::<(), irscope::view::Error>(())
    /// ```
    pub fn ids(&self, options: &Options) -> Result<Report<IdTable<'_>>, Error> {
        let refuse = |error| self.refusal(&error);
        let setup = Setup::new(Source::Shared(self), options).map_err(refuse)?;
        self.chosen_function(options).map_err(refuse)?;
        Ok(self.report(IdTable(setup), Affects::NUMBERING, unmodelled(&self.module)))
    }
}

impl IdTable<'_> {
    /// Rows are made as they are taken, since a large module has millions.
    fn try_for_each<E>(&self, take: impl FnMut(Row) -> Result<(), E>) -> Result<(), E> {
        let (setup, module) = (&self.0, self.0.module());
        let predict = || uselist::predict(&ReadingOrder::new(module, &setup.rules.reader, &mut Silent), &mut Silent);
        let shuffles = if setup.options.use_list_order { predict() } else { Shuffles::default() };
        let mut enumerator = Enumerator::new(module, &setup.rules, setup.options.use_list_order);
        let shared_values = enumerator.values().len();
        let mut writer = Writer { printer: Printer::new(module), scope: "module".to_owned(), take };
        if setup.only.is_none() {
            writer.table("type", (0..).zip(enumerator.types()), |printer, &ty| print_type(printer, module, ty))?;
            writer.values(&enumerator, 0)?;
            writer.metadata_and_shuffles(&enumerator, &shuffles, None)?;
        }
        for function in module.definitions().filter(|&function| setup.only.is_none_or(|only| only == function)) {
            enumerator.incorporate(function);
            writer.printer.operand(function.into());
            writer.scope = writer.printer.take();
            writer.values(&enumerator, shared_values)?;
            let blocks = (0..).zip(&module.function(function).blocks);
            writer.table("block", blocks, |printer, &block| printer.typed_operand(block.into()))?;
            writer.metadata_and_shuffles(&enumerator, &shuffles, Some(function))?;
            enumerator.purge();
        }
        Ok(())
    }
}

struct Writer<'m, F> {
    printer: Printer<'m>,
    scope: String,
    take: F,
}

impl<E, F: FnMut(Row) -> Result<(), E>> Writer<'_, F> {
    fn table<T>(
        &mut self,
        table: &'static str,
        items: impl Iterator<Item = (u32, T)>,
        print: impl Fn(&mut Printer, T),
    ) -> Result<(), E> {
        for (id, item) in items {
            print(&mut self.printer, item);
            (self.take)(Row { scope: &self.scope, table, id, text: &String::from_utf8_lossy(&self.printer.out) })?;
            self.printer.out.clear();
        }
        Ok(())
    }

    fn values(&mut self, enumerator: &Enumerator, first: usize) -> Result<(), E> {
        let values = (first as u32..).zip(&enumerator.values()[first..]);
        self.table("value", values, |printer, &value| printer.typed_operand(value))
    }

    fn metadata_and_shuffles(
        &mut self,
        enumerator: &Enumerator,
        shuffles: &Shuffles,
        scope: Option<Global>,
    ) -> Result<(), E> {
        let group = enumerator.metadata();
        self.table("metadata", group.iter().map(|md| (enumerator.metadata_id(md), md)), |printer, md| {
            printer.metadata(md)
        })?;
        self.table("uselist", (0..).zip(shuffles.of(scope)), |printer, (value, indices)| {
            printer.typed_operand(value);
            for (position, &index) in indices.iter().enumerate() {
                printer.put(if position == 0 { " {" } else { ", " });
                printer.put(itoa::Buffer::new().format(index));
            }
            printer.out.push(b'}');
        })
    }
}

impl fmt::Display for IdTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CHUNK: usize = 1 << 16;
        let mut lines = String::new();
        self.try_for_each(|Row { scope, table, id, text }| {
            lines.extend([scope, "\t", table, "\t", itoa::Buffer::new().format(id), "\t", text, "\n"]);
            if lines.len() >= CHUNK {
                f.write_str(&lines)?;
                lines.clear();
            }
            Ok(())
        })?;
        f.write_str(&lines)
    }
}

impl Serialize for IdTable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = serializer.serialize_seq(None)?;
        self.try_for_each(|row| rows.serialize_element(&row))?;
        rows.end()
    }
}
