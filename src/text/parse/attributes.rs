//! Attributes of parameters, return values and functions, with the old spellings that LLVM still takes.

use smallvec::SmallVec;

use super::{Parsed, Parser, Token, ensure, fail};
use crate::ir::attributes::packed::{self, DenormalEnv, DenormalMode, Memory};
use crate::ir::attributes::{Attr, AttrKind, Payload, Places};
use crate::ir::{AttrSet, Feature, Span};
use crate::num::Int;

impl Parser<'_> {
    #[inline]
    pub(super) fn param_attrs(&mut self) -> Parsed<AttrSet> {
        self.value_attrs(Places::PARAM)
    }

    #[inline]
    pub(super) fn return_attrs(&mut self) -> Parsed<AttrSet> {
        self.value_attrs(Places::RETURN)
    }

    /// The attributes of a function, a call or a variable. References such as `#0` go to `groups`.
    #[inline]
    pub(super) fn function_attrs(&mut self, groups: &mut SmallVec<[(u32, Span); 2]>) -> Parsed<AttrSet> {
        let (mut attrs, mut memory) = (Vec::new(), Memory::ANY);
        loop {
            if self.token == Token::Group {
                let span = self.span;
                groups.push((self.sigil_number(Token::Group)?, span));
            } else if attrs.is_empty() && memory == Memory::ANY && !matches!(self.token, Token::Word | Token::String) {
                return Ok(AttrSet::default());
            } else if !self.function_attr(&mut attrs, &mut memory)? {
                return Ok(self.function_set(attrs, memory));
            }
        }
    }

    /// The attributes between the braces of a group.
    pub(super) fn group_attrs(&mut self) -> Parsed<AttrSet> {
        let (mut attrs, mut memory) = (Vec::new(), Memory::ANY);
        while self.token != Token::RBrace {
            if !self.function_attr(&mut attrs, &mut memory)? {
                return self.expected("an attribute or `}`");
            }
        }
        Ok(self.function_set(attrs, memory))
    }

    #[inline]
    fn value_attrs(&mut self, place: Places) -> Parsed<AttrSet> {
        let may_be_attribute = match self.token {
            Token::Word => !matches!(self.text(), b"ptr" | b"i32" | b"i64" | b"void"),
            token => token == Token::String,
        };
        if may_be_attribute { self.some_value_attrs(place) } else { Ok(AttrSet::default()) }
    }

    #[inline(never)]
    fn some_value_attrs(&mut self, place: Places) -> Parsed<AttrSet> {
        let mut attrs = SmallVec::<[Attr; 8]>::new();
        while let Some(attr) = self.attribute(place)? {
            if let (Attr::Flag(kind), true) = (&attr, attrs.is_empty())
                && !matches!(self.token, Token::Word | Token::String)
            {
                return Ok(self.module.attributes.intern_flag(*kind));
            }
            attrs.push(attr);
        }
        Ok(self.module.attributes.intern_slice(&attrs, &self.module.strings))
    }

    /// Takes an attribute if there is one. The old spellings of `memory` narrow `memory` instead.
    fn function_attr(&mut self, attrs: &mut Vec<Attr>, memory: &mut Memory) -> Parsed<bool> {
        if let Some(allowed) = Memory::from_old_name(self.word()) {
            match AttrKind::from_name(self.word(), self.module.dialect).filter(|_| self.is_3_9()) {
                Some(kind) => attrs.push(Attr::Flag(kind)),
                None => memory.0 &= allowed.0,
            }
            self.bump();
            return Ok(true);
        }
        let Some(attr) = self.attribute(Places::FUNCTION)? else { return Ok(false) };
        if !matches!(attr, Attr::Int(AttrKind::VScaleRange | AttrKind::AlignStack, 0)) {
            attrs.push(attr);
        }
        Ok(true)
    }

    fn function_set(&mut self, mut attrs: Vec<Attr>, memory: Memory) -> AttrSet {
        if memory != Memory::ANY {
            attrs.push(Attr::Int(AttrKind::Memory, memory.0));
        }
        self.module.attributes.intern_set(&mut attrs, &self.module.strings)
    }

    fn attribute(&mut self, place: Places) -> Parsed<Option<Attr>> {
        if self.token == Token::String {
            let key = self.string()?;
            let value = if self.eat(Token::Equal) { self.string()? } else { self.module.strings.intern(b"") };
            return Ok(Some(Attr::String { key, value }));
        }
        if self.token != Token::Word {
            return Ok(None);
        }
        let Some(kind) = AttrKind::from_name(self.text(), self.module.dialect) else {
            let is_old = place != Places::FUNCTION && self.eat_word("nocapture");
            return Ok(is_old.then_some(Attr::Int(AttrKind::Captures, 0)));
        };
        // A function's `align` is no attribute, but stands among them.
        if !kind.places().contains(place) && (kind, place) != (AttrKind::Align, Places::FUNCTION) {
            let owner = match place {
                Places::PARAM => "parameters",
                Places::RETURN => "return values",
                _ => "functions",
            };
            return fail(self.span, format!("the attribute `{}` does not apply to {owner}", kind.name()));
        }
        self.bump();
        Ok(Some(match kind.payload() {
            Payload::None => Attr::Flag(kind),
            Payload::Type if self.is_3_9() => Attr::Flag(kind),
            Payload::Type if let Some(attr) = self.untyped_dxc_attribute(kind) => attr,
            Payload::Type => Attr::Type(kind, self.parenthesized(Self::ty)?),
            Payload::Int => Attr::Int(kind, self.int_payload(kind)?),
            Payload::Range => self.parenthesized(Self::range_payload)?,
            Payload::RangeList => self.initialized_ranges()?,
        }))
    }

    fn int_payload(&mut self, kind: AttrKind) -> Parsed<u64> {
        match kind {
            AttrKind::Align | AttrKind::AlignStack => {
                self.eat(Token::Equal);
                Ok(self.alignment()?.bytes())
            }
            AttrKind::UwTable if self.token != Token::LParen => Ok(packed::UWTABLE_ASYNC),
            AttrKind::DeadOnReturnBytes if self.token != Token::LParen => Ok(packed::ALL_BYTES),
            _ => self.parenthesized(|parser| match kind {
                AttrKind::UwTable => Ok(packed::UWTABLE_SYNC + parser.one_of(&["sync", "async"], "`sync` or `async`")?),
                AttrKind::AllocSize | AttrKind::VScaleRange => parser.number_pair(kind),
                AttrKind::AllocKind => parser.alloc_kinds(),
                AttrKind::NoFpClass => parser.fp_classes(),
                AttrKind::Memory => parser.memory_effects(),
                AttrKind::DenormalFpEnv => parser.denormal_env(),
                AttrKind::Captures => parser.capture_components(),
                _ => {
                    let (span, bytes) = (parser.span, parser.uint()?);
                    ensure(bytes != 0, span, "the number of bytes cannot be 0").map(|()| bytes)
                }
            }),
        }
    }

    /// Takes one of `words`, and gives its index.
    fn one_of(&mut self, words: &[&str], what: &str) -> Parsed<u64> {
        words.iter().position(|word| self.eat_word(word)).map_or_else(|| self.expected(what), |index| Ok(index as u64))
    }

    /// Takes a word that is in `table`, and gives its bits.
    fn bits_of(&mut self, table: &[(&str, u64)]) -> Option<u64> {
        table.iter().find(|(word, _)| self.eat_word(word)).map(|row| row.1)
    }

    /// Takes `name:`, with or without a space before the colon.
    pub(super) fn eat_label(&mut self, name: &str) -> bool {
        if self.word() == name.as_bytes() && self.peek() == Token::Colon {
            self.bump();
        } else if self.token != Token::Label || self.text().strip_suffix(b":") != Some(name.as_bytes()) {
            return false;
        }
        self.bump();
        true
    }

    fn number_pair(&mut self, kind: AttrKind) -> Parsed<u64> {
        let (first, is_size): (u32, _) = (self.uint()?, kind == AttrKind::AllocSize);
        let mut second = if is_size { packed::NO_COUNT } else { first };
        if self.eat(Token::Comma) {
            let span = self.span;
            second = self.uint()?;
            ensure(!is_size || first != second, span, "`allocsize` cannot name one parameter twice")?;
        }
        Ok(u64::from(first) << 32 | u64::from(second))
    }

    fn alloc_kinds(&mut self) -> Parsed<u64> {
        let span = self.span;
        self.string_bytes()?.split(|&byte| byte == b',').try_fold(0, |bits, name| {
            match packed::ALLOC_KINDS.iter().position(|known| known.as_bytes() == name) {
                Some(bit) => Ok(bits | 1 << bit),
                None => fail(span, format!("`allockind` takes a list of {}", packed::ALLOC_KINDS.join(", "))),
            }
        })
    }

    fn fp_classes(&mut self) -> Parsed<u64> {
        if self.token == Token::Int {
            let (span, mask) = (self.span, self.uint()?);
            return ensure((1..1024).contains(&mask), span, "a `nofpclass` mask is from 1 to 1023").map(|()| mask);
        }
        let mut mask = 0;
        while mask == 0 || self.token != Token::RParen {
            let Some(class) = self.bits_of(&packed::FP_CLASSES) else {
                return self.expected("a class of floats such as `nan`");
            };
            mask |= class;
        }
        Ok(mask)
    }

    fn memory_effects(&mut self) -> Parsed<u64> {
        let (mut memory, mut has_location) = (Memory::NONE, false);
        loop {
            let one = Memory::LOCATIONS.iter().position(|name| self.eat_label(name));
            let is_target = one.is_none() && self.has(Feature::TargetMemoryShorthand) && self.eat_label("target_mem");
            let locations = if is_target { &Memory::OF_TARGET } else { one.as_slice() };
            let span = self.span;
            let access = self.one_of(&Memory::ACCESSES, "`none`, `read`, `write` or `readwrite`")?;
            ensure(!locations.is_empty() || !has_location, span, "the default access must come before the locations")?;
            memory = match locations {
                [] => Memory::everywhere(access),
                _ => locations.iter().fold(memory, |memory, &location| memory.with(location, access)),
            };
            has_location |= !locations.is_empty();
            if !self.eat(Token::Comma) {
                return Ok(memory.0);
            }
        }
    }

    /// `MODE`, `float: MODE`, or both.
    fn denormal_env(&mut self) -> Parsed<u64> {
        if self.eat_label("float") {
            return Ok(DenormalEnv { default: DenormalMode::default(), float: self.denormal_mode()? }.pack());
        }
        let default = self.denormal_mode()?;
        let float = match self.eat(Token::Comma) {
            false => default,
            true if self.eat_label("float") => self.denormal_mode()?,
            true => return self.expected("`float:`"),
        };
        Ok(DenormalEnv { default, float }.pack())
    }

    /// `OUTPUT|INPUT`, or one word for both.
    fn denormal_mode(&mut self) -> Parsed<DenormalMode> {
        const WHAT: &str = "`ieee`, `preservesign`, `positivezero` or `dynamic`";
        let output = self.one_of(&DenormalMode::KINDS, WHAT)?;
        let input = if self.eat(Token::Bar) { self.one_of(&DenormalMode::KINDS, WHAT)? } else { output };
        Ok(DenormalMode { output, input })
    }

    fn capture_components(&mut self) -> Parsed<u64> {
        // What is captured in other ways than by `ret`, and then by it.
        let (mut parts, mut part) = ([None, None], 0);
        loop {
            if self.eat_label("ret") {
                ensure(part == 0, self.span, "`ret:` can stand only once")?;
                part = 1;
            }
            let span = self.span;
            let Some(bits) = self.bits_of(&[("none", 0)]).or_else(|| self.bits_of(&packed::CAPTURE_COMPONENTS)) else {
                return self.expected("`none`, `address`, `address_is_null`, `provenance` or `read_provenance`");
            };
            ensure(parts[part].is_none_or(|before| before != 0 && bits != 0), span, "`none` must stand alone")?;
            *parts[part].get_or_insert(0) |= bits;
            if !self.eat(Token::Comma) {
                let other = parts[0].unwrap_or(0);
                return Ok(other << 4 | parts[1].unwrap_or(other));
            }
        }
    }

    fn range_payload(&mut self) -> Parsed<Attr> {
        let (span, ty) = (self.span, self.ty()?);
        let Some(width) = self.module.types.int_width(ty) else { return fail(span, "a range needs an integer type") };
        let lower = self.bound(width)?;
        self.expect(Token::Comma)?;
        let upper = self.bound(width)?;
        ensure(lower != upper || lower.is_zero(), self.span, "an empty range must be written `0, 0`")?;
        Ok(Attr::Range(lower, upper))
    }

    fn bound(&mut self, width: u32) -> Parsed<Int> {
        let (span, (int, signed)) = (self.span, self.narrowest_int()?);
        ensure(int.width() <= width, span, "this number does not fit the type of the range")?;
        Ok(if signed { int.sext(width) } else { int.zext(width) })
    }

    fn initialized_ranges(&mut self) -> Parsed<Attr> {
        let mut ranges = Vec::<(i64, i64)>::new();
        self.expect(Token::LParen)?;
        while ranges.is_empty() || self.eat(Token::Comma) {
            let start = self.span;
            self.expect(Token::LParen)?;
            let lower = self.signed(64)?;
            self.expect(Token::Comma)?;
            let upper = self.signed(64)?;
            self.expect(Token::RParen)?;
            let in_order = lower < upper && ranges.last().is_none_or(|last| last.1 < lower);
            ensure(in_order, self.since(start), "the ranges of `initializes` must ascend, with gaps between them")?;
            ranges.push((lower, upper));
        }
        self.expect(Token::RParen)?;
        Ok(Attr::Initializes(ranges.into()))
    }
}
