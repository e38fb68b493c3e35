//! Reading pins: `@f:%x=7`, `@f:%x=[0, 10)`, `@f:%p=null`, `@g=7`.

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::document::names::canonical;
use crate::ir::{Diagnostic, Fix, Global, Inst, Module, Op, Span, TypeData, Value};
use crate::num::{Float, FloatKind, Int, Range};
use crate::passes::sccp::{Cell, Pin, Pinned};
use crate::protocol::Options;
use crate::render::compose::{listed, text};
use crate::sort::SharedSort;

const FORM: &str = "a pin has the form @f:%x=7, or @g=7 for a global variable of the module";

/// The pins of `options`, with their constants in `module`. Of two for one value, the later counts.
pub(super) fn read(document: &Document, module: &mut Module, options: &Options) -> Result<Vec<Pin>, Diagnostic> {
    let mut pins: FxHashMap<Cell, Pin> = FxHashMap::default();
    for written in &options.pins {
        let pin = parse(document, module, written).map_err(|problem| {
            Diagnostic::error(Span::NONE, format!("cannot pin `{written}`: {problem}"))
                .with_fix(Fix::RemovePin(written.clone()))
        })?;
        // A variable that is not tracked has no state, so its loads are pinned with it.
        let loads = pin.cell.value.as_global().into_iter().flat_map(|variable| loads_of(module, variable));
        for cell in loads.map(Cell::of).chain([pin.cell]) {
            pins.insert(cell, Pin { cell, value: pin.value.clone() });
        }
    }
    let mut pins: Vec<Pin> = pins.into_values().collect();
    pins.shared_sort_by_key(|pin| pin.cell.value);
    Ok(pins)
}

/// The loads of the whole of a variable.
fn loads_of(module: &Module, variable: Global) -> impl Iterator<Item = Inst> {
    let users = module.users(variable).filter_map(Value::as_inst);
    users.filter(move |&user| matches!(module[user].op, Op::Load(_)) && module[user].ty == module[variable].value_type)
}

/// The cell that a pin names, and its value as written.
pub(super) fn split<'a>(document: &Document, written: &'a str) -> Result<(Cell, &'a str), String> {
    let (target, value) = written.rsplit_once('=').ok_or(FORM)?;
    let (module, target) = (&document.module, canonical(target.trim()));
    let variable = module.variables.iter().find(|&&variable| document.label(variable) == target);
    let named = variable.map_or_else(|| local(document, &target), |&variable| Ok(variable.into()))?;
    let cell = cell(document, named).ok_or("only arguments, loads, calls and global variables can be pinned")?;
    Ok((cell, value.trim()))
}

fn local(document: &Document, target: &str) -> Result<Value, String> {
    let mut readings = target.rmatch_indices(":%").map(|(end, _)| (target[..end].trim(), target[end + 1..].trim()));
    let (name, _) = readings.clone().next().ok_or(FORM)?;
    let (function, label) = readings
        .find_map(|(function, label)| Some((document.function_named(function)?, label)))
        .filter(|&(function, _)| document.copied_from(function).is_none())
        .ok_or_else(|| format!("the module defines no function {name}"))?;
    document.module.locals(function).find(|&value| document.label(value) == label).ok_or_else(|| {
        let args = &document.module.function(function).args;
        let labels = args.iter().map(|&arg| document.label(arg));
        let others = if args.is_empty() { text!["none"] } else { listed(labels, 8) };
        format!("{} has no value {label}; its arguments are {others}", document.label(function))
    })
}

/// The cell that a pin on a value fixes, if the value is one by which something comes from elsewhere.
fn cell(document: &Document, value: Value) -> Option<Cell> {
    let module = &document.module;
    let is_read = |inst: Inst| matches!(module[inst].op, Op::Load(_)) || module[inst].op.call().is_some();
    match value.as_global() {
        _ if document.copied_from(value).is_some() => None,
        Some(global) => module[global].as_variable().map(|_| Cell::contents(global)),
        None => (value.as_arg().is_some() || value.as_inst().is_some_and(is_read)).then(|| Cell::of(value)),
    }
}

/// The same, if it also has a type that a pin can be written in.
pub(super) fn pinnable(document: &Document, value: Value) -> Option<Cell> {
    let module = &document.module;
    let is_scalar = |ty| matches!(module[ty], TypeData::Int(_) | TypeData::Float(_) | TypeData::Ptr { .. });
    cell(document, value).filter(|cell| is_scalar(cell.whole_type(module)))
}

