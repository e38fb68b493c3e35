//! Operands: names, numbers and constants.

use super::Printer;
use crate::ir::*;
use crate::num::{Float, Int};

impl Printer<'_> {
    /// A value with its type: `i32 %x`.
    #[inline]
    pub fn typed_operand(&mut self, value: Value) {
        self.ty(self.module.type_of(value));
        self.out.push(b' ');
        self.operand(value);
    }

    /// A value without its type: `%x`, `@f`, `7`.
    pub fn operand(&mut self, value: Value) {
        if let Some(constant) = value.as_const() {
            return self.constant(constant);
        }
        if let Some(md) = value.as_metadata() {
            return self.metadata(md);
        }
        self.out.push(if value.as_global().is_some() { b'@' } else { b'%' });
        match self.slots.known(value) {
            Some(number) => self.number(number),
            None => self.label(value, self.module.name_of(value)),
        }
    }

    /// A name, or else the value's number.
    #[inline]
    pub(super) fn label(&mut self, value: Value, name: Option<Str>) {
        match name {
            Some(name) => self.name(&self.module[name]),
            None => match self.slots.value(self.module, value) {
                Some(number) => self.number(number),
                None => self.put("<badref>"),
            },
        }
    }

    #[inline]
    pub(super) fn typed_operands(&mut self, values: &[Value]) {
        self.list(values.iter().copied(), Self::typed_operand);
    }

    fn constant(&mut self, constant: Const) {
        let module = self.module;
        let ConstData { ty, ref kind, .. } = module[constant];
        match kind {
            Constant::Int(int) if ty == Type::I1 => self.put(if int.is_zero() { "false" } else { "true" }),
            Constant::Int(int) | Constant::Byte(int) => self.signed(int),
            Constant::Float(float) => self.float(*float),
            Constant::FloatSplat(float) => self.sequence(ty, true, std::iter::once(*float), |printer, float| {
                printer.put(float.kind.name());
                printer.put(" ");
                printer.float(float);
            }),
            Constant::Zero
                if self.spelling.has(Feature::NullPointerSplats) && module.types.is_ptr(module.types.scalar(ty)) =>
            {
                self.put("splat (");
                self.ty(module.types.scalar(ty));
                self.put(" null)");
            }
            Constant::Null => self.put("null"),
            Constant::Zero => self.put("zeroinitializer"),
            Constant::Undef => self.put("undef"),
            Constant::Poison => self.put("poison"),
            Constant::TokenNone => self.put("none"),
            Constant::Data(data) => self.data(ty, *data),
            Constant::Aggregate => self.aggregate(ty, module.operands(constant)),
            Constant::Expr(expr) => self.expression(ty, expr, module.operands(constant)),
            Constant::BlockAddress => {
                let block = module.operands(constant).last().copied();
                let function = block.and_then(|block| module.function_of(block)).map(Value::from);
                self.put("blockaddress(");
                self.list(function.into_iter().chain(block), Self::operand);
                self.put(")");
            }
            Constant::DsoLocalEquivalent | Constant::NoCfi => {
                self.put(if *kind == Constant::NoCfi { "no_cfi " } else { "dso_local_equivalent " });
                self.operand(module.operands(constant)[0]);
            }
            Constant::PtrAuth => {
                let operands = module.operands(constant);
                let last = operands.iter().rposition(|&operand| !module.is_null(operand));
                self.put("ptrauth (");
                self.typed_operands(&operands[..=last.unwrap_or(0).max(1)]);
                self.put(")");
            }
            Constant::InlineAsm(asm) => self.inline_asm(asm),
        }
    }

    fn float(&mut self, float: Float) {
        match self.spelling.has(Feature::FloatLiteralsInOwnFormat) {
            true => self.written(|out| float.write_in_format(out)),
            false => self.written(|out| float.write(out)),
        }
    }

    fn inline_asm(&mut self, asm: &InlineAsm) {
        self.put("asm ");
        self.put_if(asm.side_effects, "sideeffect ");
        self.put_if(asm.align_stack, "alignstack ");
        self.put_if(asm.intel, "inteldialect ");
        self.put_if(asm.unwind, "unwind ");
        self.quoted(&self.module[asm.text]);
        self.put(", ");
        self.quoted(&self.module[asm.constraints]);
    }

    /// Whether a vector of this type whose lanes are all one number is printed as `splat`.
    fn can_splat(&self, ty: Type) -> bool {
        self.spelling.has(Feature::ShortSpellings) && self.module.types.is_vector(ty)
    }

    fn is_number(&self, value: Value) -> bool {
        matches!(self.module.constant(value), Some(Constant::Int(_) | Constant::Byte(_) | Constant::Float(_)))
    }

    /// The elements of an array or a vector, of which one is enough for a splat.
    fn sequence<T>(&mut self, ty: Type, splat: bool, items: impl Iterator<Item = T>, print: impl FnMut(&mut Self, T)) {
        let (open, close) = match self.module.types.is_vector(ty) {
            _ if splat => ("splat (", ")"),
            true => ("<", ">"),
            false => ("[", "]"),
        };
        self.put(open);
        self.list(items.take(if splat { 1 } else { usize::MAX }), print);
        self.put(close);
    }

    fn data(&mut self, ty: Type, data: Str) {
        let module = self.module;
        let Some(element) = module.types.member(ty, 0) else { return };
        if module.data_element_size(ty) == Some(1) && !module.types.is_vector(ty) {
            self.put("c");
            return self.quoted(&module[data]);
        }
        let elements = module.data_elements(ty, data);
        let splat = self.can_splat(ty) && elements.clone().zip(elements.clone().skip(1)).all(|(a, b)| a == b);
        self.sequence(ty, splat, elements, |printer, bits| {
            printer.ty(element);
            printer.put(" ");
            match module[element] {
                TypeData::Float(kind) => printer.float(Float { kind, bits: bits.into() }),
                _ => printer.signed(&Int::new(module.types.primitive_bits(element).unwrap_or(64) as u32, bits)),
            }
        });
    }

    fn aggregate(&mut self, ty: Type, members: &[Value]) {
        if self.module.types.is_struct(ty) {
            return self.braced(ty, members, Self::typed_operand);
        }
        let splat = self.can_splat(ty) && members.iter().all(|&member| member == members[0] && self.is_number(member));
        self.sequence(ty, splat, members.iter().copied(), Self::typed_operand);
    }

    /// The number in every lane of a scalable vector, which is a shuffle of an insertion at lane 0.
    fn shuffled_splat(&self, expr: &Expr, operands: &[Value]) -> Option<Value> {
        let module = self.module;
        let (Op::ShuffleVector { mask }, &[source, other]) = (expr.op, operands) else { return None };
        let Some(Constant::Expr(Expr { op: Op::InsertElement, .. })) = module.constant(source) else { return None };
        let &[base, element, lane] = module.operands(source) else { return None };
        let fills = module.is_undef(base) && module.is_undef(other) && module.is_null(lane) && module.is_null(mask);
        (fills && self.is_number(element)).then_some(element)
    }

    fn expression(&mut self, ty: Type, expr: &Expr, operands: &[Value]) {
        if let Some(element) = self.shuffled_splat(expr, operands) {
            return self.sequence(ty, true, std::iter::once(element), Self::typed_operand);
        }
        self.put(expr.op.name());
        self.modifiers(&expr.op, expr.flags);
        if let Some((lower, upper)) = expr.in_range.as_deref() {
            self.put(" inrange(");
            self.list([lower, upper], Self::signed);
            self.put(")");
        }
        self.put(" (");
        self.plain_operands(&expr.op, ty, operands);
        self.put(")");
    }
}
