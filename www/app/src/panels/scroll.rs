//! Which rows of a table are in sight.

/// The height of a row and of the head, as in the style sheet.
pub const ROW: i64 = 26;
/// Browsers cap an element's height. Past this, a pixel of scrolling moves the rows by more than one.
pub const TALLEST: i64 = 8_000_000;

/// Maps between the scroll position and the rows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Scroll {
    pub rows: u32,
    /// The height of the window on the rows, without the head.
    pub height: i64,
    pub top: i64,
}

impl Scroll {
    pub fn full(self) -> i64 {
        i64::from(self.rows) * ROW
    }

    /// How far the rows could move, and how far the scroll bar can.
    pub fn travel(self) -> (i64, i64) {
        ((self.full() - self.height).max(1), (self.full().min(TALLEST) - self.height).max(1))
    }

    /// The distance from the first row to the top of the window.
    pub fn offset(self) -> i64 {
        let (rows, bar) = self.travel();
        self.top.min(bar) * rows / bar
    }

    /// The first row and the number of rows in sight, with so many more beyond each edge.
    pub fn window(self, spare: u32) -> (u32, u32) {
        let (first, last) = ((self.offset() / ROW) as u32, ((self.offset() + self.height) / ROW) as u32);
        let start = first.saturating_sub(spare);
        (start, last + 1 + spare - start)
    }

    /// The scroll position that shows a row: the present one if it does.
    pub fn revealing(self, row: u32) -> i64 {
        let (start, offset) = (i64::from(row) * ROW, self.offset());
        if start >= offset && start + ROW <= offset + self.height {
            return self.top;
        }
        let (rows, bar) = self.travel();
        (start + (ROW - self.height) / 2).clamp(0, rows) * bar / rows
    }
}
