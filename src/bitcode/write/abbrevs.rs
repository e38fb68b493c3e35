//! The abbreviations that all symbol tables, constant blocks and function blocks share.

use crate::bitcode::schema::{constants, function, symbols};
use crate::bitcode::stream::Encoding::{self, *};
use crate::bitcode::stream::{BitWriter, FIRST_ABBREV};
use crate::ir::{Dialect, Feature};

pub const fn code(code: u32) -> Encoding {
    Literal(code as u64)
}

const VALUE: Encoding = Vbr(6);

/// Gives each block an enum of its abbreviations, and writes them in the same order.
macro_rules! shared {
    ($ty:ident $cast_flags:ident; $($name:ident for $block:ident { $($abbrev:ident [$($encoding:expr),*] $((if $feature:ident))?)* })*) => {
        $(#[derive(Clone, Copy)]
        pub enum $name { $($abbrev,)* }

        impl $name {
            /// Whether `dialect` has each of them.
            #[inline]
            fn present(_dialect: Dialect) -> impl Iterator<Item = bool> {
                [$(true $(&& _dialect.has(Feature::$feature))?),*].into_iter()
            }

            #[inline]
            pub fn id(self, dialect: Dialect) -> u32 {
                let absent = (0..).zip(Self::present(dialect)).filter(|&(index, has)| !has && index < self as u32);
                FIRST_ABBREV + self as u32 - absent.count() as u32
            }
        })*

        pub fn write_block_info(out: &mut BitWriter, type_width: u8, dialect: Dialect) {
            let $ty = Fixed(type_width);
            let $cast_flags = Fixed(if dialect.has(Feature::FastMathOnIntToFloat) { 9 } else { 8 });
            $(let $block: &[&[Encoding]] = &[$(&[$($encoding),*]),*];
            let $block: Vec<_> = $block.iter().zip($name::present(dialect)).filter(|row| row.1).map(|row| *row.0).collect();)*
            out.block_info(&[$(($block::ID, &$block)),*]);
        }
    };
}

shared! {
    ty cast_flags;
    SymbolAbbrev for symbols {
        Any8 [Fixed(3), Vbr(8), Array, Fixed(8)]
        Value7 [code(symbols::ENTRY), Vbr(8), Array, Fixed(7)]
        Value6 [code(symbols::ENTRY), Vbr(8), Array, Char6]
        Block6 [code(symbols::BBENTRY), Vbr(8), Array, Char6]
    }
    ConstantAbbrev for constants {
        SetType [code(constants::SETTYPE), ty]
        Integer [code(constants::INTEGER), Vbr(8)]
        Byte [code(constants::BYTE), Vbr(8)] (if ByteTypes)
        Cast [code(constants::CE_CAST), Fixed(4), ty, Vbr(8)]
        _UnusedNull [code(constants::NULL)]
    }
    InstAbbrev for function {
        Load [code(function::INST_LOAD), VALUE, ty, Vbr(4), Fixed(1)]
        Store [code(function::INST_STORE), VALUE, VALUE, Vbr(4), Fixed(1)]
        Unary [code(function::INST_UNOP), VALUE, Fixed(4)]
        UnaryFlags [code(function::INST_UNOP), VALUE, Fixed(4), Fixed(8)]
        Binary [code(function::INST_BINOP), VALUE, VALUE, Fixed(4)]
        BinaryFlags [code(function::INST_BINOP), VALUE, VALUE, Fixed(4), Fixed(8)]
        Cast [code(function::INST_CAST), VALUE, ty, Fixed(4)]
        CastFlags [code(function::INST_CAST), VALUE, ty, Fixed(4), cast_flags]
        RetVoid [code(function::INST_RET)]
        RetValue [code(function::INST_RET), VALUE]
        Jump [code(function::INST_BR), VALUE]
        Branch [code(function::INST_BR), VALUE, VALUE, VALUE]
        Unreachable [code(function::INST_UNREACHABLE)]
        Gep [code(function::INST_GEP), Fixed(3), ty, Array, VALUE]
        Compare [code(function::INST_CMP2), VALUE, VALUE, Fixed(6)]
        CompareFlags [code(function::INST_CMP2), VALUE, VALUE, Fixed(6), Fixed(8)]
        DebugValue [code(function::DEBUG_RECORD_VALUE_SIMPLE), Vbr(7), Vbr(7), Vbr(7), VALUE]
        DebugLoc [code(function::DEBUG_LOC), Vbr(6), Vbr(8), Vbr(6), Vbr(6), Fixed(1), Vbr(6), Vbr(3)]
    }
}
