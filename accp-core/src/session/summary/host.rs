//! Asks the host's summariser, and makes one bounded line of its answer: [`Engine::hosts_summary`].

use super::Subject;
use crate::Error;
use crate::session::arena::Arena;
use crate::session::budget::SUMMARY_BYTES_PER_TOKEN;
use crate::session::engine::Engine;
use crate::session::hooks::{Summariser, SummaryRequest};
use crate::session::storage::records::{Line, Table};
use crate::text::{clip, valid_start};

impl Engine<'_, '_> {
    /// `reference` and then the host's summary, if it gives one.
    pub(super) fn hosts_summary<'r>(
        &mut self,
        block: &Subject<'_>,
        reference: &str,
        arena: &mut Arena<'r>,
    ) -> Result<Option<&'r str>, Error> {
        if self.summariser().is_none() {
            return Ok(None);
        }
        let limit = self.summary_limit();
        let answer = arena.take((limit as usize).saturating_mul(SUMMARY_BYTES_PER_TOKEN))?;
        // With as much room as the answer can take, the host is never asked twice for want of it.
        let mut line = Arena {
            nodes: &mut [],
            bytes: arena.take(reference.len() + answer.len())?,
        };
        let request = SummaryRequest {
            text: self.leaving_text(block, arena.reborrow())?,
            tier: block.head.tier as u8,
            max_tokens: limit.saturating_sub(self.count_tokens(reference)) as usize,
        };
        let len = self
            .summariser()
            .and_then(|host| host.summarise(&request, answer));
        let answer = valid_start(&answer[..len.unwrap_or(0).min(answer.len())]);
        let words = answer.split(|letter: char| letter.is_whitespace() || letter.is_control());
        let text = line.compose(|out| {
            out.push(reference.trim_end());
            words
                .filter(|word| !word.is_empty())
                .for_each(|word| out.show(format_args!(" {word}")));
            Ok(())
        })?;
        Ok((text.len() > reference.len()).then(|| self.cut_to_limit(text, reference.len())))
    }

    fn summariser(&mut self) -> Option<&mut dyn Summariser> {
        self.hooks.as_mut()?.summariser()
    }

    /// What leaves the context, as it stood there.
    fn leaving_text<'r>(
        &mut self,
        block: &Subject<'_>,
        mut arena: Arena<'r>,
    ) -> Result<&'r str, Error> {
        if !block.children.is_empty() {
            return self.summaries_text(block.children, &mut arena);
        }
        arena.compose(|out| {
            for number in block.head.first_line..=block.head.last_line {
                let line = self.line(number)?;
                // A summary would keep a value past its time to live.
                if line.kind != Line::PIN && line.expires == 0 {
                    out.push_made(|mut arena| {
                        let (_, body) = self.load::<Line>(Table::Line.key(number), &mut arena)?;
                        self.line_text(&line, body, &mut arena)
                    })?;
                    out.push("\n");
                }
            }
            Ok(())
        })
    }

    /// Cuts `text` at a space where it can, but never to `least` bytes or fewer.
    fn cut_to_limit<'t>(&mut self, mut text: &'t str, least: usize) -> &'t str {
        let limit = self.summary_limit();
        loop {
            let tokens = self.count_tokens(text);
            let fitting = (text.len() as u64 * limit / tokens.max(1)) as usize;
            let clipped = clip(text, fitting);
            let shorter = match clipped.rsplit_once(' ') {
                Some((start, _)) if start.len() > fitting / 2 => start,
                _ => clipped,
            };
            if tokens <= limit || shorter.len() <= least {
                return text;
            }
            text = shorter;
        }
    }
}