fn parse(document: &Document, module: &mut Module, written: &str) -> Result<Pin, String> {
    let (cell, value) = split(document, written)?;
    let ty = cell.whole_type(module);
    let value = value.strip_prefix(&format!("{} ", document.label(ty))).unwrap_or(value).trim();
    let constant = match module[ty] {
        TypeData::Int(width) => {
            let range = integers(value, width)?;
            match range.single_element() {
                Some(int) => module.const_int(int.clone()),
                None => return Ok(Pin { cell, value: Pinned::Range(range) }),
            }
        }
        TypeData::Float(kind) => module.const_float(float(value, kind)?),
        TypeData::Ptr { .. } if value == "null" => module.const_null(ty),
        TypeData::Ptr { .. } => {
            let global = module
                .all_globals()
                .find(|&global| module[global].ty == ty && document.label(global) == canonical(value));
            global.ok_or("a pointer can be pinned to null or to a global of the module")?.into()
        }
        _ => return Err("only integers, floats and pointers can be pinned".to_owned()),
    };
    Ok(Pin { cell, value: Pinned::Constant(constant) })
}

/// `1`, `0.1`, `1e3`, `inf`, `nan`, or a literal of LLVM's. A decimal is rounded to the format, as in C.
fn float(written: &str, kind: FloatKind) -> Result<Float, String> {
    let magnitude = written.strip_prefix(['+', '-']).unwrap_or(written);
    let sign = &written[..written.len() - magnitude.len()];
    let literal = match &*magnitude.to_ascii_lowercase() {
        "inf" | "infinity" => format!("{sign}inf"),
        "nan" => format!("{sign}qnan"),
        _ if magnitude.starts_with('.') => format!("{sign}0{magnitude}"),
        _ => written.to_owned(),
    };
    Float::parse_in_format(kind, literal.as_bytes())
        .map_err(|problem| format!("{problem}; expected a number such as 1.5, 1e3, inf or nan"))
}

/// `7`, `true`, `0x10`, `[0, 10)`, `[0, 9]` or `0..10`. A range whose end is below its start wraps.
fn integers(written: &str, width: u32) -> Result<Range, String> {
    let bracketed = |close| written.strip_prefix('[')?.strip_suffix(close)?.split_once(',');
    let (first, last) = match (bracketed(')').or_else(|| written.split_once("..")), bracketed(']')) {
        (Some((start, end)), _) if number(start)? == number(end)? => return Err("the range is empty".to_owned()),
        (Some((start, end)), _) => (number(start)?, number(end)? - 1),
        (_, Some((first, last))) => (number(first)?, number(last)?),
        _ => (number(written)?, number(written)?),
    };
    let [first, last] = [first, last].map(|number| {
        let negative = number < BigInt::ZERO;
        let bits = if negative { (!&number).bits() + 1 } else { number.bits() };
        let int = Int::from_digits(width, number.magnitude().to_string().as_bytes(), 10, negative);
        if bits <= u64::from(width) { Ok(int) } else { Err(format!("{number} does not fit in i{width}")) }
    });
    Ok(Range::inclusive(first?, &last?))
}

fn number(written: &str) -> Result<BigInt, String> {
    let number = match written.trim() {
        "true" => Some(1.into()),
        "false" => Some(0.into()),
        digits => match digits.strip_prefix('-') {
            Some(digits) => magnitude(digits).map(|magnitude| -BigInt::from(magnitude)),
            None => magnitude(digits).map(BigInt::from),
        },
    };
    number.ok_or_else(|| "expected an integer such as 7, or a range such as [0, 10)".to_owned())
}

/// `16`, `0x10` or `1e3`.
fn magnitude(written: &str) -> Option<BigUint> {
    let written = written.to_ascii_lowercase();
    if let Some(hex) = written.strip_prefix("0x") {
        return BigUint::parse_bytes(hex.as_bytes(), 16);
    }
    let (digits, exponent) = written.split_once('e').unwrap_or((&written, "0"));
    Some(digits.parse::<BigUint>().ok()? * BigUint::from(10_u8).pow(exponent.parse::<u8>().ok()?.into()))
}
