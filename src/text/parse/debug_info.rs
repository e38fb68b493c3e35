//! Specialized metadata nodes, such as `!DILocation(line: 3, scope: !7)`, by the table in `ir::debug_info`.

use super::{Parsed, Parser, Token, ensure, fail};
use crate::ir::debug_info::names::{self, Names};
use crate::ir::debug_info::{DiField, Field, FieldType, Ints, Label, Operands, Schema, expression};
use crate::ir::{DiKind, Md, Node, NodeKind, Span, Type, limits};
use crate::num::Int;

/// A node whose fields are being read.
struct Draft {
    schema: &'static Schema,
    operands: Operands,
    ints: Ints,
    /// Each wide integer's slot and value, and whether it was written with a sign.
    wide: Vec<(usize, Int, bool)>,
    /// A bit for each field that was given.
    seen: u32,
}

/// How far [`Parser::printed_fields`] has got.
enum Taken {
    Nothing,
    /// One or more, with their values.
    Fields,
    /// Any number of them, and then the label of the field at this position.
    Label(usize),
}

impl Draft {
    fn has(&self, key: DiField) -> bool {
        self.schema.position(key).is_some_and(|position| self.seen >> position & 1 != 0)
    }

    fn int(&self, key: DiField) -> u64 {
        self.schema.field(key).map_or(0, |field| self.ints[field.slot])
    }

    fn set_int(&mut self, key: DiField, value: u64) {
        if let Some(field) = self.schema.field(key) {
            self.ints[field.slot] = value;
        }
    }

    /// Before LLVM 3.8 these did not have to say so.
    fn must_be_distinct(&self, kind: DiKind) -> bool {
        let is_definition = || !self.has(DiField::SpFlags) && self.int(DiField::IsDefinition) != 0;
        kind == DiKind::CompileUnit || kind == DiKind::Subprogram && is_definition()
    }

    /// Applies the rules that join several fields, or says which one is broken.
    fn settle(&mut self, kind: DiKind, distinct: bool) -> Result<(), &'static str> {
        use DiField::*;
        let broken = |is_broken: bool, rule| if is_broken { Err(rule) } else { Ok(()) };
        match kind {
            DiKind::AssignId => broken(!distinct, "a `!DIAssignID` must be `distinct`")?,
            DiKind::CompileUnit => {
                broken(!distinct, "a `!DICompileUnit` must be `distinct`")?;
                let named = self.has(SourceLanguageName);
                broken(self.has(Language) == named, "a unit needs either `language` or `sourceLanguageName`")?;
                broken(self.has(SourceLanguageVersion) && !named, "a language version needs `sourceLanguageName`")?;
            }
            DiKind::File => {
                broken(self.has(Checksum) != self.has(ChecksumKind), "a checksum and its kind go together")?
            }
            DiKind::Subprogram => {
                let mut flags = self.int(SpFlags);
                if !self.has(SpFlags) {
                    flags = self.int(Virtuality) | self.int(IsLocal) << 2;
                    flags |= self.int(IsDefinition) << 3 | self.int(IsOptimized) << 4;
                    self.set_int(SpFlags, flags);
                }
                broken(
                    flags & names::DEFINITION != 0 && !distinct,
                    "a `!DISubprogram` that is a definition must be `distinct`",
                )?;
            }
            DiKind::DerivedType if self.int(PtrAuthKey) == 0 => {
                let parts = [PtrAuthIsAddressDiscriminated, PtrAuthExtraDiscriminator, PtrAuthIsaPointer];
                parts.into_iter().chain([PtrAuthAuthenticatesNullValues]).for_each(|part| self.set_int(part, 0));
            }
            DiKind::Enumerator => {
                let unsigned = self.int(IsUnsigned) != 0;
                for (_, value, signed) in self.wide.iter_mut().filter(|wide| wide.1.is_negative()) {
                    broken(unsigned && *signed, "an unsigned enumerator cannot be negative")?;
                    if !unsigned && !*signed {
                        *value = value.zext(value.width() + 1);
                    }
                }
            }
            _ => {}
        }
        self.ints.truncate(self.schema.int_count);
        if matches!(kind, DiKind::Enumerator | DiKind::FixedPointType) {
            self.append_wide();
        }
        Ok(())
    }

    fn append_wide(&mut self) {
        for field in self.schema.fields.iter().filter(|field| matches!(field.spec.ty, FieldType::Wide)) {
            let value = self.wide.iter().find(|wide| wide.0 == field.slot).map_or(Int::zero(1), |wide| wide.1.clone());
            self.ints.push(value.width().into());
            let words = value.words().iter().copied().chain(std::iter::repeat(0));
            self.ints.extend(words.take(value.width().div_ceil(64) as usize));
        }
    }
}

