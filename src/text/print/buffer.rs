//! The printer's output. Nearly all that it appends is a few bytes long, for which `Vec` calls `memcpy`, and in
//! WebAssembly that call leaves the compiled code.

/// The most that is added at a time.
static ROOM: [u8; 4096] = [0; _];

/// Bytes, and room after them that is initialized, so that appending is a comparison and a store.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, byte: u8) {
        self.put_start(&[byte], 1);
    }

    /// The first `len` of some bytes. Copying all of them needs no test of the length.
    #[inline(always)]
    pub fn put_start<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        let start = self.len;
        match self.bytes.get_mut(start..).and_then(<[u8]>::first_chunk_mut) {
            Some(room) => *room = *bytes,
            None => self.grow_and_copy(bytes),
        }
        self.len = start + len;
    }

    #[inline(never)]
    pub fn put(&mut self, bytes: &[u8]) {
        match (self.bytes.get_mut(self.len..self.len + bytes.len()), bytes.len()) {
            (None, _) => self.grow_and_copy(bytes),
            (Some(_), 0) => {}
            (Some(room), 1) => room[0] = bytes[0],
            (Some(room), 2..4) => copy_ends::<2>(room, bytes),
            (Some(room), 4..8) => copy_ends::<4>(room, bytes),
            (Some(room), 8..16) => copy_ends::<8>(room, bytes),
            (Some(room), 16..32) => copy_ends::<16>(room, bytes),
            (Some(room), _) => room.copy_from_slice(bytes),
        }
        self.len += bytes.len();
    }

    #[cold]
    fn grow_and_copy(&mut self, bytes: &[u8]) {
        self.bytes.truncate(self.len);
        self.bytes.extend_from_slice(bytes);
        self.bytes.extend_from_slice(&ROOM[..self.len.clamp(128, ROOM.len())]);
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        self.bytes.truncate(self.len);
        self.bytes
    }
}

/// Copies `N` bytes from each end, which is all of them if there are at most twice as many.
#[inline(always)]
fn copy_ends<const N: usize>(to: &mut [u8], from: &[u8]) {
    if let (Some(to), Some(from)) = (to.first_chunk_mut::<N>(), from.first_chunk()) {
        *to = *from;
    }
    if let (Some(to), Some(from)) = (to.last_chunk_mut::<N>(), from.last_chunk()) {
        *to = *from;
    }
}

impl std::ops::Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_holds_what_a_vec_would() {
        let (mut random, mut buffer, mut expected) = (fastrand::Rng::with_seed(1), super::Buffer::default(), vec![]);
        for _ in 0..5000 {
            let bytes: Vec<u8> = (0..random.usize(..50)).map(|_| random.u8(..)).collect();
            let (word, part) = (random.u64(..).to_le_bytes(), random.usize(..=8));
            buffer.put(&bytes);
            buffer.put_start(&word, part);
            expected.extend([&bytes, &word[..part]].concat());
            let kept = (expected.len() + 60).saturating_sub(random.usize(..80));
            buffer.truncate(kept);
            expected.truncate(kept);
        }
        assert_eq!(*buffer, expected);
        assert_eq!(buffer.into_vec(), expected);
    }
}
