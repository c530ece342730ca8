//! How scalars, keys and names are spelled, and the order of payload keys. A reader asks [`classify`]
//! what bare text is, and a writer asks the `is_bare_` functions whether text needs quotes.

use crate::escape::hazard_at;

/// Whether `byte` ends bare text: one of `| , { } [ ] " \` or a control byte.
#[inline]
pub const fn is_special(byte: u8) -> bool {
    byte < b' ' || matches!(byte, b'|' | b',' | b'{' | b'}' | b'[' | b']' | b'"' | b'\\')
}

/// Whether `byte` may stand in an unquoted agent or operation name.
#[inline]
pub const fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/')
}

/// What an unquoted value stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bare {
    /// `~`
    Null,
    /// `false`
    False,
    /// `true`
    True,
    /// A number by JSON's grammar.
    Number,
    /// `$hot.x`, `$warm.x` or `$cold.x`.
    Reference,
    /// Anything else.
    Text,
}

/// Reads an unquoted value.
#[inline]
pub fn classify(bare: &[u8]) -> Bare {
    match bare {
        [b'0'..=b'9' | b'-', ..] if is_number(bare) => Bare::Number,
        [b'$', ..] if is_reference(bare) => Bare::Reference,
        _ => keyword(bare),
    }
}

#[inline]
fn keyword(bare: &[u8]) -> Bare {
    // Patterns would compare a byte at a time, in more flash.
    match bare {
        b"~" => Bare::Null,
        _ if bare == b"true" => Bare::True,
        _ if bare == b"false" => Bare::False,
        _ => Bare::Text,
    }
}

#[inline]
fn skip_digits(text: &[u8], mut at: usize) -> usize {
    while text.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    at
}

/// The end of the run of digits at `at`, which must hold at least one.
#[inline]
fn digits(text: &[u8], at: usize) -> Option<usize> {
    let end = skip_digits(text, at);
    (end > at).then_some(end)
}

#[inline]
fn skip_exponent(text: &[u8], at: usize) -> Option<usize> {
    if !matches!(text.get(at), Some(b'e' | b'E')) {
        return Some(at);
    }
    let signed = matches!(text.get(at + 1), Some(b'+' | b'-'));
    digits(text, at + 1 + usize::from(signed))
}

/// Where the JSON number that starts at `start` ends, if one starts there.
#[inline]
pub fn number_end(text: &[u8], start: usize) -> Option<usize> {
    let first = start + usize::from(text.get(start) == Some(&b'-'));
    let mut at = if text.get(first) == Some(&b'0') {
        first + 1
    } else {
        digits(text, first)?
    };
    if text.get(at) == Some(&b'.') {
        at = digits(text, at + 1)?;
    }
    skip_exponent(text, at)
}

/// Whether all of `text` is a number by JSON's grammar.
#[inline]
pub fn is_number(text: &[u8]) -> bool {
    number_end(text, 0) == Some(text.len())
}

/// Whether a lenient reader could take `text` for a number, as with `007`, `+1` or `.5`.
#[inline]
fn looks_numeric(text: &[u8]) -> bool {
    let start = usize::from(matches!(text, [b'+' | b'-', ..]));
    let mut at = skip_digits(text, start);
    let has_point = text.get(at) == Some(&b'.');
    if has_point {
        at = skip_digits(text, at + 1);
    }
    at - start > usize::from(has_point) && skip_exponent(text, at) == Some(text.len())
}

/// Whether `text` is spelled as a reference to session state.
pub fn is_reference(text: &[u8]) -> bool {
    const TIERS: &[&[u8]] = &[b"$hot.", b"$warm.", b"$cold."];
    let name = TIERS
        .iter()
        .find_map(|&tier| text.strip_prefix(tier))
        .unwrap_or(&[]);
    !name.is_empty() && name.iter().all(|&byte| byte != b'/' && is_name_byte(byte))
}

