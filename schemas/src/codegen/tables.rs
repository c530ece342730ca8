//! Emits the protocol's tables, which `accp-core` includes.

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::builtin::{Abbreviation, ErrorDefinition, IntentDefinition, Tables};
use crate::definition::SchemaDefinition;
use crate::word_index;

/// The name and contents of each file that `accp-core` includes.
pub fn builtin_tables(tables: &Tables) -> Vec<(&'static str, TokenStream)> {
    vec![
        ("abbreviations.rs", abbreviations(&tables.abbreviations)),
        ("intents.rs", intents(&tables.intents)),
        ("error_codes.rs", error_codes(&tables.errors)),
        ("schemas.rs", schemas(&tables.schemas)),
    ]
}

fn abbreviations(pairs: &[Abbreviation]) -> TokenStream {
    let mut names = String::new();
    let mut spans = Vec::new();
    for Abbreviation { short, full } in pairs {
        let start = names.len() as u16;
        let short_len = short.len() as u8;
        let full_len = full.len() as u8;
        spans.push(quote!(Pair { start: #start, short_len: #short_len, full_len: #full_len }));
        names.extend([short.as_str(), full.as_str()]);
    }
    let count = pairs.len();
    let by_short = perfect_table(pairs.iter().map(|pair| pair.short.as_str()));
    let by_full = perfect_table(pairs.iter().map(|pair| pair.full.as_str()));
    quote! {
        /// Every short form, each followed by its full key.
        pub(crate) const NAMES: &str = #names;
        static PAIRS: [Pair; #count] = [#(#spans),*];
        static BY_SHORT: WordIndex = #by_short;
        static BY_FULL: WordIndex = #by_full;
    }
}

/// Searches for a multiplier that gives each word a slot of its own.
fn perfect_table<'a>(words: impl Iterator<Item = &'a str> + Clone) -> TokenStream {
    let place = |multiplier: u32| -> Option<TokenStream> {
        let mut slots = [u8::MAX; word_index::SLOTS];
        for (index, word) in words.clone().enumerate() {
            let slot = &mut slots[word_index::slot(word.as_bytes(), multiplier)];
            if *slot != u8::MAX {
                return None;
            }
            *slot = index as u8;
        }
        Some(quote!(WordIndex { multiplier: #multiplier, slots: [#(#slots),*] }))
    };
    let message = format!(
        "no perfect hash for {:?}",
        words.clone().collect::<Vec<&str>>()
    );
    // Multiples of 2^32 over the golden ratio are spread evenly over all 32 bits.
    (1..1_000_000)
        .find_map(|attempt: u32| place(attempt.wrapping_mul(0x9E37_79B1)))
        .unwrap_or_else(|| quote!(compile_error!(#message)))
}

fn intents(intents: &[IntentDefinition]) -> TokenStream {
    let names: Vec<&str> = intents.iter().map(|intent| intent.name.as_str()).collect();
    let variants: Vec<Ident> = names
        .iter()
        .map(|name| format_ident!("{}{}", name[..1].to_uppercase(), name[1..]))
        .collect();
    let docs = intents
        .iter()
        .map(|intent| format!("`{}`: {}", intent.name, intent.meaning));
    quote! {
        /// What a frame is for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(u8)]
        pub enum Intent { #(#[doc = #docs] #variants),* }

        impl Intent {
            /// Every intent, in the order of their numbers.
            pub const ALL: &'static [Self] = &[#(Self::#variants),*];

            /// The word on the wire.
            #[cfg_attr(not(for_speed), inline(never))]
            pub const fn as_str(self) -> &'static str {
                match self { #(Self::#variants => #names),* }
            }
        }
    }
}

fn error_codes(errors: &[ErrorDefinition]) -> TokenStream {
    let numbers: Vec<u16> = errors.iter().filter_map(ErrorDefinition::number).collect();
    let names: Vec<&str> = errors.iter().map(|error| error.name.as_str()).collect();
    let constants: Vec<Ident> = names.iter().map(|name| format_ident!("{name}")).collect();
    let docs = errors.iter().map(|error| format!("`{}`", error.code));
    let retryable = errors
        .iter()
        .filter(|error| error.retry)
        .filter_map(ErrorDefinition::number);
    quote! {
        impl ErrorCode {
            #(#[doc = #docs] pub const #constants: Self = Self(#numbers);)*

            /// Every code that this version knows.
            pub const ALL: &'static [Self] = &[#(Self::#constants),*];

            /// The code's name, if this version knows it.
            pub const fn name(self) -> Option<&'static str> {
                match self.0 { #(#numbers => Some(#names),)* _ => None }
            }

            /// Whether sending the same message again may succeed.
            pub const fn is_retryable(self) -> bool {
                matches!(self.0, #(#retryable)|*)
            }
        }
    }
}

fn schemas(definitions: &[SchemaDefinition]) -> TokenStream {
    let text: String = definitions.iter().map(SchemaDefinition::packed).collect();
    let codes = definitions
        .iter()
        .map(|definition| Literal::byte_string(definition.code.as_bytes()));
    quote! {
        const BUILTIN_SCHEMAS: &str = #text;
        /// For a reader that needs no more of them, and should not link them.
        pub(crate) const BUILTIN_CODES: &[[u8; 2]] = &[#(*#codes),*];
    }
}
