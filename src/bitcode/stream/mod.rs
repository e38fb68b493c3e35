//! The bitstream container: nested blocks of records, packed by abbreviations.
//!
//! This layer knows nothing of IR. Bits fill each byte from its least significant end. Every entry starts with an
//! abbreviation ID, whose width the enclosing block declares.

mod bits;
mod read;
mod sink;
mod write;

pub use bits::Bits;
pub use read::{Entry, Field, FieldRole, Misfit, Record, Stream, reread};
pub use write::BitWriter;

pub const END_BLOCK: u32 = 0;
pub const ENTER_BLOCK: u32 = 1;
pub const DEFINE_ABBREV: u32 = 2;
pub const UNABBREVIATED: u32 = 3;
/// The ID of the first abbreviation that a block defines or inherits.
pub const FIRST_ABBREV: u32 = 4;

/// The block whose abbreviations are inherited by all later blocks of a given ID.
pub const BLOCK_INFO: u32 = 0;
/// The record of [`BLOCK_INFO`] that names the heir of the abbreviations after it.
pub const SET_BLOCK_ID: u32 = 1;

/// How an abbreviation stores one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// In no bits: the abbreviation holds the value.
    Literal(u64),
    Fixed(u8),
    /// In chunks of this width, whose top bit says that another follows.
    Vbr(u8),
    /// A length, then all remaining operands in the next encoding.
    Array,
    Char6,
    /// A length, then whole bytes between two 32-bit boundaries.
    Blob,
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Literal(value) => write!(f, "literal {value}"),
            Self::Fixed(width) => write!(f, "fixed{width}"),
            Self::Vbr(width) => write!(f, "vbr{width}"),
            Self::Array => f.write_str("array"),
            Self::Char6 => f.write_str("char6"),
            Self::Blob => f.write_str("blob"),
        }
    }
}

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// Each byte's place in [`CHAR6`], or 64.
const CHAR6_PLACE: [u8; 256] = {
    let mut places = [64; 256];
    let mut place = 0;
    while place < 64 {
        places[CHAR6[place] as usize] = place as u8;
        place += 1;
    }
    places
};

/// The narrowest element that holds every byte of `text`.
pub fn narrowest_element(text: &[u8]) -> Encoding {
    if text.iter().all(|&byte| CHAR6_PLACE[usize::from(byte)] < 64) {
        Encoding::Char6
    } else {
        Encoding::Fixed(if text.is_ascii() { 7 } else { 8 })
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding::*;
    use super::*;

    #[test]
    fn records_come_back_with_the_place_of_each_field() {
        let mut out = BitWriter::default();
        out.fixed(0xdec0_4342, 32);
        out.enter(9, 4);
        let encodings = [Literal(7), Vbr(4), Array, Char6];
        let abbrev = out.define(&encodings);
        out.record(abbrev, 7, &[u64::MAX, u64::from(b'a'), u64::from(b'_')]);
        out.exit();
        let bytes = out.finish();

        let (mut stream, mut record) = (Stream::new(&bytes, 32), Record::default());
        assert!(matches!(stream.next(&mut record), Ok(Some(Entry::Enter { id: 9, .. }))));
        assert!(matches!(stream.next(&mut record), Ok(Some(Entry::Abbrev))));
        assert!(matches!(stream.next(&mut record), Ok(Some(Entry::Record))));
        assert_eq!((record.code, &record.operands[..]), (7, &[u64::MAX, 97, 95][..]));
        let mut widths = Vec::new();
        reread(Bits::new(&bytes, record.bit), 4, Some(&encodings), &mut record, |field| widths.push(field.width));
        assert_eq!(widths, [4, 0, 22 * 4, 6, 6, 6]);
        assert!(matches!(stream.next(&mut record), Ok(Some(Entry::End))));
        assert!(matches!(stream.next(&mut record), Ok(None)));
    }

    #[test]
    fn numbers_of_every_length_come_back() {
        let numbers: Vec<u64> = (0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1, u64::MAX >> bit]).collect();
        let mut out = BitWriter::default();
        out.enter(9, 5);
        out.plain(1, &numbers);
        for width in [2, 6, 8, 32] {
            let abbrev = out.define(&[Literal(1), Array, Vbr(width)]);
            out.record(abbrev, 1, &numbers);
        }
        out.exit();
        let bytes = out.finish();

        let (mut stream, mut record, mut count) = (Stream::new(&bytes, 0), Record::default(), 0);
        while let Some(entry) = stream.next(&mut record).unwrap() {
            if entry == Entry::Record {
                assert_eq!(record.operands, numbers);
                count += 1;
            }
        }
        assert_eq!(count, 5);
    }

    #[test]
    fn literals_cannot_multiply_the_size_of_a_file() {
        let mut out = BitWriter::default();
        out.enter(9, 3);
        let abbrev = out.define(&[Literal(1); 2000]);
        (0..2000).for_each(|_| out.fixed(abbrev, 3));
        out.exit();
        let bytes = out.finish();

        let (mut stream, mut record) = (Stream::new(&bytes, 0), Record::default());
        let error = std::iter::from_fn(|| stream.next(&mut record).transpose()).find_map(Result::err);
        assert!(error.is_some_and(|error| error.to_string().contains("more operands than the file has bits")));
    }
}
