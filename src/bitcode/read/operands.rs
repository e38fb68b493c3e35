//! Takes operands off the current record, and says what was expected when one does not fit.

use std::fmt::Display;

use super::{Reader, Result};
use crate::bitcode::packing::{unpack_int, unpack_signed};
use crate::bitcode::{Error, ErrorKind};
use crate::ir::{Align, AtomicOrdering, Keyword, Str, Type, limits};
use crate::num::Int;

impl Reader<'_> {
    #[cold]
    pub(super) fn expected<T>(&self, what: impl Display) -> Result<T> {
        Err(Error::at(&self.record, format!("expected {what}")))
    }

    #[cold]
    pub(super) fn unsupported<T>(&self, what: impl Display) -> Result<T> {
        self.refuse(format!("unsupported: {what}"))
    }

    /// `message` names one of our limits.
    #[cold]
    pub(super) fn refuse<T>(&self, message: String) -> Result<T> {
        Err(Error::at(&self.record, message).of_kind(ErrorKind::Unsupported))
    }

    /// A code that LLVM refuses, unless the file is from a release that may have given it a meaning.
    #[cold]
    pub(super) fn unknown<T>(&self, what: impl Display) -> Result<T> {
        if self.is_from_newer_llvm() {
            return self.unsupported(format_args!("{what} that is new in {}", self.producer.escape_ascii()));
        }
        self.expected(format_args!("{what} with a code that {} knows", self.module.dialect))
    }

    /// The record names something whose own record could not be read.
    #[cold]
    pub(super) fn consequence<T>(&self) -> Result<T> {
        Err(Error::at(&self.record, "expected a value that could be read".to_owned()).of_kind(ErrorKind::Consequence))
    }

    /// Blames the operand that was taken last.
    #[cold]
    pub(super) fn wrong<T>(&self, what: impl Display) -> Result<T> {
        let index = self.cursor.saturating_sub(1);
        let found = self.record.operands.get(index).copied().unwrap_or_default();
        self.expected(format_args!("{what} as operand {index}, found {found}"))
    }

    #[inline]
    pub(super) fn require(&self, holds: bool, what: &str) -> Result<()> {
        if holds { Ok(()) } else { self.expected(what) }
    }

    /// Passes on the complaint of a typing rule.
    pub(super) fn well_typed<T>(&self, result: std::result::Result<T, &str>) -> Result<T> {
        result.map_err(|message| Error::at(&self.record, message.to_owned()))
    }

    pub(super) fn type_text(&self, ty: Type) -> String {
        crate::text::print::Snippets::default().text(&self.module, 80, |printer| printer.ty(ty))
    }

    pub(super) fn spend(&mut self, items: u64) -> Result<()> {
        let Some(rest) = self.budget.checked_sub(items) else {
            return self.unsupported("a module this far out of proportion to the size of its file");
        };
        self.budget = rest;
        Ok(())
    }

    #[inline]
    pub(super) fn remaining(&self) -> usize {
        self.record.operands.len() - self.cursor
    }

    pub(super) fn end(&self) -> Result<()> {
        match self.remaining() {
            0 => Ok(()),
            _ => self.expected(format_args!("{} operands, found {}", self.cursor, self.record.operands.len())),
        }
    }

    #[inline]
    pub(super) fn optional(&mut self) -> Option<u64> {
        let operand = *self.record.operands.get(self.cursor)?;
        self.cursor += 1;
        Some(operand)
    }

    /// An operand that older writers leave out.
    #[inline]
    pub(super) fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline]
    pub(super) fn next(&mut self, what: &str) -> Result<u64> {
        self.optional()
            .map_or_else(|| self.expected(format_args!("{what} as operand {}, but the record ends", self.cursor)), Ok)
    }

    #[inline]
    pub(super) fn up_to(&mut self, limit: u64, what: &str) -> Result<u64> {
        match self.next(what)? {
            operand if operand <= limit => Ok(operand),
            _ => self.wrong(format_args!("{what} of at most {limit}")),
        }
    }

    #[inline]
    pub(super) fn number(&mut self, what: &str) -> Result<u32> {
        Ok(self.up_to(u32::MAX.into(), what)? as u32)
    }

    pub(super) fn flag(&mut self, what: &str) -> Result<bool> {
        Ok(self.next(what)? != 0)
    }

    pub(super) fn addr_space(&mut self) -> Result<u32> {
        Ok(self.up_to((1 << 24) - 1, "an address space")? as u32)
    }

    pub(super) fn keyword<K: Keyword>(&mut self, what: &str) -> Result<K> {
        K::from_code(self.next(what)?).map_or_else(|| self.wrong(what), Ok)
    }

    /// LLVM takes a code that it does not know for the strongest.
    pub(super) fn ordering(&mut self) -> Result<AtomicOrdering> {
        let code = self.next("an ordering")?;
        match AtomicOrdering::from_code(code) {
            Some(ordering) => Ok(ordering),
            None if code == 0 => self.wrong("an atomic ordering"),
            None => {
                self.tolerate(format_args!("LLVM takes the unknown ordering {code} for `seq_cst`"));
                Ok(AtomicOrdering::SeqCst)
            }
        }
    }

    /// Reads items until the record ends.
    pub(super) fn rest<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        std::iter::from_fn(|| (self.remaining() > 0).then(|| read(self))).collect()
    }

    pub(super) fn take(&mut self, count: u64, what: &str) -> Result<&[u64]> {
        if count > self.remaining() as u64 {
            return self.expected(format_args!("{count} more operands for {what}, found {}", self.remaining()));
        }
        self.cursor += count as usize;
        Ok(&self.record.operands[self.cursor - count as usize..self.cursor])
    }

    pub(super) fn bytes(&mut self, count: u64) -> Result<Vec<u8>> {
        Ok(self.take(count, "a string")?.iter().map(|&operand| operand as u8).collect())
    }

    /// The rest of the record, as characters.
    pub(super) fn text(&mut self) -> Result<Vec<u8>> {
        self.bytes(self.remaining() as u64)
    }

    pub(super) fn string(&mut self) -> Result<Str> {
        let text = self.text()?;
        Ok(self.module.strings.intern(&text))
    }

    pub(super) fn counted_string(&mut self) -> Result<Str> {
        let length = self.next("a string's length")?;
        let text = self.bytes(length)?;
        Ok(self.module.strings.intern(&text))
    }

    pub(super) fn unpack_align(&self, operand: u64) -> Result<Option<Align>> {
        match operand {
            ..=33 => Ok(operand.checked_sub(1).map(|log2| Align(log2 as u8))),
            _ => self.wrong("an alignment of at most 2^32 bytes"),
        }
    }

    pub(super) fn align(&mut self) -> Result<Option<Align>> {
        self.next("an alignment").and_then(|operand| self.unpack_align(operand))
    }

    pub(super) fn int_width(&mut self) -> Result<u32> {
        match self.number("a width in bits")? {
            0 => self.wrong("a width in bits"),
            width @ ..=limits::INT_BITS => Ok(width),
            _ => self.refuse(limits::too_wide()),
        }
    }

    pub(super) fn wide_int(&mut self, width: u32, words: u64) -> Result<Int> {
        if width > limits::INT_BITS {
            return self.refuse(limits::too_wide());
        }
        self.spend(u64::from(width / 64))?;
        Ok(unpack_int(width, self.take(words, "a wide integer")?))
    }

    pub(super) fn signed(&mut self, what: &str) -> Result<i64> {
        self.next(what).map(unpack_signed)
    }

    pub(super) fn range(&mut self) -> Result<(Int, Int)> {
        let width = self.int_width()?;
        if width <= 64 {
            let (lower, upper) = (self.signed("a lower bound")?, self.signed("an upper bound")?);
            return Ok((Int::from_i64(width, lower), Int::from_i64(width, upper)));
        }
        let words = self.next("the lengths of two bounds")?;
        Ok((self.wide_int(width, words & 0xffff_ffff)?, self.wide_int(width, words >> 32)?))
    }

    /// The item of `list` that the next operand names, where the first is number 0.
    #[inline]
    pub(super) fn item<T: Copy>(&mut self, list: impl Fn(&Self) -> &[T], what: &str) -> Result<T> {
        let index = usize::try_from(self.next(what)?).ok();
        let list = list(self);
        let item = index.and_then(|index| list.get(index).copied());
        item.map_or_else(|| self.wrong(format_args!("{what} below {}", list.len())), Ok)
    }

    /// The same, where the first is number 1. Both 0 and a missing operand mean none.
    #[inline]
    pub(super) fn optional_item<T: Copy>(&mut self, list: impl Fn(&Self) -> &[T], what: &str) -> Result<Option<T>> {
        let Some(index) = self.or_zero().checked_sub(1) else { return Ok(None) };
        let list = list(self);
        let item = usize::try_from(index).ok().and_then(|index| list.get(index).copied());
        item.map_or_else(|| self.wrong(format_args!("{what} of at most {}", list.len())), |item| Ok(Some(item)))
    }

    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let ty = self.item(|reader| &reader.lists.types, "a type ID")?;
        if self.pointees.is_active {
            self.pointees.named.push(self.last_operand() as u32);
        }
        Ok(ty)
    }

    pub(super) fn last_operand(&self) -> u64 {
        self.record.operands[self.cursor - 1]
    }

    /// A type that instructions and constants can have.
    #[inline]
    pub(super) fn value_type(&mut self) -> Result<Type> {
        match self.ty()? {
            Type::LABEL | Type::METADATA => self.wrong("the type of a value"),
            ty if self.module.types.is_first_class(ty) => Ok(ty),
            _ => self.wrong("the type of a value"),
        }
    }

    pub(super) fn function_type(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        self.module.types.signature(ty).map_or_else(|| self.wrong("a function type"), |_| Ok(ty))
    }
}
