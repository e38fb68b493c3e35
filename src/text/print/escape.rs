//! Strings and names, with the quotes and escapes that they need.

use super::Printer;
use crate::ir::Feature;

const IN_STRING: u8 = 1;
const IN_NAME: u8 = 2;

/// Where each byte can stand for itself.
static PLAIN: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = b' ';
    while byte <= b'~' {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_') {
            table[byte as usize] = IN_STRING | IN_NAME;
        } else if !matches!(byte, b'"' | b'\\') {
            table[byte as usize] = IN_STRING;
        }
        byte += 1;
    }
    table
};

/// Where all of `bytes` can stand for themselves.
#[inline]
fn places(bytes: &[u8]) -> u8 {
    bytes.iter().fold(IN_STRING | IN_NAME, |places, &byte| places & PLAIN[usize::from(byte)])
}

impl Printer<'_> {
    /// A string in double quotes.
    pub fn quoted(&mut self, bytes: &[u8]) {
        let bytes = &bytes[..bytes.len().min(self.limit)];
        self.out.push(b'"');
        if places(bytes) & IN_STRING != 0 {
            self.out.put(bytes);
        } else {
            for &byte in bytes {
                match byte {
                    b'\\' if self.spelling.has(Feature::ShortSpellings) => self.put("\\\\"),
                    _ if PLAIN[usize::from(byte)] != 0 => self.out.push(byte),
                    _ => self.hex_escape(byte),
                }
            }
        }
        self.out.push(b'"');
    }

    /// The name of a value, a type or a comdat, without its sigil.
    #[inline]
    pub(super) fn name(&mut self, name: &[u8]) {
        if places(name) & IN_NAME != 0 && name.first().is_some_and(|first| !first.is_ascii_digit()) {
            self.out.put(name);
        } else {
            self.quoted(name);
        }
    }

    /// The name of an attachment or of named metadata, with its `!`. It has escapes but no quotes.
    pub(super) fn metadata_name(&mut self, name: &[u8]) {
        self.out.push(b'!');
        for (index, &byte) in name.iter().enumerate() {
            if (places(&[byte]) & IN_NAME != 0 || byte == b'$') && !(index == 0 && byte.is_ascii_digit()) {
                self.out.push(byte);
            } else {
                self.hex_escape(byte);
            }
        }
    }

    fn hex_escape(&mut self, byte: u8) {
        let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
        self.out.put(&[b'\\', digit(byte >> 4), digit(byte & 15)]);
    }
}
