//! The release of LLVM that a file names as its producer. It is looked for before reading, which depends on it.

use super::container::Container;
use super::schema::identification;
use super::stream::{Entry, Record, Stream};
use crate::ir::leading_major;

/// The major version in a producer such as `LLVM23.1.3`. Other writers name none.
pub fn producer_release(file: &[u8]) -> Option<u32> {
    let container = Container::open(file).ok()?;
    let (mut stream, mut record) = (Stream::new(container.bytes, container.start), Record::default());
    loop {
        match stream.next(&mut record).ok()?? {
            Entry::Enter { id: identification::ID, .. } | Entry::Abbrev => {}
            Entry::Record if record.code == identification::STRING => break,
            Entry::Enter { .. } | Entry::Record | Entry::End => return None,
        }
    }
    let name: Vec<u8> = record.operands.iter().map(|&byte| byte as u8).collect();
    release_in(&name)
}

pub fn release_in(producer: &[u8]) -> Option<u32> {
    leading_major(&producer[memchr::memmem::find(producer, b"LLVM")? + b"LLVM".len()..])
}
