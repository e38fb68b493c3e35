//! Short numbers as digits, without a loop or a call. That is quicker than `itoa` and a copy.

/// The least number that is not short.
pub(super) const LIMIT: u32 = 1_000_000;

/// The digits of each number below 1000, with the first at the low end. The top byte counts the zeros in front.
static TRIPLES: [u32; 1000] = {
    let mut triples = [0; 1000];
    let mut number = 0;
    while number < triples.len() {
        let zeros = (number < 100) as u8 + (number < 10) as u8;
        let (high, middle, low) = ((number / 100) as u8, (number / 10 % 10) as u8, (number % 10) as u8);
        triples[number] = u32::from_le_bytes([b'0' + high, b'0' + middle, b'0' + low, zeros]);
        number += 1;
    }
    triples
};

/// The digits of a number below [`LIMIT`], first to last, and how many there are.
#[inline]
pub(super) fn short(number: u32) -> ([u8; 8], usize) {
    let [high, low] = [number / 1000, number % 1000].map(|part| TRIPLES[part as usize]);
    let zeros = if number < 1000 { 3 + (low >> 24) } else { high >> 24 };
    let digits = u64::from(high & 0xff_ffff) | u64::from(low) << 24;
    ((digits >> (8 * zeros)).to_le_bytes(), 6 - zeros as usize)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_half_of_a_number_can_take_any_value() {
        for number in (0..1000).flat_map(|half| [half, half * 1000, half * 1001]) {
            let (digits, count) = super::short(number);
            assert_eq!(&digits[..count], number.to_string().as_bytes());
        }
    }
}
