//! Rules out most text at a glance, before it is split into words: [`has_stem`].

/// Whatever reports a failure holds one of these, in either case. The last two start the crosses.
const STEMS: [&[u8]; 16] = [
    b"err",
    b"fail",
    b"fatal",
    b"panic",
    b"xcep",
    b"ceba",
    b"enied",
    b"efus",
    b"abort",
    b"segm",
    b"not",
    b"such",
    b"timed",
    b"nable",
    b"\xE2\x9C",
    b"\xE2\x9D",
];

/// The stems laid end to end, with one bit for each of their letters.
struct Search {
    /// For each byte, the letters that it matches.
    matches: [u64; 256],
    firsts: u64,
    lasts: u64,
}

static SEARCH: Search = {
    let mut search = Search {
        matches: [0; 256],
        firsts: 0,
        lasts: 0,
    };
    let mut place = 0;
    let mut stems = STEMS.as_slice();
    while let [stem, later_stems @ ..] = stems {
        search.firsts |= 1 << place;
        let mut letters = *stem;
        while let [letter, later_letters @ ..] = letters {
            search.matches[*letter as usize] |= 1 << place;
            search.matches[letter.to_ascii_uppercase() as usize] |= 1 << place;
            place += 1;
            letters = later_letters;
        }
        search.lasts |= 1 << (place - 1);
        stems = later_stems;
    }
    search
};

/// Whether `text` may report a failure. It searches for all stems at once, with no branch on a byte.
pub(super) fn has_stem(text: &str) -> bool {
    // A letter's bit says that the text so far ends with its stem up to that letter.
    let mut matched: u64 = 0;
    let mut ever_matched: u64 = 0;
    for byte in text.bytes() {
        matched = (matched << 1 | SEARCH.firsts) & SEARCH.matches[usize::from(byte)];
        ever_matched |= matched;
    }
    ever_matched & SEARCH.lasts != 0
}
