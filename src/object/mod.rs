//! Finds bitcode in the files that hold it: objects, archives and DXContainers. Bytes in, named ranges out.
//!
//! One can be inside another: a universal binary holds archives, and an archive holds objects.

mod dxcontainer;

use std::ops::Range;

use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{FileKind, Object, ObjectSection};
use wasmparser::BinaryReader;

const MOST_DEPTH: usize = 4;
const MOST_NAME_BYTES: usize = 200;

/// The sections of `-fembed-bitcode`, of `-ffat-lto-objects`, and of the former in Mach-O.
const SECTIONS: [&[u8]; 3] = [b".llvmbc", b".llvm.lto", b"__bitcode"];
/// Apple's linker gathers the bitcode of a program here, in a xar archive.
const BUNDLE: &[u8] = b"__bundle";

/// Bitcode in a container.
pub struct Member {
    /// Like `util.o, section .llvmbc`.
    pub name: String,
    pub range: Range<usize>,
    /// A linker joins the sections of its inputs, so one can hold several files, with padding between them.
    pub is_section: bool,
}

/// What a container turned out to hold.
#[derive(Default)]
pub struct Found {
    pub members: Vec<Member>,
    /// The parts that could not be read, each with why.
    pub errors: Vec<String>,
    /// Some object has a section for bitcode with only a marker in it.
    pub has_marker: bool,
}

/// What kind of container a file is, like `an archive`. Other files give `None`.
pub fn kind(file: &[u8]) -> Option<&'static str> {
    // The first bytes decide, so that a file that is cut short is still known for what it is.
    Some(match file {
        [b'!', b'<', ..] if file.starts_with(b"!<arch>\n") || file.starts_with(b"!<thin>\n") => "an archive",
        [b'D', b'X', b'B', b'C', ..] => "a DXContainer",
        [0x7f, b'E', b'L', b'F', ..] => "an ELF object file",
        [0, b'a', b's', b'm', ..] => "a WebAssembly object file",
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xfe, 0xed, 0xfa, 0xce | 0xcf, ..] => "a Mach-O object file",
        [0xca, 0xfe, 0xba, 0xbe | 0xbf, ..] => "a universal Mach-O file",
        [b'M', b'Z', 0x90, ..] | [b'M', b'Z', b'x', 0, ..] | [0x64, 0x86 | 0xaa, ..] => "a COFF object file",
        _ => match FileKind::parse(file).ok()? {
            FileKind::Coff | FileKind::CoffBig | FileKind::Pe32 | FileKind::Pe64 => "a COFF object file",
            _ => return None,
        },
    })
}

/// `is_bitcode` tells a member of an archive that is bitcode itself.
pub fn find(file: &[u8], is_bitcode: fn(&[u8]) -> bool) -> Found {
    let mut search = Search { file, is_bitcode, found: Found::default(), budget: file.len() * (MOST_DEPTH + 1) };
    search.visit(file, "", 0);
    search.found
}

struct Search<'a> {
    file: &'a [u8],
    is_bitcode: fn(&[u8]) -> bool,
    found: Found,
    /// How many more bytes may be looked at. Only parts that overlap can use it up.
    budget: usize,
}

type Searched = Result<(), Box<dyn std::error::Error>>;

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.to_owned() } else { format!("{outer}, {inner}") }
}

impl<'a> Search<'a> {
    fn visit(&mut self, part: &'a [u8], name: &str, depth: usize) {
        if let Err(error) = self.open(part, name, depth) {
            self.found.errors.push(if name.is_empty() { error.to_string() } else { format!("{name}: {error}") });
        }
    }

    fn spend(&mut self, part: &[u8]) -> Searched {
        self.budget = self.budget.checked_sub(part.len()).ok_or("its parts overlap")?;
        Ok(())
    }

    fn add(&mut self, part: &[u8], name: String, is_section: bool) {
        let start = part.as_ptr().addr() - self.file.as_ptr().addr();
        self.found.members.push(Member { name, range: start..start + part.len(), is_section });
    }

