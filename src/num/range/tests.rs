//! Every operation on every range of up to four bits (three, for a binary operator),
//! against the sets that the ranges stand for.

use super::Sign::{Signed, Unsigned};
use super::{Range, Sign};
use crate::num::Int;

/// A set of small values, one bit each.
type Set = u64;

fn values(width: u32) -> impl Iterator<Item = Int> {
    (0..1 << width).map(move |value| Int::new(width, value))
}

fn singleton(value: &Int) -> Set {
    1 << value.to_u64().unwrap()
}

/// Walks the arc, without the help of the code under test.
fn set(range: &Range) -> Set {
    let (size, lower, upper) = (1 << range.width(), range.lower.to_u64().unwrap(), range.upper.to_u64().unwrap());
    let count = if lower == upper && lower != 0 { size } else { (upper + size - lower) % size };
    (0..count).fold(0, |set, step| set | 1 << ((lower + step) % size))
}

fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..16).filter(move |value| set >> value & 1 == 1)
}

fn ranges(width: u32) -> Vec<(Range, Set)> {
    let arcs = values(width).flat_map(|lower| values(width).map(move |upper| (lower.clone(), upper)));
    let arcs = arcs.filter(|(lower, upper)| lower != upper).map(|(lower, upper)| Range::new(lower, upper));
    arcs.chain([Range::empty(width), Range::full(width)]).map(|range| (range.clone(), set(&range))).collect()
}

/// The size of the smallest arc around `set`.
fn cover_size(set: Set, width: u32) -> u32 {
    let size = 1 << width;
    let twice = set | set << size;
    size - (0..size).map(|start| (twice >> start).trailing_zeros().min(size)).max().unwrap()
}

fn each_pair(widest: u32, mut check: impl FnMut(&(Range, Set), &(Range, Set))) {
    for width in 1..=widest {
        let all = ranges(width);
        all.iter().for_each(|a| all.iter().for_each(|b| check(a, b)));
    }
}

/// The result holds every defined outcome. If `tight`, no smaller arc does.
fn check_binary(
    name: &str,
    tight: bool,
    on_ranges: impl Fn(&Range, &Range) -> Range,
    exact: impl Fn(&Int, &Int) -> Option<Int>,
) {
    let table = |width| -> Vec<Vec<Set>> {
        values(width).map(|x| values(width).map(|y| exact(&x, &y).map_or(0, |z| singleton(&z))).collect()).collect()
    };
    let tables: Vec<_> = (1..=3).map(table).collect();
    each_pair(3, |(a, xs), (b, ys)| {
        let table = &tables[a.width() as usize - 1];
        let outcomes = members(*xs).fold(0, |all, x| members(*ys).fold(all, |all, y| all | table[x][y]));
        let result = on_ranges(a, b);
        assert_eq!(outcomes & !set(&result), 0, "{name} {a:?}, {b:?} = {result:?} misses a value");
        if tight {
            assert_eq!(set(&result).count_ones(), cover_size(outcomes, a.width()), "{name} {a:?}, {b:?} = {result:?}");
        }
    });
}

fn check_unary(name: &str, tight: bool, on_range: impl Fn(&Range) -> Range, exact: impl Fn(&Int) -> Option<Int>) {
    for (range, xs) in (1..=4).flat_map(ranges) {
        let outcomes = members(xs).filter_map(|x| exact(&Int::new(range.width(), x as u64)));
        let outcomes = outcomes.fold(0, |all, value| all | singleton(&value));
        let result = on_range(&range);
        assert_eq!(outcomes & !set(&result), 0, "{name} {range:?} = {result:?} misses a value");
        if tight {
            assert_eq!(
                set(&result).count_ones(),
                cover_size(outcomes, result.width()),
                "{name} {range:?} = {result:?}"
            );
        }
    }
}

