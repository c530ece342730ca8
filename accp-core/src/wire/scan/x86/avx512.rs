//! [`unescape`] resolves two-byte escapes 64 bytes at a time, with no branch on where they stand.
//! It needs AVX-512.

use core::arch::x86_64::*;

cpufeatures::new!(
    features,
    "avx512f",
    "avx512bw",
    "avx512vbmi",
    "avx512vbmi2",
    "bmi1",
    "bmi2",
    "popcnt"
);

const WIDTH: usize = size_of::<__m512i>();
/// 0b…0101.
const EVEN_LANES: u64 = u64::MAX / 3;

pub(crate) fn is_available() -> bool {
    features::get()
}

/// Copies quoted text into `room`, each escape replaced by what `table` has for its letter. Returns
/// the place of the closing quote and the length copied, or `None` on meeting a letter that `table`
/// has 0 for, or a control byte. With `HAS_LINES`, a tab and a line break that no `@` follows are
/// text.
#[inline(always)]
pub(crate) fn unescape<const HAS_LINES: bool>(
    text: &[u8],
    room: &mut [u8],
    table: &[u8; 256],
) -> Option<(usize, usize)> {
    // SAFETY: the processor has the instructions.
    is_available().then(|| unsafe { compress::<HAS_LINES>(text, room, table) })?
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
fn compress<const HAS_LINES: bool>(
    text: &[u8],
    room: &mut [u8],
    table: &[u8; 256],
) -> Option<(usize, usize)> {
    // SAFETY: the table holds two vectors and more.
    let low = unsafe { _mm512_loadu_si512(table.as_ptr().cast()) };
    // SAFETY: as above.
    let high = unsafe { _mm512_loadu_si512(table[WIDTH..].as_ptr().cast()) };
    let mut at = 0;
    let mut len = 0;
    // 1 if the last turn ended in the middle of an escape.
    let mut starts_escaped: u64 = 0;
    loop {
        let rest = text.get(at..)?;
        let in_rest = _bzhi_u64(u64::MAX, rest.len().min(WIDTH) as u32);
        // SAFETY: the mask keeps the load within `rest`.
        let bytes = unsafe { _mm512_maskz_loadu_epi8(in_rest, rest.as_ptr().cast()) };
        let equal_to =
            |byte: u8| -> u64 { _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(byte as i8)) };
        let leads = escape_leads(equal_to(b'\\') & !starts_escaped);
        let letters = leads << 1 | starts_escaped;
        let mut stops =
            equal_to(b'"') & !letters | _mm512_cmplt_epu8_mask(bytes, _mm512_set1_epi8(b' ' as i8));
        if HAS_LINES {
            let before_frame =
                equal_to(b'@') >> 1 | u64::from(rest.get(WIDTH) == Some(&b'@')) << (WIDTH - 1);
            stops &= !(equal_to(b'\t') | equal_to(b'\n') & !before_frame);
        }
        // The lanes before the first stop, or all if there is none: 0b10100 gives 0b00011.
        let inside = !stops & stops.wrapping_sub(1);

        // Every byte is looked up as if it were a letter. The look-up ignores the high bit.
        let resolved = _mm512_permutex2var_epi8(low, bytes, high);
        let unknown = _mm512_testn_epi8_mask(resolved, resolved) | _mm512_movepi8_mask(bytes);
        if letters & inside & unknown != 0 {
            return None;
        }
        // Letters are replaced, and backslashes squeezed out.
        let replaced = _mm512_mask_blend_epi8(letters, bytes, resolved);
        let kept = _mm512_maskz_compress_epi8(inside & !leads, replaced);
        let window: &mut [u8; WIDTH] = room.get_mut(len..)?.first_chunk_mut()?;
        // SAFETY: the window is one vector long.
        unsafe { _mm512_storeu_si512(window.as_mut_ptr().cast(), kept) };
        len += (inside & !leads).count_ones() as usize;
        if stops != 0 {
            let end = at + stops.trailing_zeros() as usize;
            return (text.get(end) == Some(&b'"')).then_some((end, len));
        }
        at += WIDTH;
        starts_escaped = leads >> (WIDTH - 1);
    }
}

/// The backslashes that start an escape: in each run, the first and every other one after it.
#[inline(always)]
fn escape_leads(backslashes: u64) -> u64 {
    let run_starts = backslashes & !(backslashes << 1);
    // Adding a run's first bit carries through the run, and so clears it. That is done to the runs
    // that start in an even lane: of 0b1110_0011, 0b1110_0000 is left.
    let runs_from_odd = backslashes & backslashes.wrapping_add(run_starts & EVEN_LANES);
    // Those runs keep their odd lanes, and the others their even ones: 0b1010_0001.
    backslashes & (EVEN_LANES ^ runs_from_odd)
}