/// Whether `text` is not empty and has no space at either end.
#[inline]
pub fn has_bare_ends(text: &[u8]) -> bool {
    text.first().is_some_and(|&byte| byte != b' ') && text.last() != Some(&b' ')
}

/// Whether a string, left unquoted, could be taken for another kind of value.
#[inline]
pub fn is_mistakable(text: &[u8]) -> bool {
    match text {
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => looks_numeric(text),
        [b'$', second, ..] => second.is_ascii_alphabetic(),
        _ => text == b"null" || keyword(text) != Bare::Text,
    }
}

/// Whether a writer leaves `text` unquoted where only text can stand, as in an envelope id.
pub fn is_bare_text(text: &[u8]) -> bool {
    has_bare_ends(text)
        && text
            .iter()
            .enumerate()
            .all(|(at, &byte)| !is_special(byte) && hazard_at(text, at).is_none())
}

/// Whether a writer leaves the string value `text` unquoted.
pub fn is_bare_string(text: &[u8]) -> bool {
    is_bare_text(text) && !is_mistakable(text)
}

/// Whether a writer leaves the map key `text` unquoted.
pub fn is_bare_key(text: &[u8]) -> bool {
    is_bare_text(text) && !text.contains(&b':')
}

/// Whether a writer leaves the agent or operation name `text` unquoted.
#[inline]
pub fn is_bare_name(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(|&byte| is_name_byte(byte))
}

#[cfg(feature = "toml")]
fn spell(text: &str, is_bare: bool) -> std::string::String {
    let mut spelled = std::string::String::new();
    if is_bare {
        spelled.push_str(text)
    } else {
        crate::escape::push_quoted(&mut spelled, text)
    }
    spelled
}

/// A string value in canonical form.
#[cfg(feature = "toml")]
pub fn spell_string(text: &str) -> std::string::String {
    spell(text, is_bare_string(text.as_bytes()))
}

/// A nested map's key in canonical form.
#[cfg(feature = "toml")]
pub fn spell_key(key: &str) -> std::string::String {
    spell(key, is_bare_key(key.as_bytes()))
}

/// A payload key as it is written. Its order is the order of a payload's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PayloadKey<'a> {
    /// The key, abbreviated where it has a short form, without quotes or escapes.
    pub text: &'a str,
    /// Whether it needs quotes so that it is not read as a short form or as `schema`.
    pub shadowed: bool,
}

impl<'a> PayloadKey<'a> {
    /// Where the schema's code stands among the fields.
    pub const SCHEMA: PayloadKey<'static> = PayloadKey {
        text: crate::SCHEMA_KEY,
        shadowed: false,
    };

    /// The key in canonical form.
    #[cfg(feature = "toml")]
    pub fn spell(self) -> std::string::String {
        spell(
            self.text,
            is_bare_key(self.text.as_bytes()) && !self.shadowed,
        )
    }

    /// Spells the field `name`, given its short form and whether it is itself some field's short form.
    #[inline]
    pub fn new(name: &'a str, short: Option<&'a str>, is_short_form: bool) -> Self {
        match short {
            Some(text) => Self {
                text,
                shadowed: false,
            },
            None => Self {
                text: name,
                shadowed: is_short_form || name == crate::SCHEMA_KEY,
            },
        }
    }
}

/// Room to spell one native float with the fewest digits that read back to the same bits.
#[derive(Clone, Copy, Default)]
pub struct FloatBuffer(ryu::Buffer);

impl FloatBuffer {
    /// Spells an `f64`; NaN and the infinities have no spelling.
    #[inline]
    pub fn spell_f64(&mut self, value: f64) -> Option<&str> {
        value.is_finite().then(|| self.0.format_finite(value))
    }

    /// Spells an `f32`; NaN and the infinities have no spelling.
    #[inline]
    pub fn spell_f32(&mut self, value: f32) -> Option<&str> {
        value.is_finite().then(|| self.0.format_finite(value))
    }
}