type Exact = fn(&Int, &Int) -> Int;
type Overflowing = fn(&Int, &Int) -> (Int, bool);
type OnRanges = fn(&Range, &Range) -> Range;
type WithFlags = fn(&Range, &Range, bool, bool) -> Range;
type Region = fn(&Range, Sign) -> Range;

fn amount(value: &Int) -> Option<u32> {
    Some(value.limited(99)).filter(|&amount| amount < value.width())
}

/// A left shift wraps if shifting back does not give the value again.
fn shift(value: &Int, amount: &Int, back: fn(&Int, u32) -> Int) -> (Int, bool) {
    let shifted = value.shl(amount.limited(99));
    let wrapped = back(&shifted, amount.limited(99)) != *value;
    (shifted, wrapped)
}

#[test]
fn set_operations_give_the_smallest_cover() {
    each_pair(4, |(a, xs), (b, ys)| {
        for (result, exact, wanted) in
            [(a.union(b), a.exact_union(b), xs | ys), (a.intersect(b), a.exact_intersect(b), xs & ys)]
        {
            assert_eq!(wanted & !set(&result), 0, "{a:?}, {b:?}");
            assert_eq!(set(&result).count_ones(), cover_size(wanted, a.width()), "{a:?}, {b:?}");
            assert_eq!(exact, (set(&result) == wanted).then_some(result), "{a:?}, {b:?}");
        }
        assert_eq!(a.contains_range(b), ys & !xs == 0, "{a:?}, {b:?}");
    });
}

#[test]
fn queries_agree_with_the_elements() {
    for (range, xs) in (1..=4).flat_map(ranges) {
        let elements: Vec<Int> = values(range.width()).filter(|x| xs & singleton(x) != 0).collect();
        assert!(values(range.width()).all(|x| range.contains(&x) == elements.contains(&x)));
        assert_eq!(set(&range.inverse()), set(&Range::full(range.width())) & !xs);
        assert!((0..18).all(|size| range.is_size_larger_than(size) == (elements.len() as u64 > size)));
        assert_eq!(range.is_all_non_negative(), !elements.iter().any(Int::is_negative));
        assert_eq!(range.active_bits(), elements.iter().map(Int::active_bits).max().unwrap_or(0));
        assert_eq!(range.min_signed_bits(), elements.iter().map(Int::significant_bits).max().unwrap_or(0));
        for sign in [Unsigned, Signed].into_iter().filter(|_| xs != 0) {
            assert_eq!(Some(&range.min(sign)), elements.iter().min_by(|a, b| sign.cmp(a, b)));
            assert_eq!(Some(&range.max(sign)), elements.iter().max_by(|a, b| sign.cmp(a, b)));
        }
    }
}

#[test]
fn total_operations_are_sound() {
    let operations: [(&str, bool, OnRanges, Exact); 14] = [
        ("add", true, Range::add, Int::add),
        ("sub", true, Range::sub, Int::sub),
        ("mul", false, Range::mul, Int::mul),
        ("and", false, Range::and, Int::and),
        ("or", false, Range::or, Int::or),
        ("xor", false, Range::xor, Int::xor),
        ("umin", false, Range::umin, Int::umin),
        ("umax", false, Range::umax, Int::umax),
        ("smin", false, Range::smin, Int::smin),
        ("smax", false, Range::smax, Int::smax),
        ("uadd.sat", false, Range::uadd_sat, Int::uadd_sat),
        ("sadd.sat", false, Range::sadd_sat, Int::sadd_sat),
        ("usub.sat", false, Range::usub_sat, Int::usub_sat),
        ("ssub.sat", false, Range::ssub_sat, Int::ssub_sat),
    ];
    for (name, tight, on_ranges, exact) in operations {
        check_binary(name, tight, on_ranges, |x, y| Some(exact(x, y)));
    }
}

