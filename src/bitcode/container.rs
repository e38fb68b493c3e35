//! What surrounds the bitstream: its magic number, and the wrapper header of Apple's targets.

use super::Error;

pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";
const WRAPPER_MAGIC: [u8; 4] = 0x0B17_C0DE_u32.to_le_bytes();
/// The names of the wrapper's 32-bit words.
pub const WRAPPER_FIELDS: [&str; 5] = ["magic", "version", "offset", "size", "CPU type"];
const WRAPPER_BYTES: usize = WRAPPER_FIELDS.len() * 4;

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
}

/// The place of the bitstream in a file.
pub struct Container<'a> {
    pub wrapper: Option<[u32; 5]>,
    /// The file up to the end of the bitstream, so that offsets into it are the file's.
    pub bytes: &'a [u8],
    /// The bit after the magic number.
    pub start: u64,
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Error> {
        let (mut wrapper, mut offset, mut bytes) = (None, 0, file);
        if file.starts_with(&WRAPPER_MAGIC) {
            let words = file.as_chunks().0.first_chunk::<5>();
            let words = words.ok_or(Error::new(0, "expected a wrapper header of 20 bytes, but the file ends"))?;
            let words = words.map(u32::from_le_bytes);
            (wrapper, offset) = (Some(words), words[2] as usize);
            if offset < WRAPPER_BYTES || offset % 4 != 0 {
                return Err(Error::new(64, format!("expected the offset of a word after the header, found {offset}")));
            }
            // A size beyond the file means that it was cut, which is reported where the records stop.
            bytes = &file[..offset.saturating_add(words[3] as usize).min(file.len())];
        }
        if !bytes.get(offset..).is_some_and(|stream| stream.starts_with(&MAGIC)) {
            return Err(Error::new(offset.min(file.len()) as u64 * 8, "expected the magic number 42 43 C0 DE"));
        }
        Ok(Self { wrapper, bytes, start: (offset as u64 + 4) * 8 })
    }
}

/// Puts the wrapper header around `stream` if the target wants one.
pub fn wrap(stream: Vec<u8>, triple: &str) -> Vec<u8> {
    const SYSTEMS: [&str; 10] =
        ["darwin", "macos", "ios", "tvos", "watchos", "bridgeos", "driverkit", "xros", "visionos", "firmware"];
    let parts: Vec<_> = triple.splitn(4, '-').collect();
    let is_apple = parts.get(2).is_some_and(|system| SYSTEMS.iter().any(|name| system.starts_with(name)));
    if !is_apple && !parts.get(3).is_some_and(|environment| environment.ends_with("macho")) {
        return stream;
    }
    const WIDE: u32 = 1 << 24;
    let cpu = match parts[0] {
        "x86_64" | "x86_64h" | "amd64" => 7 | WIDE,
        "i386" | "i486" | "i586" | "i686" => 7,
        "powerpc" | "ppc" => 18,
        "powerpc64" | "ppc64" => 18 | WIDE,
        arch if arch.starts_with("thumb") || arch.starts_with("arm") && !arch.starts_with("arm64") => 12,
        _ => u32::MAX,
    };
    let mut file = WRAPPER_MAGIC.to_vec();
    file.extend([0, WRAPPER_BYTES as u32, stream.len() as u32, cpu].into_iter().flat_map(u32::to_le_bytes));
    file.extend(stream);
    file.resize(file.len().next_multiple_of(16), 0);
    file
}
