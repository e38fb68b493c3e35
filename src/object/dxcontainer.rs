//! The container of DirectX shaders: a header, the offsets of its parts, and the parts, each with a name and a size.

use crate::sort::SharedSort;

/// The parts that hold a module: the shader, the same with debug info, and the one kept for reflection.
const PROGRAMS: [&str; 3] = ["DXIL", "ILDB", "STAT"];

/// Where the header has the number of parts, after the magic number, a hash, a version and the file's size.
const PART_COUNT: usize = 28;
/// Where a program has the header of its bitcode, after the shader model and a size.
const BITCODE_HEADER: usize = 8;

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

/// The bitcode of each program with the name of its part, the shader itself first.
pub fn programs(file: &[u8]) -> Result<Vec<(&'static str, &[u8])>, String> {
    let count = word(file, PART_COUNT).ok_or("its header is cut short")?;
    let mut programs = Vec::new();
    for index in 0..count {
        let offset = word(file, PART_COUNT + 4 + 4 * index).ok_or("its list of parts is cut short")?;
        let (name, body) =
            part(file, offset).ok_or_else(|| format!("part {} goes past the end of the file", index + 1))?;
        let Some(name) = PROGRAMS.into_iter().find(|known| known.as_bytes() == name) else { continue };
        // Before DXIL, a STAT part held statistics.
        let header = body.get(BITCODE_HEADER..).filter(|header| header.starts_with(b"DXIL"));
        match header.map(bitcode) {
            Some(Some(bitcode)) => programs.push((name, bitcode)),
            None if name == "STAT" => {}
            _ => return Err(format!("the header of its {name} part does not lead to bitcode inside the part")),
        }
    }
    programs.shared_sort_by_key(|(name, _)| PROGRAMS.iter().position(|known| known == name));
    Ok(programs)
}

fn part(file: &[u8], offset: usize) -> Option<(&[u8], &[u8])> {
    let (header, rest) = file.get(offset..)?.split_at_checked(8)?;
    Some((&header[..4], rest.get(..word(header, 4)?)?))
}

/// After its magic number and a version, the header has the bitcode's offset from itself, and its size.
fn bitcode(header: &[u8]) -> Option<&[u8]> {
    header.get(word(header, 8)?..)?.get(..word(header, 12)?)
}
