//! Converts the commonest numbers with no loop, since their lengths cannot be predicted.

/// 0x0101…01: times a byte, it is that byte eight times over.
const EACH_BYTE: u64 = u64::MAX / 0xFF;

/// The value of the number that takes the last `len` bytes of `text`, if that is at most 16 digits and nothing else.
#[inline(always)]
pub(super) fn trailing(text: &[u8], len: usize) -> Option<u64> {
    let (before, last) = text.split_last_chunk()?;
    match len {
        1..=8 => window(last, len),
        9..=16 => Some(window(before.last_chunk()?, len - 8)? * 100_000_000 + window(last, 8)?),
        _ => None,
    }
}

/// The value of the last `len` of these bytes, if they are all digits.
#[inline(always)]
fn window(bytes: &[u8; 8], len: usize) -> Option<u64> {
    // `^ b'0'` turns a digit into its value. The last bytes are the highest of the word, so the mask turns
    // those before the number into leading zeros: `{n:12345` with `len` 5 becomes 0 0 0 1 2 3 4 5.
    let values = u64::from_le_bytes(*bytes) ^ (EACH_BYTE * u64::from(b'0'));
    let digits = values & (u64::MAX << (64 - 8 * len));
    // A sign, a point or an exponent leaves a high nibble set: `.` becomes 0x1E.
    (digits & (EACH_BYTE * 0xF0) == 0).then(|| accp_core::raw::join_digits(digits))
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_plain_conversion_or_declines() {
        for digits in [
            "98765432109876543210",
            "99999999999999999999",
            "10000000000000000000",
        ] {
            for len in 1..=digits.len() {
                let text = format!("@sender>req:op{{n:{}", &digits[..len]);
                assert_eq!(
                    super::trailing(text.as_bytes(), len),
                    digits[..len].parse().ok().filter(|_| len <= 16)
                );
            }
        }
        for other in [
            "-1",
            "-123456789",
            "1.23456789",
            "12345678.9",
            "1.0",
            "1e3",
            "1E3",
            "1e+3",
        ] {
            assert_eq!(
                super::trailing(format!("@sender>req:op{{n:{other}").as_bytes(), other.len()),
                None
            );
        }
        assert_eq!(super::trailing(b"7", 1), None);
    }
}
