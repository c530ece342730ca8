//! A session's last result, kept until its next call.

use accp_core::Node;
use accp_core::raw::Decoded;

use crate::codec::document::accp_document;
use crate::memory::{accp_str, first_or_null};

/// Owns what a call gives to C by pointer. Each method takes the place of the last result of its kind.
#[derive(Default)]
pub(crate) struct Results {
    nodes: Vec<Node>,
    texts: [String; 4],
    strings: Vec<String>,
    numbers: Vec<u64>,
}

impl Results {
    /// The call that is ending may have been given the earlier results, so they go only now.
    pub(crate) fn texts<const N: usize>(&mut self, texts: [String; N]) -> [accp_str; N] {
        self.strings.clear();
        self.strings.extend(texts);
        std::array::from_fn(|index| self.strings[index].as_str().into())
    }

    pub(crate) fn text(&mut self, text: String) -> accp_str {
        let [results] = self.texts([text]);
        results
    }

    pub(crate) fn numbers(&mut self, numbers: Vec<u64>) -> *const u64 {
        self.numbers = numbers;
        first_or_null(&self.numbers)
    }

    pub(crate) fn document(&mut self, decoded: Decoded<'_>) -> accp_document {
        accp_document::lending(decoded.copied_to(&mut self.nodes, &mut self.texts))
    }
}
