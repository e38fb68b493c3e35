//! A shortcut through the commonest lines of a compiler's output, where they stand just as LLVM prints them.
//!
//! It knows no rule of its own and no error. It meets names and constants in the order in which the grammar does, so
//! when it gives up on a line, it has done nothing but what the grammar then does again.

use smallvec::SmallVec;

use super::constants::Values;
use super::scan::Scan;
use super::{Name, Parser, Token};
use crate::ir::attributes::AttrKind;
use crate::ir::{
    Access, Align, Attachment, AttrSet, BinaryOp, Block, Call, CallConv, CastOp, Constant, DiKind, Flags, Inst,
    IntPredicate, Keyword, MdKind, Node, NodeKind, Op, RecordKind, Span, SyncScope, Type, Value,
};
use crate::num::Int;
use crate::text::lex::Lexeme;

#[cfg(test)]
thread_local! {
    /// Lets a test leave every line to the grammar.
    static IS_OFF: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// An instruction whose operands have been read.
struct Draft {
    op: Op,
    flags: Flags,
    /// `None` where it follows from the operands.
    ty: Option<Type>,
    /// A call's `#7`.
    group: Option<(u32, Span)>,
}

impl Draft {
    fn new(op: Op, ty: Option<Type>) -> Draft {
        Draft { op, flags: Flags::empty(), ty, group: None }
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn takes_shortcuts(&self) -> bool {
        #[cfg(test)]
        if IS_OFF.get() {
            return false;
        }
        !self.is_3_9()
    }

    /// An instruction with its attachments, and its name. `None` leaves the current token as it was.
    #[inline]
    pub(super) fn printed_instruction(&mut self) -> Option<(Inst, Option<Name>)> {
        let (start, last_end) = (self.span, self.last_end);
        let mut scan = self.scan_from(start.start);
        let (mut name, mut operands) = (None, Values::new());
        let draft = if scan.eat(b"%") {
            name = Some(self.scan_name(&mut scan)?);
            scan.expect(b" = ")?;
            self.scan_computation(&mut scan, &mut operands)?
        } else if scan.eat(b"br ") {
            self.scan_branch(&mut scan, &mut operands)?
        } else if scan.eat(b"call ") {
            self.scan_call(&mut scan, &mut operands)?
        } else {
            scan.expect(b"store ")?;
            let ty = self.scan_type(&mut scan)?;
            operands.push(self.scan_spaced_value(&mut scan, ty)?);
            Draft::new(Op::Store(self.scan_access(&mut scan, ty, &mut operands)?), Some(Type::VOID))
        };
        let mut attachments = SmallVec::<[Attachment; 4]>::new();
        while scan.eat(b", !") {
            attachments.push(self.scan_attachment(&mut scan)?);
        }
        if !matches!(scan.rest, [b'\n' | b'\r', ..]) {
            return None;
        }
        let ty = draft.ty.or_else(|| self.module.result_type(&draft.op, &operands).ok())?;

        // The end of a line means nothing to the grammar, so the instruction could still go on.
        self.bump_to(self.offset(scan));
        if self.token != Token::Local && self.may_go_on() {
            self.seek(start.start as usize);
            self.last_end = last_end;
            return None;
        }
        let inst = self.emit(draft.op, ty, draft.flags, &operands);
        if let Some((number, span)) = draft.group {
            self.group_uses.push((inst.into(), number, span));
        }
        for &Attachment { kind, node } in &attachments {
            self.module.set_attachment(inst, kind, Some(node));
        }
        Some((inst, name))
    }

    /// Whether the current token could belong to the instruction before it.
    fn may_go_on(&self) -> bool {
        match self.token {
            Token::Label | Token::Record | Token::RBrace => false,
            _ => !matches!(self.word(), b"br" | b"store" | b"call") && !Self::is_opcode(self.word()),
        }
    }

    #[inline]
    fn scan_computation(&mut self, scan: &mut Scan, operands: &mut Values) -> Option<Draft> {
        if scan.eat(b"load ") {
            let ty = self.scan_type(scan)?;
            return Some(Draft::new(Op::Load(self.scan_access(scan, ty, operands)?), Some(ty)));
        }
        if scan.eat(b"getelementptr ") {
            return self.scan_gep(scan, operands);
        }
        if scan.eat(b"call ") {
            return self.scan_call(scan, operands);
        }
        if scan.eat(b"phi ") {
            return self.scan_phi(scan, operands);
        }
        let op = if scan.eat(b"icmp ") {
            Op::ICmp(IntPredicate::from_name(scan.word()?)?)
        } else {
            let word = scan.word()?;
            BinaryOp::from_name(word).map(Op::Binary).or_else(|| CastOp::from_name(word).map(Op::Cast))?
        };
        scan.expect(b" ")?;
        let mut flags = Flags::empty();
        if scan.eat(b"nuw ") {
            flags |= Flags::NUW;
        }
        if scan.eat(b"nsw ") {
            flags |= Flags::NSW;
        }
        if !flags.is_empty() && !op.allowed_flags().contains(flags) {
            return None;
        }
        let ty = self.scan_type(scan)?;
        operands.push(self.scan_spaced_value(scan, ty)?);
        if let Op::Cast(cast) = op {
            scan.expect(b" to ")?;
            let to = self.scan_type(scan)?;
            return self
                .module
                .types
                .is_valid_cast(cast, ty, to)
                .then_some(Draft { flags, ..Draft::new(op, Some(to)) });
        }
        scan.expect(b",")?;
        operands.push(self.scan_spaced_value(scan, ty)?);
        Some(Draft { flags, ..Draft::new(op, None) })
    }

    #[inline]
    fn scan_gep(&mut self, scan: &mut Scan, operands: &mut Values) -> Option<Draft> {
        let mut flags = Flags::empty();
        if scan.eat(b"inbounds ") {
            flags |= Flags::INBOUNDS | Flags::NUSW;
        }
        if scan.eat(b"nuw ") {
            flags |= Flags::NUW;
        }
        let source = self.scan_type(scan)?;
        while !scan.rest.starts_with(b", !") && scan.eat(b", ") {
            let ty = self.scan_type(scan)?;
            operands.push(self.scan_spaced_value(scan, ty)?);
        }
        // Where a type is missing, the grammar must make it up before it can check the indices.
        let is_plain = self.is_plainly_sized(source) && !operands.is_empty();
        is_plain.then_some(Draft { flags, ..Draft::new(Op::Gep { source }, None) })
    }

    /// A call with no attributes but `noundef` on its arguments, and a group.
    fn scan_call(&mut self, scan: &mut Scan, operands: &mut Values) -> Option<Draft> {
        let ret = if scan.eat(b"void") { Type::VOID } else { self.scan_type(scan)? };
        if self.module.layout.program_addr_space != 0 {
            return None;
        }
        let callee = self.scan_spaced_value(scan, Type::PTR).filter(|&callee| !self.is_debug_intrinsic(callee))?;
        let (mut types, mut sets) = (SmallVec::<[Type; 8]>::new(), SmallVec::<[AttrSet; 8]>::new());
        scan.expect(b"(")?;
        while !scan.eat(b")") {
            if !types.is_empty() {
                scan.expect(b", ")?;
            }
            let ty = self.scan_type(scan)?;
            // A longer word would be another attribute.
            let is_noundef = scan.rest.starts_with(b" noundef ") && scan.eat(b" noundef");
            sets.push(if is_noundef {
                self.module.attributes.intern_flag(AttrKind::NoUndef)
            } else {
                AttrSet::default()
            });
            types.push(ty);
            operands.push(self.scan_spaced_value(scan, ty)?);
        }
        let mut group = None;
        if scan.eat(b" #") {
            let before = *scan;
            group = Some((scan.number()?, self.span_with_sigil(before, *scan)));
        }
        operands.push(callee);
        let call = Call {
            ty: self.module.types.function(ret, &types, false),
            attrs: self.module.attributes.intern_list(AttrSet::default(), AttrSet::default(), &sets),
            conv: CallConv::default(),
            tail: None,
            arg_count: types.len() as u32,
            bundles: None,
        };
        Some(Draft { group, ..Draft::new(Op::Call(call), Some(ret)) })
    }

    fn scan_phi(&mut self, scan: &mut Scan, operands: &mut Values) -> Option<Draft> {
        let (ty, mut blocks) = (self.scan_type(scan)?, SmallVec::<[Block; 8]>::new());
        scan.expect(b" [")?;
        while blocks.is_empty() || scan.eat(b", [") {
            operands.push(self.scan_spaced_value(scan, ty)?);
            scan.expect(b",")?;
            blocks.push(self.scan_block(scan)?);
            scan.expect(b" ]")?;
        }
        Some(Draft::new(self.module.phi_op(&blocks), Some(ty)))
    }

    #[inline]
    fn scan_branch(&mut self, scan: &mut Scan, operands: &mut Values) -> Option<Draft> {
        if scan.eat(b"label") {
            operands.push(self.scan_block(scan)?.into());
        } else {
            scan.expect(b"i1")?;
            operands.push(self.scan_spaced_value(scan, Type::I1)?);
            scan.expect(b", label")?;
            let if_true = self.scan_block(scan)?;
            scan.expect(b", label")?;
            operands.push(self.scan_block(scan)?.into());
            operands.push(if_true.into());
        }
        Some(Draft::new(Op::Br, Some(Type::VOID)))
    }

    /// The pointer and the alignment of a load or a store.
    fn scan_access(&mut self, scan: &mut Scan, ty: Type, operands: &mut Values) -> Option<Access> {
        scan.expect(b", ptr")?;
        operands.push(self.scan_spaced_value(scan, Type::PTR)?);
        scan.expect(b", align ")?;
        let align = Align::from_bytes(scan.number()?.into())?;
        self.is_plainly_sized(ty).then_some(Access { align: Some(align), ordering: None, scope: SyncScope::SYSTEM })
    }

    /// Whether the type has a fixed size, with nothing in it made up.
    #[inline]
    fn is_plainly_sized(&mut self, ty: Type) -> bool {
        ty <= Type::I64
            || (self.types.is_complete()
                && self.sized.check_sized(&self.module.types, ty).is_ok()
                && self.module.type_layout(ty).is_some_and(|layout| !layout.scalable))
    }

    /// What follows the `!` of an attachment.
    #[inline]
    fn scan_attachment(&mut self, scan: &mut Scan) -> Option<Attachment> {
        let kind = if scan.eat(b"dbg ") {
            MdKind::DBG
        } else if scan.eat(b"tbaa ") {
            MdKind::TBAA
        } else {
            let name = scan.word()?;
            scan.expect(b" ")?;
            self.module.md_kinds.intern(self.module.strings.intern(name))
        };
        Some(Attachment { kind, node: self.scan_node(scan)? })
    }

    /// A pointer, a common integer, or a struct that is defined. The caller checks that no more of a word follows.
    fn scan_type(&mut self, scan: &mut Scan) -> Option<Type> {
        Some(if scan.eat(b"ptr") {
            Type::PTR
        } else if scan.eat(b"i32") {
            Type::I32
        } else if scan.eat(b"i64") {
            Type::I64
        } else if scan.eat(b"i8") {
            Type::I8
        } else if scan.eat(b"i16") {
            Type::I16
        } else if scan.eat(b"i1") {
            Type::I1
        } else {
            scan.expect(b"%")?;
            let name = self.scan_name(scan)?;
            self.types.get(name).filter(|known| known.defined && self.module.types.is_struct(known.item))?.item
        })
    }

    /// A space and a block's name.
    fn scan_block(&mut self, scan: &mut Scan) -> Option<Block> {
        if scan.rest.starts_with(b" %") { self.scan_spaced_value(scan, Type::LABEL)?.as_block() } else { None }
    }

    /// A space, and then a name, a short integer or `null`.
    fn scan_spaced_value(&mut self, scan: &mut Scan, ty: Type) -> Option<Value> {
        if scan.eat(b" %") {
            let before = *scan;
            let name = self.scan_name(scan)?;
            if let Name::Number(number) = name
                && let Some(known) = self.locals.get_small(number)
            {
                return (known.ty == ty).then_some(known.value);
            }
            return self.local(self.function?, name, ty, self.span_with_sigil(before, *scan)).ok();
        }
        scan.expect(b" ")?;
        if ty.is_common_int() {
            let is_negative = scan.eat(b"-");
            let number = scan.number()?;
            return Some(if is_negative {
                self.negative(ty, number)?
            } else {
                self.module.const_unsigned(ty, number.into())
            });
        }
        if ty != Type::PTR {
            return None;
        }
        if scan.eat(b"@") {
            let before = *scan;
            let name = self.scan_name(scan)?;
            return self.global_named(name, Some(ty), self.span_with_sigil(before, *scan)).ok().map(Value::from);
        }
        (scan.word()? == b"null" && !scan.rest.starts_with(b":")).then(|| self.module.const_null(ty))
    }

    #[inline(never)]
    fn negative(&mut self, ty: Type, magnitude: u32) -> Option<Value> {
        let int = Int::from_i64(self.module.types.int_width(ty)?, -i64::from(magnitude));
        Some(self.module.intern_constant(ty, Constant::Int(int), &[]))
    }

    /// `#dbg_value` or `#dbg_declare`, of one value and with an empty expression. `None` leaves the current token.
    pub(super) fn printed_record(&mut self) -> Option<()> {
        let start = self.span;
        let mut scan = self.scan_from(start.start);
        let kind = if scan.eat(b"#dbg_value(") {
            RecordKind::Value
        } else {
            scan.expect(b"#dbg_declare(")?;
            RecordKind::Declare
        };
        let ty = self.scan_type(&mut scan)?;
        let value = self.scan_spaced_value(&mut scan, ty)?;
        let location = self.module.metadata.value(value);
        scan.expect(b", ")?;
        let variable = self.scan_node(&mut scan)?;
        scan.expect(b", !DIExpression(), ")?;
        let expression = self.module.metadata.expression(&[]);
        let debug_loc = self.scan_node(&mut scan)?;
        scan.expect(b")")?;
        self.bump_to(self.offset(scan));
        self.module.add_record(kind, &[location, variable, expression], debug_loc, self.since(start));
        Some(())
    }

    /// `!7 = !DILocation(…)`, for a node that is used before, as those of instructions are. `None` leaves the current token.
    #[inline]
    pub(super) fn printed_location(&mut self) -> Option<()> {
        let (start, number) = (self.span, self.number);
        let mut scan = self.scan_from(start.end);
        scan.expect(b" = !DILocation(line: ")?;
        let slot =
            self.nodes.get(Name::Number(number)).filter(|known| !known.defined && number != Lexeme::NO_NUMBER)?.item;
        let line = scan.number()?;
        let column = if scan.eat(b", column: ") { u16::try_from(scan.number()?).ok()? } else { 0 };
        scan.expect(b", scope: ")?;
        let scope = self.scan_node(&mut scan)?;
        let inlined_at = if scan.eat(b", inlinedAt: ") { Some(self.scan_node(&mut scan)?) } else { None };
        scan.expect(b")")?;
        self.bump_to(self.offset(scan));
        let (operands, ints) = (&[Some(scope), inlined_at], &[line.into(), column.into(), 0, 0, 0]);
        self.module
            .metadata
            .define(slot, Node { kind: NodeKind::Di(DiKind::Location), distinct: false, operands, ints });
        self.module.metadata.set_origin(slot, Some(number), self.since(start));
        self.nodes.define(Name::Number(number), slot);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::IS_OFF;
    use crate::{bitcode, text};

    const MODULE: &str = r#"%pair = type { i32, ptr }
@g = global i32 0
define i32 @f(ptr %0, i32 %n) !dbg !3 {
  %2 = getelementptr inbounds nuw %pair, ptr %0, i32 0, i32 1, !dbg !5
  %p.1 = load ptr, ptr %2, align 8, !dbg !5, !nonnull !7
    #dbg_value(i32 %n, !6, !DIExpression(), !5)
    #dbg_value(i32 1, !6, !DIExpression(), !5)
  store i32 -7, ptr @later, align 4, !tbaa !9
  call void @h(ptr noundef %0, i32 7) #0
  %c = call i32 @f(ptr null, i32 noundef %n), !dbg !5
  %3 = icmp eq ptr %p.1, null
  br i1 %3, label %4, label %done

4:                                                ; preds = %4, %1
  %5 = phi i32 [ 0, %1 ], [ %6, %4 ]
  %6 = add nuw nsw i32 %5, 300, !dbg !8
  %7 = zext i32 %6 to i64
  br label %4, !llvm.loop !7

done:
  ret i32 0
}
@later = global i32 1
declare void @h(ptr, i32)
attributes #0 = { nounwind }
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 1, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocation(line: 2, column: 65535, scope: !3)
!8 = !DILocation(line: 0, scope: !3, inlinedAt: !5)
!6 = !DILocalVariable(name: "n", arg: 2, scope: !3, file: !2, line: 1)
!7 = !{}
!9 = !{!10, !10, i64 0}
!10 = !{!"a type with a name that is long enough"}
"#;

    /// The messages, and for a module its text, its bitcode and the places of its parts.
    fn results(input: &[u8], is_off: bool) -> String {
        IS_OFF.set(is_off);
        let load = text::load(input, text::LoadOptions::default());
        let files = load.module.map(|m| {
            let spans = m.insts.values().map(|inst| inst.span).chain(m.records.values().map(|record| record.span));
            let spans: Vec<_> = spans.chain(m.metadata.iter().map(|md| m.metadata.span(md))).collect();
            (text::print::module(&m, "m").escape_ascii().to_string(), bitcode::write(&m, "m", true), spans)
        });
        format!("{:?} {:?} {files:?}", load.diagnostics, load.gaps)
    }

    #[test]
    fn shortcuts_change_no_result_and_no_error() {
        assert!(results(MODULE.as_bytes(), false).starts_with("[] [] Some("));
        let insertions = [
            "",
            "\n",
            " ",
            "0",
            "x",
            ":",
            "*",
            "$",
            "\n, align 2",
            "\n addrspace(1)*",
            "\n(i8)",
            "\n cold",
            "\n #0",
            "\n[\"deopt\"()]",
            "\\41",
        ];
        let is_within_word = |at: usize| MODULE.as_bytes()[at - 1..=at].iter().all(u8::is_ascii_alphabetic);
        for at in (1..MODULE.len()).filter(|&at| !is_within_word(at)) {
            for insertion in insertions {
                let removed = usize::from(insertion.is_empty());
                let input = [&MODULE[..at], insertion, &MODULE[at + removed..]].concat();
                assert_eq!(results(input.as_bytes(), false), results(input.as_bytes(), true), "{input}");
            }
        }
    }
}