    fn open(&mut self, part: &'a [u8], name: &str, depth: usize) -> Searched {
        self.spend(part)?;
        if (self.is_bitcode)(part) {
            self.add(part, name.to_owned(), false);
            return Ok(());
        }
        // An archive holds other things too, such as Rust's metadata.
        if kind(part).is_none() {
            return Ok(());
        }
        if depth == MOST_DEPTH {
            return Err(format!("unsupported: containers nested more than {MOST_DEPTH} deep").into());
        }
        if part.starts_with(b"DXBC") {
            for (title, program) in dxcontainer::programs(part)? {
                self.spend(program)?;
                self.add(program, joined(name, &format!("part {title}")), false);
            }
            return Ok(());
        }
        match FileKind::parse(part) {
            _ if part.starts_with(b"!<") => self.archive(part, name, depth),
            _ if part.starts_with(b"\0asm") => self.wasm(part, name),
            Ok(FileKind::MachOFat32) => self.slices(part, MachOFatFile32::parse(part)?.arches(), name, depth),
            Ok(FileKind::MachOFat64) => self.slices(part, MachOFatFile64::parse(part)?.arches(), name, depth),
            _ => self.object(part, name),
        }
    }

    fn archive(&mut self, part: &'a [u8], name: &str, depth: usize) -> Searched {
        let archive = ArchiveFile::parse(part)?;
        if archive.is_thin() {
            return Err("it is a thin archive, which only names its members: open one of those".into());
        }
        for member in archive.members() {
            let member = member?;
            let title = String::from_utf8_lossy(&member.name()[..member.name().len().min(MOST_NAME_BYTES)]);
            let data = member.data(part).map_err(|_| format!("the member {title} goes past the end of the file"))?;
            self.visit(data, &joined(name, &title), depth + 1);
        }
        Ok(())
    }

    fn slices(&mut self, part: &'a [u8], slices: &[impl FatArch], name: &str, depth: usize) -> Searched {
        for slice in slices {
            self.spend(&[0])?;
            self.visit(
                slice.data(part)?,
                &joined(name, &format!("{:?}", slice.architecture()).to_lowercase()),
                depth + 1,
            );
        }
        Ok(())
    }

    fn object(&mut self, part: &'a [u8], name: &str) -> Searched {
        for section in object::File::parse(part)?.sections() {
            let title = section.name_bytes()?;
            if title == BUNDLE && section.segment_name_bytes()? == Some(b"__LLVM") {
                return Err("unsupported: its bitcode is in a xar bundle; `xar -x` unpacks the section __bundle".into());
            }
            if SECTIONS.contains(&title) {
                self.section(section.data()?, name, title)?;
            }
        }
        Ok(())
    }

    /// Bitcode is in a custom section. `object` would read the others too, and so link a decoder of all instructions.
    fn wasm(&mut self, part: &'a [u8], name: &str) -> Searched {
        const HEADER_BYTES: usize = 8;
        const CUSTOM: u8 = 0;
        let mut reader = BinaryReader::new(part, 0);
        reader.read_bytes(HEADER_BYTES)?;
        while !reader.eof() {
            let (id, mut section) = (reader.read_u8()?, reader.read_reader()?);
            if id != CUSTOM {
                continue;
            }
            let title = section.read_unlimited_string()?.as_bytes();
            if SECTIONS.contains(&title) {
                self.section(section.read_bytes(section.bytes_remaining())?, name, title)?;
            }
        }
        Ok(())
    }

    fn section(&mut self, data: &[u8], name: &str, title: &[u8]) -> Searched {
        self.spend(data)?;
        if data.iter().all(|&byte| byte == 0) {
            self.found.has_marker = true;
        } else {
            self.add(data, joined(name, &format!("section {}", String::from_utf8_lossy(title))), true);
        }
        Ok(())
    }
}
