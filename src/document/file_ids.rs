//! How the IDs in a bitcode input compare with those that LLVM's writer gives to its module.

use super::Document;
use crate::bitcode::{self, Tables};

/// How many places of its tables a file has otherwise than the writer, in each of the writer's two modes.
#[derive(Clone, Copy)]
pub(crate) struct FileIds {
    with_order: usize,
    without_order: usize,
}

impl FileIds {
    pub fn are_those_of(self, use_list_order: bool) -> bool {
        (if use_list_order { self.with_order } else { self.without_order }) == 0
    }

    /// Whether to keep use-list order to come closer to the file, unless it makes no difference.
    pub fn closer_mode(self) -> Option<bool> {
        (self.with_order != self.without_order).then_some(self.with_order < self.without_order)
    }
}

impl Document {
    /// `None` unless the input is bitcode that could be read.
    pub(crate) fn file_ids(&self) -> Option<FileIds> {
        let reading = self.reading.as_ref().filter(|_| !self.has_errors())?;
        let file = reading.tables.as_ref().ok()?;
        Some(*reading.file_ids.get_or_init(|| {
            let [with_order, without_order] =
                [true, false].map(|keep| distance(file, &bitcode::write_with_tables(&self.module, "", keep).1));
            FileIds { with_order, without_order }
        }))
    }
}

fn distance(file: &Tables, llvm: &Tables) -> usize {
    let bodies = file.bodies.iter().zip(&llvm.bodies);
    let in_bodies: usize =
        bodies.map(|(file, llvm)| unlike(&file.values, &llvm.values) + unlike(&file.metadata, &llvm.metadata)).sum();
    unlike(&file.types, &llvm.types)
        + unlike(&file.values, &llvm.values)
        + unlike(&file.metadata, &llvm.metadata)
        + in_bodies
}

fn unlike<T: PartialEq>(left: &[T], right: &[T]) -> usize {
    left.len().abs_diff(right.len()) + left.iter().zip(right).filter(|(left, right)| left != right).count()
}