#[test]
fn divisions_and_shifts_are_sound() {
    let signed_defined = |x: &Int, y: &Int| !(y.is_zero() || x.is_signed_min() && y.is_all_ones());
    check_binary("udiv", false, Range::udiv, |x, y| (!y.is_zero()).then(|| x.udiv(y)));
    check_binary("urem", false, Range::urem, |x, y| (!y.is_zero()).then(|| x.urem(y)));
    check_binary("sdiv", false, Range::sdiv, |x, y| signed_defined(x, y).then(|| x.sdiv(y)));
    check_binary("srem", false, Range::srem, |x, y| signed_defined(x, y).then(|| x.srem(y)));
    check_binary("lshr", false, Range::lshr, |x, y| Some(x.lshr(amount(y)?)));
    check_binary("ashr", false, Range::ashr, |x, y| Some(x.ashr(amount(y)?)));
}

const WRAPPING: [(&str, WithFlags, Region, Overflowing, Overflowing); 4] = [
    ("add", Range::add_no_wrap, Range::no_wrap_addends, Int::uadd_ov, Int::sadd_ov),
    ("sub", Range::sub_no_wrap, Range::no_wrap_minuends, |x, y| (x.sub(y), x.ult(y)), Int::ssub_ov),
    ("mul", Range::mul_no_wrap, Range::no_wrap_factors, Int::umul_ov, Int::smul_ov),
    ("shl", Range::shl_no_wrap, Range::no_wrap_shiftees, |x, y| shift(x, y, Int::lshr), |x, y| shift(x, y, Int::ashr)),
];

#[test]
fn no_wrap_flags_are_sound() {
    for (name, on_ranges, _, unsigned, signed) in WRAPPING {
        for (nuw, nsw) in [(false, false), (true, false), (false, true), (true, true)] {
            let exact = |x: &Int, y: &Int| {
                let poison = nuw && unsigned(x, y).1 || nsw && signed(x, y).1 || name == "shl" && amount(y).is_none();
                (!poison).then(|| signed(x, y).0)
            };
            check_binary(name, false, |a, b| on_ranges(a, b, nuw, nsw), exact);
        }
    }
}

#[test]
fn no_wrap_regions_never_wrap() {
    for (name, _, region, unsigned, signed) in WRAPPING {
        for (sign, operation) in [(Unsigned, unsigned), (Signed, signed)] {
            for (range, ys) in (1..=4).flat_map(ranges) {
                let operands = || {
                    values(range.width()).filter(|y| ys & singleton(y) != 0 && (name != "shl" || amount(y).is_some()))
                };
                let safe = values(range.width()).filter(|x| operands().all(|y| !operation(x, &y).1));
                let safe = safe.fold(0, |all, x| all | singleton(&x));
                let found = set(&region(&range, sign));
                assert_eq!(found & !safe, 0, "{name} {sign:?} {range:?}");
                assert!(found == safe || range.single_element().is_none(), "{name} {sign:?} {range:?}");
            }
        }
    }
}

#[test]
fn unary_operations_are_sound() {
    let count = |x: &Int, count: u32| Int::new(x.width(), count.into());
    check_unary("zext", false, |a| a.zext(5), |x| Some(x.zext(5)));
    check_unary("sext", false, |a| a.sext(5), |x| Some(x.sext(5)));
    check_unary("ctpop", false, Range::ctpop, |x| Some(count(x, x.count_ones())));
    for flag in [false, true] {
        check_unary("abs", true, |a| a.abs(flag), |x| (!flag || !x.is_signed_min()).then(|| x.abs()));
        check_unary("ctlz", false, |a| a.ctlz(flag), |x| (!flag || !x.is_zero()).then(|| count(x, x.leading_zeros())));
        check_unary("cttz", false, |a| a.cttz(flag), |x| (!flag || !x.is_zero()).then(|| count(x, x.trailing_zeros())));
        for to in 1..=3 {
            let exact = |x: &Int| (!flag || x.active_bits() <= to).then(|| x.trunc(to.min(x.width())));
            check_unary("trunc", true, |a| a.truncate(to.min(a.width()), flag), exact);
        }
    }
}
