//! A stack that keeps all its versions, in memory proportional to the number of pushes.
//!
//! Each entry points to the one below it, so a version is just its top entry. A second pointer that skips in
//! skew-binary strides (Myers, "An applicative random-access stack") reaches any depth in logarithmic time.

/// The stack as it was at some moment. The default is the empty stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Version(u32);

struct Entry<T> {
    item: T,
    len: u32,
    below: Version,
    skip: Version,
}

pub(crate) struct Stack<T> {
    entries: Vec<Entry<T>>,
}

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Stack { entries: Vec::new() }
    }
}

impl<T> Stack<T> {
    pub(crate) fn push(&mut self, below: Version, item: T) -> Version {
        let once = self.skip(below);
        let twice = self.skip(once);
        let even = self.len(below) - self.len(once) == self.len(once) - self.len(twice);
        self.entries.push(Entry { item, len: self.len(below) + 1, below, skip: if even { twice } else { below } });
        Version(self.entries.len() as u32)
    }

    /// The version without its top item. The empty stack stays empty.
    pub(crate) fn pop(&self, version: Version) -> Version {
        self.top(version).map_or(version, |entry| entry.below)
    }

    pub(crate) fn len(&self, version: Version) -> u32 {
        self.top(version).map_or(0, |entry| entry.len)
    }

    /// The item `depth` places below the top.
    pub(crate) fn get(&self, mut version: Version, depth: u32) -> Option<&T> {
        let len = self.len(version).checked_sub(depth)?;
        loop {
            let entry = self.top(version)?;
            if entry.len == len {
                return Some(&entry.item);
            }
            version = if self.len(entry.skip) >= len { entry.skip } else { entry.below };
        }
    }

    fn top(&self, version: Version) -> Option<&Entry<T>> {
        self.entries.get((version.0 as usize).checked_sub(1)?)
    }

    fn skip(&self, version: Version) -> Version {
        self.top(version).map_or(version, |entry| entry.skip)
    }
}
