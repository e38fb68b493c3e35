//! Text that is not UTF-8, in a form that an editor can hold and give back without loss.
//!
//! LLVM's strings are bytes, and `\E9` in one means that byte. So the module stays the same.

/// The text with each stray byte as an escape in a string, and as its Latin-1 character elsewhere. There is none for
/// UTF-8, or for a binary file.
pub(super) fn as_utf8(input: &[u8]) -> Option<Vec<u8>> {
    if memchr::memchr(0, input).is_some() || str::from_utf8(input).is_ok() {
        return None;
    }
    #[derive(Clone, Copy, PartialEq)]
    enum Within {
        Code,
        String,
        Comment,
    }
    let (mut text, mut within) = (String::with_capacity(input.len()), Within::Code);
    for chunk in input.utf8_chunks() {
        for byte in chunk.valid().bytes() {
            within = match (within, byte) {
                (Within::Code, b'"') => Within::String,
                (Within::Code, b';') => Within::Comment,
                (Within::String, b'"') | (Within::Comment, b'\n' | b'\r') => Within::Code,
                _ => within,
            };
        }
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            if within != Within::String {
                text.push(char::from(byte));
                continue;
            }
            // A backslash that escapes nothing stands for itself, and must not take the one that follows.
            if text.bytes().rev().take_while(|&before| before == b'\\').count() % 2 == 1 {
                text.push('\\');
            }
            text.push_str(&format!("\\{byte:02X}"));
        }
    }
    Some(text.into_bytes())
}
