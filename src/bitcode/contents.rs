//! The top level of a file: its modules, and the string table of each.
//!
//! LLVM finds them by the declared lengths of the blocks. Where a length leads nowhere, we walk through the block
//! instead, to say which length is wrong and to go on to what follows.

use std::ops::Range;

use super::schema::{full_summary, identification, linker_symbols, module, string_table, summary};
use super::stream::{Entry, Misfit, Record, Stream};
use super::{Container, Error, ErrorKind};

/// LLVM stops looking for blocks this many bytes before the end, where archivers leave padding.
const SLACK_BYTES: u64 = 8;

/// Where one module is.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The bit from which its word offsets count, starting at 1.
    pub base: u64,
    pub identification: Option<u64>,
    /// The start of its block.
    pub start: u64,
    pub string_table: Option<&'a [u8]>,
}

pub struct Contents<'a> {
    pub(super) container: Container<'a>,
    pub(super) modules: Vec<Place<'a>>,
    /// What is wrong outside the modules, in the order of the file.
    pub(super) errors: Vec<Error>,
    /// The walk got to the end of the file.
    pub(super) is_whole: bool,
}

impl<'a> Contents<'a> {
    pub fn of(file: &'a [u8]) -> Result<Self, Error> {
        let container = Container::open(file)?;
        let stream = Stream::new(container.bytes, container.start);
        let mut contents = Contents { container, modules: Vec::new(), errors: Vec::new(), is_whole: false };
        match contents.walk(stream) {
            Ok(()) => contents.is_whole = true,
            Err(error) => contents.errors.push(error),
        }
        contents.check_size(file.len() as u64);
        Ok(contents)
    }

    pub fn module_count(&self) -> usize {
        self.modules.len()
    }

    fn walk(&mut self, mut stream: Stream<'a>) -> Result<(), Error> {
        let (mut record, mut identification) = (Record::default(), None);
        while stream.remaining() > SLACK_BYTES * 8 || identification.is_some() {
            let start = stream.position();
            if self.container.bytes.get(start as usize / 8..).is_some_and(super::is_bitcode) {
                return Err(Error::new(start, "expected a block, found a second magic number: `llvm-cat` joins files"));
            }
            let Some(Entry::Enter { id, words, .. }) = stream.next(&mut record)? else {
                let bytes = stream.remaining() / 8;
                return Err(Error::new(
                    start,
                    match identification {
                        Some(_) => "expected a module block, but the file ends".to_owned(),
                        None => format!("expected at most {SLACK_BYTES} bytes after the last block, found {bytes}"),
                    },
                ));
            };
            let before = identification.take();
            if before.is_some() && id != module::ID {
                self.errors.push(Error::new(start, "expected a module block after the identification block"));
            }
            match id {
                identification::ID => identification = Some(start),
                module::ID => {
                    let base = before.unwrap_or(start);
                    self.modules.push(Place { base, identification: before, start, string_table: None });
                }
                _ => {}
            }
            let is_read = matches!(id, string_table::ID | linker_symbols::ID);
            if is_read || !self.leads_to_a_block(stream.position() + u64::from(words) * 32) {
                self.walk_through(&mut stream, id, is_read)?;
            } else {
                stream.skip_block();
            }
            stream.misfits.clear();
        }
        Ok(())
    }

    /// Whether a file can go on at this bit: with its end, or with the header of a block that fits into it.
    fn leads_to_a_block(&self, bit: u64) -> bool {
        let mut stream = Stream::new(self.container.bytes, bit);
        if stream.remaining() <= SLACK_BYTES * 8 {
            return bit <= self.container.bytes.len() as u64 * 8;
        }
        matches!(stream.next(&mut Record::default()), Ok(Some(Entry::Enter { .. }))) && stream.skip_block()
    }

    /// LLVM reads the tables, and so needs their records but not their lengths. Of other blocks it needs the length.
    fn walk_through(&mut self, stream: &mut Stream<'a>, id: u32, is_read: bool) -> Result<(), Error> {
        let mut record = Record::default();
        while stream.depth() > 0 {
            match stream.next(&mut record) {
                Ok(Some(Entry::Record)) if (id, record.code) == (string_table::ID, string_table::BLOB) => {
                    for place in self.modules.iter_mut().rev().take_while(|place| place.string_table.is_none()) {
                        place.string_table = Some(record.blob.unwrap_or_default());
                    }
                }
                Ok(_) => {}
                Err(error) if !is_read && stream.abandon(0) => self.errors.push(error),
                Err(error) => return Err(error),
            }
        }
        for misfit in stream.misfits.drain(..) {
            if let Misfit::Length { depth: 0, error, .. } = misfit {
                self.errors.push(error.of_kind(if is_read { ErrorKind::Tolerated } else { ErrorKind::Refused }));
            }
        }
        Ok(())
    }

    /// LLVM looks for a summary in a module by skipping each of its blocks. Whether that comes to an end of the module,
    /// as it often does by luck where a length is wrong.
    pub(super) fn can_skip_through(&self, start: u64) -> bool {
        let (mut stream, mut record) = (Stream::new(self.container.bytes, start), Record::default());
        let Ok(Some(Entry::Enter { words, .. })) = stream.next(&mut record) else { return false };
        let end = stream.position() + u64::from(words) * 32;
        while stream.depth() > 0 && stream.position() < end {
            match stream.next(&mut record) {
                Ok(Some(Entry::Enter { id: summary::ID | full_summary::ID, .. })) | Err(_) => return false,
                Ok(Some(Entry::Enter { .. })) if !stream.skip_block() => return false,
                Ok(_) => {}
            }
        }
        stream.depth() == 0 && stream.position() <= end
    }

    fn check_size(&mut self, size: u64) {
        if let Some([_, _, offset, length, _]) = self.container.wrapper
            && u64::from(offset) + u64::from(length) > size
        {
            let most = size.saturating_sub(offset.into());
            self.errors
                .push(Error::new(96, format!("expected a size of at most {most} in the wrapper, found {length}")));
        }
        if !size.is_multiple_of(4) {
            let message = format!("expected padding up to a multiple of 4 bytes, but the file ends after {size}");
            self.errors.push(Error::new(size * 8, message));
        }
    }
}

/// The files in a section that a linker has joined, without the padding between them. What is no file stays with the
/// one before it, for the reader to report.
pub fn split_files(section: &[u8]) -> Vec<Range<usize>> {
    let (mut files, mut start) = (Vec::new(), 0);
    while start < section.len() {
        let end = file_length(&section[start..]).map_or(section.len(), |length| start + length);
        let next = section[end..].iter().position(|&byte| byte != 0).map_or(section.len(), |padding| end + padding);
        let is_whole = next == section.len() || super::is_bitcode(&section[next..]);
        files.push(start..if is_whole { end } else { section.len() });
        start = if is_whole { next } else { section.len() };
    }
    files
}

fn file_length(file: &[u8]) -> Option<usize> {
    let container = Container::open(file).ok()?;
    if container.wrapper.is_some() {
        return Some(container.bytes.len());
    }
    let (mut stream, mut end) = (Stream::new(file, container.start), container.start);
    while matches!(stream.next(&mut Record::default()), Ok(Some(Entry::Enter { .. }))) && stream.skip_block() {
        end = stream.position();
    }
    Some(end as usize / 8)
}