impl Parser<'_> {
    /// The current token is the node's `!Name`.
    pub(super) fn specialized_node(&mut self, mut distinct: bool, slot: Option<Md>) -> Parsed<Md> {
        let start = self.span;
        let Some(kind) = DiKind::from_name(&self.text()[1..]) else {
            return self.expected("a kind of metadata node that LLVM has, such as `!DILocation`");
        };
        self.bump();
        if self.token != Token::LParen {
            return self.expected(Token::LParen.description());
        }
        let schema = kind.schema(self.module.dialect);
        let mut draft =
            Draft { schema, operands: schema.null_operands(), ints: schema.default_ints(), wide: Vec::new(), seen: 0 };
        if kind == DiKind::Expression {
            self.bump();
            self.list(Token::RParen, |parser| parser.expression_element().map(|element| draft.ints.push(element)))?;
        } else {
            self.node_fields(kind, &mut draft)?;
            distinct = distinct || draft.must_be_distinct(kind) && self.excuses_debug_info(start);
            draft.settle(kind, distinct).or_else(|rule| fail(start, rule))?;
        }
        let node = Node { kind: NodeKind::Di(kind), distinct, operands: &draft.operands, ints: &draft.ints };
        Ok(self.finish_node(slot, node))
    }

    /// The fields, with the parentheses around them.
    fn node_fields(&mut self, kind: DiKind, draft: &mut Draft) -> Parsed<()> {
        let (fields, mut next, mut is_first) = (&draft.schema.fields, 0, true);
        // Each round starts at the opening parenthesis or at a comma.
        while std::mem::take(&mut is_first) || self.token == Token::Comma {
            let position = match self.printed_fields(draft, &mut next) {
                Taken::Fields => continue,
                Taken::Label(position) => position,
                Taken::Nothing => {
                    let may_be_empty = self.token == Token::LParen;
                    self.bump();
                    if may_be_empty && self.token == Token::RParen {
                        break;
                    }
                    let Some(position) = self.field_label(kind, draft)? else { continue };
                    position
                }
            };
            draft.seen |= 1 << position;
            next = position + 1;
            self.node_field(&fields[position], draft)?;
        }
        if !self.eat(Token::RParen) {
            return self.expected("`,` or `)`");
        }
        let missing = draft.schema.required & !draft.seen;
        if missing != 0 {
            let (name, close) = (fields[missing.trailing_zeros() as usize].name, self.last_end);
            return fail(Span { start: close - 1, end: close }, format!("`!{}` needs the field `{name}`", kind.name()));
        }
        Ok(())
    }

    /// Takes what follows the current token for as long as it is spaced as LLVM prints it, with the fields from `next` on
    /// in their order, and holds numbers and references.
    #[inline]
    fn printed_fields(&mut self, draft: &mut Draft, next: &mut usize) -> Taken {
        let (fields, mut taken) = (&draft.schema.fields, Taken::Nothing);
        let mut done = self.scan_from(self.span.end);
        let mut scan = done;
        scan.eat(b" ");
        while self.takes_shortcuts()
            && let Some(text) = scan.rest.first_chunk::<{ Label::SIZE }>()
            && let Some(position) = (*next..fields.len()).find(|&position| fields[position].label.starts(text))
            && draft.seen >> position & 1 == 0
        {
            let field = &fields[position];
            scan.rest = &scan.rest[field.label.len..];
            let value_start = self.offset(scan);
            match field.spec.ty {
                FieldType::Unsigned(max) if let Some(number) = scan.number().filter(|&it| u64::from(it) <= max) => {
                    draft.ints[field.slot] = number.into();
                }
                FieldType::Node | FieldType::Metadata if let Some(node) = self.scan_node(&mut scan) => {
                    draft.operands[field.slot] = Some(node);
                }
                _ => {
                    self.bump_to(value_start - 1);
                    return Taken::Label(position);
                }
            }
            draft.seen |= 1 << position;
            (*next, done, taken) = (position + 1, scan, Taken::Fields);
            if !scan.eat(b", ") {
                break;
            }
        }
        if matches!(taken, Taken::Fields) {
            self.bump_to(self.offset(done));
        }
        taken
    }

    /// Takes a label and gives its field's position. A field that is excused is skipped as a whole.
    #[inline(never)]
    fn field_label(&mut self, kind: DiKind, draft: &Draft) -> Parsed<Option<usize>> {
        let (Token::Label, [name @ .., _]) = (self.token, self.text()) else {
            return self.expected("the name of a field and `:`");
        };
        let Some(position) = draft.schema.fields.iter().position(|field| field.name.as_bytes() == name) else {
            if self.excuses_debug_info(self.span) {
                return self.skip_field().map(|()| None);
            }
            return fail(self.span, format!("`!{}` has no field `{}`", kind.name(), name.escape_ascii()));
        };
        ensure(draft.seen >> position & 1 == 0, self.span, "this field is given twice")?;
        self.bump();
        Ok(Some(position))
    }

    #[inline]
    fn node_field(&mut self, field: &Field, draft: &mut Draft) -> Parsed<()> {
        match field.spec.ty {
            FieldType::Unsigned(max) => draft.ints[field.slot] = self.at_most(max)?,
            FieldType::Signed(bits) => draft.ints[field.slot] = self.signed(bits)? as u64,
            FieldType::Bool if self.eat_word("true") => draft.ints[field.slot] = 1,
            FieldType::Bool if self.eat_word("false") => draft.ints[field.slot] = 0,
            FieldType::Bool => return self.expected("`true` or `false`"),
            FieldType::Enum(names, max) => draft.ints[field.slot] = self.symbolic(names, max)?,
            FieldType::Flags(names) => {
                draft.ints[field.slot] = self.symbolic(names, u32::MAX.into())?;
                while self.eat(Token::Bar) {
                    draft.ints[field.slot] |= self.symbolic(names, u32::MAX.into())?;
                }
            }
            FieldType::Wide => {
                let (value, signed) = self.narrowest_int()?;
                draft.wide.push((field.slot, value, signed));
            }
            FieldType::List => {
                self.expect(Token::LBrace)?;
                let operands = &mut draft.operands;
                self.list(Token::RBrace, |parser| {
                    parser.operand_field(FieldType::Metadata).map(|md| operands.push(md))
                })?;
            }
            ty => draft.operands[field.slot] = self.operand_field(ty)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn operand_field(&mut self, ty: FieldType) -> Parsed<Option<Md>> {
        use FieldType::*;
        let span = self.span;
        let number = match ty {
            String | Name | Source => {
                let string = self.string()?;
                let is_empty = self.module[string].is_empty();
                ensure(!(is_empty && matches!(ty, Name)), span, "this name cannot be empty")?;
                return Ok((!is_empty || matches!(ty, Source)).then(|| self.module.metadata.string(string)));
            }
            Size if self.token == Token::Int => self.uint()?,
            Bound | Count | TypedBound | ExpressionBound if self.token == Token::Int => self.signed(64)? as u64,
            _ if self.eat_word("null") => {
                return ensure(!matches!(ty, Node | Count), span, "this field cannot be null").map(|()| None);
            }
            _ => return self.metadata().map(Some),
        };
        ensure(!matches!(ty, Count) || number as i64 >= -1, span, "a count is at least -1")?;
        Ok(Some(self.wrapped_number(ty, number)))
    }

    fn wrapped_number(&mut self, ty: FieldType, number: u64) -> Md {
        if matches!(ty, FieldType::ExpressionBound) {
            return self.module.metadata.expression(&[expression::CONSTS, number]);
        }
        let value = self.module.const_unsigned(Type::I64, number);
        self.module.metadata.value(value)
    }

    fn expression_element(&mut self) -> Parsed<u64> {
        let is_encoding = self.word().starts_with(names::ENCODING.prefix.as_bytes());
        self.symbolic(if is_encoding { &names::ENCODING } else { &names::OP }, u64::MAX)
    }

    /// One of `names`, or a number.
    fn symbolic(&mut self, names: &Names, max: u64) -> Parsed<u64> {
        if self.token == Token::Int {
            return self.at_most(max);
        }
        let known = names.value(self.word()).filter(|&value| names.is_named_in(value, self.module.dialect));
        let Some(value) = known else { return self.expected(&format!("a known {}", names.what)) };
        self.bump();
        Ok(value)
    }

    #[inline]
    fn at_most(&mut self, max: u64) -> Parsed<u64> {
        let (span, value) = (self.span, self.uint()?);
        if value > max { fail(span, format!("this number is too large; the limit is {max}")) } else { Ok(value) }
    }

    /// A signed integer that fits in `bits`.
    pub(super) fn signed(&mut self, bits: u32) -> Parsed<i64> {
        if bits >= i32::BITS
            && let Some(short) = self.eat_short(Token::Int)
        {
            return Ok(short.into());
        }
        let (span, (int, signed)) = (self.span, self.narrowest_int()?);
        if int.width() + u32::from(!signed) > bits {
            return fail(span, format!("this number does not fit in {bits} bits with a sign"));
        }
        Ok(if signed { int.sext(64) } else { int.zext(64) }.low_u128() as i64)
    }

    /// An integer in the fewest bits that hold it, and whether it was written with a sign.
    pub(super) fn narrowest_int(&mut self) -> Parsed<(Int, bool)> {
        let (digits, signed) = (self.text().len(), matches!(self.text(), [b'-' | b's', ..]));
        ensure(digits < limits::INT_BITS as usize / 4, self.span, "this number has too many digits")?;
        let int = self.int(4 * digits as u32 + 1)?;
        Ok((int.trunc(if signed { int.significant_bits() } else { int.active_bits().max(1) }), signed))
    }
}
