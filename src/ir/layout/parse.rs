//! Reads the string of `target datalayout`: entries between dashes, each a letter and fields between colons.

use super::{Align, Aligns, DataLayout, FunctionAlign, Pointer};
use crate::ir::Dialect;

type Parsed<T> = Result<T, String>;

impl DataLayout {
    pub fn parse(text: &[u8], dialect: Dialect) -> Parsed<DataLayout> {
        let layout = DataLayout::parse_old(text, dialect)?;
        match layout.ints.iter().find(|(bits, aligns)| *bits == 8 && aligns.abi != Align(0)) {
            Some((_, Aligns { abi, .. })) => {
                Err(format!("in the data layout entry `i8:{}`: i8 must be aligned to 8 bits", abi.bytes() * 8))
            }
            None => Ok(layout),
        }
    }

    /// Old releases let `i8` have any alignment, and DXC, which is built on one, gives it 32 bits.
    pub fn parse_old(text: &[u8], dialect: Dialect) -> Parsed<DataLayout> {
        let mut layout = DataLayout::default();
        let text = String::from_utf8_lossy(text);
        // `ni` marks an address space however its pointers are described, earlier or later.
        let (marks, entries): (Vec<_>, Vec<_>) = text.split('-').partition(|entry| entry.starts_with("ni"));
        for entry in entries.into_iter().chain(marks).filter(|_| !text.is_empty()) {
            layout
                .read_entry(entry, dialect)
                .map_err(|fault| format!("in the data layout entry `{entry}`: {fault}"))?;
        }
        Ok(layout)
    }

    fn read_entry(&mut self, entry: &str, dialect: Dialect) -> Parsed<()> {
        let mut chars = entry.chars();
        let letter = chars.next().ok_or("an entry cannot be empty")?;
        let fields: Vec<&str> = chars.as_str().split(':').collect();
        match (letter, &fields[..]) {
            ('e' | 'E', [""]) => self.big_endian = letter == 'E',
            ('v', ["e"]) if dialect >= Dialect::Llvm23 => self.aligns_vectors_by_element = true,
            ('i' | 'f' | 'v', [size, aligns @ ..]) if matches!(aligns.len(), 1 | 2) => {
                self.set_primitive(letter, bit_size(size)?.into(), read_aligns(aligns)?);
            }
            ('a', [size, aligns @ ..]) if matches!(aligns.len(), 1 | 2) => {
                require(size.bytes().all(|digit| digit == b'0'), "an aggregate's size must be left out")?;
                let abi = if number(aligns[0]) == Some(0) { "8" } else { aligns[0] };
                self.aggregates = read_aligns(&[abi, aligns.get(1).unwrap_or(&abi)])?;
            }
            ('p', [head, size, rest @ ..]) if matches!(rest.len(), 1..=3) => self.set_pointer(head, size, rest)?,
            ('n', ["i", spaces @ ..]) if !spaces.is_empty() => {
                for space in spaces {
                    let space = addr_space(space)?;
                    require(space != 0, "address space 0 must be integral")?;
                    self.pointers.insert(space, Pointer { opaque_bits: true, ..self.pointer(space) });
                }
            }
            ('n', sizes) => sizes.iter().try_for_each(|size| bit_size(size).map(drop))?,
            ('S', [bits]) => alignment(bits).map(drop)?,
            ('F', [rule]) => {
                self.function_align = Some(match rule.split_at_checked(1) {
                    Some(("i", bits)) => FunctionAlign::Fixed(alignment(bits)?),
                    Some(("n", bits)) => FunctionAlign::AtLeast(alignment(bits)?),
                    _ => return Err("expected `Fi` or `Fn`, and an alignment".into()),
                });
            }
            ('P', [space]) => self.program_addr_space = addr_space(space)?,
            ('A', [space]) => self.alloca_addr_space = addr_space(space)?,
            ('G', [space]) => self.globals_addr_space = addr_space(space)?,
            ('m', ["", "e" | "l" | "o" | "m" | "w" | "x" | "a"]) | ('s', _) => {}
            _ => return Err(expected_form(letter).into()),
        }
        Ok(())
    }

    fn set_primitive(&mut self, letter: char, bits: u64, aligns: Aligns) {
        let table = match letter {
            'i' => &mut self.ints,
            'f' => &mut self.floats,
            _ => &mut self.vectors,
        };
        match table.binary_search_by_key(&bits, |entry| entry.0) {
            Ok(at) => table[at].1 = aligns,
            Err(at) => table.insert(at, (bits, aligns)),
        }
    }

    /// `head` is the flags, the address space and its name in parentheses, each optional.
    fn set_pointer(&mut self, head: &str, size: &str, rest: &[&str]) -> Parsed<()> {
        let (head, name) = match head.split_once('(') {
            Some((head, name)) => (head, Some(name.strip_suffix(')').ok_or("expected `)` after the name")?)),
            None => (head, None),
        };
        let digits = head.trim_start_matches(['u', 'e']);
        let space = if digits.is_empty() { 0 } else { addr_space(digits)? };
        let opaque_bits = digits.len() < head.len();
        require(space != 0 || !opaque_bits, "address space 0 cannot have the flags `u` or `e`")?;
        if let Some(name) = name {
            require(!matches!(name, "" | "A" | "G" | "P"), "an address space cannot have this name")?;
            require(self.addr_space_names.insert(name.into(), space).is_none(), "the name is already taken")?;
        }
        let bits = bit_size(size)?;
        let index_bits = rest.get(2).map_or(Ok(bits), |size| bit_size(size))?;
        require(index_bits <= bits, "an index cannot be wider than the pointer")?;
        self.pointers.insert(space, Pointer { bits, index_bits, aligns: read_aligns(rest)?, opaque_bits });
        Ok(())
    }
}

fn expected_form(letter: char) -> &'static str {
    match letter {
        'e' | 'E' => "nothing may follow the byte order",
        'i' | 'f' | 'v' => "expected SIZE:ABI or SIZE:ABI:PREFERRED after the letter",
        'a' => "expected a:ABI or a:ABI:PREFERRED",
        'p' => "expected p[SPACE]:SIZE:ABI[:PREFERRED[:INDEX]]",
        'm' => "expected `m:` and one of the manglings a, e, l, m, o, w, x",
        'S' | 'F' | 'P' | 'A' | 'G' => "expected one number",
        _ => "no entry starts with this letter",
    }
}

fn require(holds: bool, otherwise: &str) -> Parsed<()> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|&value| value < 1 << 24 && !digits.starts_with('+'))
}

fn addr_space(digits: &str) -> Parsed<u32> {
    Ok(number(digits).ok_or("an address space is a number below 2^24")?)
}

fn bit_size(digits: &str) -> Parsed<u32> {
    Ok(number(digits).filter(|&bits| bits > 0).ok_or("a size is a positive number below 2^24")?)
}

fn alignment(digits: &str) -> Parsed<Align> {
    let bits = number(digits).filter(|&bits| bits.is_power_of_two() && (8..1 << 16).contains(&bits));
    Ok(Align(bits.ok_or("an alignment is a power of two from 8 to 32768 bits")?.trailing_zeros() as u8 - 3))
}

/// The ABI alignment, and the preferred one if it is there.
fn read_aligns(fields: &[&str]) -> Parsed<Aligns> {
    let abi = alignment(fields[0])?;
    let preferred = fields.get(1).map_or(Ok(abi), |bits| alignment(bits))?;
    require(preferred >= abi, "the preferred alignment cannot be below the ABI's")?;
    Ok(Aligns { abi, preferred })
}
