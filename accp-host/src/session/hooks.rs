//! The policies, the summariser and the token counter that a session owns.

use accp_core::session::{Hooks, Policy, Summariser, SummaryRequest};

use super::Session;

type Summarise = dyn FnMut(&SummaryRequest<'_>) -> Option<String> + Send;
type CountTokens = dyn FnMut(&str) -> usize + Send;

#[derive(Default)]
pub(super) struct OwnedHooks {
    policies: Vec<Box<dyn Policy + Send>>,
    summarise: Option<Box<Summarise>>,
    count_tokens: Option<Box<CountTokens>>,
    /// The texts and their summaries in this call. A call is repeated when a buffer must grow, and a model costs.
    summaries: Vec<(String, Option<String>)>,
}

impl OwnedHooks {
    pub(super) fn has_policies(&self) -> bool {
        !self.policies.is_empty()
    }

    pub(super) fn end_call(&mut self) {
        self.summaries.clear();
    }
}

impl Hooks for OwnedHooks {
    fn policy(&mut self, index: usize) -> Option<&mut dyn Policy> {
        self.policies
            .get_mut(index)
            .map(|policy| &mut **policy as &mut dyn Policy)
    }

    fn summariser(&mut self) -> Option<&mut dyn Summariser> {
        self.summarise.is_some().then_some(self)
    }

    fn count_tokens(&mut self, text: &str) -> Option<usize> {
        self.count_tokens.as_mut().map(|count| count(text))
    }
}

impl Summariser for OwnedHooks {
    fn summarise(&mut self, request: &SummaryRequest<'_>, out: &mut [u8]) -> Option<usize> {
        let known = self
            .summaries
            .iter()
            .position(|(text, _)| text == request.text);
        if known.is_none() {
            self.summaries
                .push((request.text.into(), self.summarise.as_mut()?(request)));
        }
        let summary = self.summaries[known.unwrap_or(self.summaries.len() - 1)]
            .1
            .as_deref()?;
        let len = summary.floor_char_boundary(out.len());
        out[..len].copy_from_slice(&summary.as_bytes()[..len]);
        Some(len)
    }
}

impl Session {
    /// Adds a policy, to run after those added before. It may be shown one message more than once.
    pub fn add_policy(&mut self, policy: impl Policy + Send + 'static) {
        self.hooked.hooks.policies.push(Box::new(policy));
    }

    /// Has `summarise` write the summaries. Where it gives `None`, the built-in summariser steps in.
    pub fn set_summariser(
        &mut self,
        summarise: impl FnMut(&SummaryRequest<'_>) -> Option<String> + Send + 'static,
    ) {
        self.hooked.hooks.summarise = Some(Box::new(summarise));
    }

    /// Has `count_tokens` count what would otherwise be estimated. `accp_host::count_o200k_tokens` is one.
    pub fn set_token_counter(&mut self, count_tokens: impl FnMut(&str) -> usize + Send + 'static) {
        self.hooked.hooks.count_tokens = Some(Box::new(count_tokens));
    }
}
