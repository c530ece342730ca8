//! Answers the recall tool from the unfolded request. Entered by [`recall`] or [`History`].
//!
//! It knows nothing of what was folded: any part of any turn can be fetched and searched.

mod record;

use std::ops::Range;

use accp_core::ErrorKind as CoreErrorKind;
use accp_core::recall::{MIN_PAGE_BYTES, Recall, Search, advice, page_text, page_value};
use accp_core::{Codec, Error as CoreError};

use crate::reference::{Reference, References};
use crate::request::Request;
use crate::request::block::{Attachment, Kind};
use crate::workspace::Workspace;
use crate::write::spelling::result_content;
use crate::{Error, Format, Options};

/// A page has about 4,000 tokens, unless the model asks for more.
const PAGE_BYTES: usize = 16 << 10;
const LARGEST_PAGE_BYTES: usize = 64 << 10;

/// What to give the model as the result of its call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// A line that says what the page holds, then the page; or what was wrong with the call.
    pub text: String,
    /// Whether the call was bad. The text then says what to do instead.
    pub is_error: bool,
    /// JSON for the result's `content`, or `output`: the text, with pictures where the format has them.
    pub content: String,
}

/// Answers one call of the recall tool. `request` is the client's own, not the folded one.
///
/// Bad `arguments` are the model's mistake, so they get an [`Answer`] that says so, not an error.
pub fn recall(request: &str, arguments: &str, options: &Options) -> Result<Answer, Error> {
    Ok(History::read(request, options)?.recall(arguments))
}

/// A request that has been read once, to answer several calls.
pub struct History<'a> {
    request: Request<'a>,
    references: References,
}

impl std::fmt::Debug for History<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("History")
            .field("format", &self.request.format)
            .finish_non_exhaustive()
    }
}

impl<'a> History<'a> {
    /// Reads the client's own request. Of `options`, only the format and the tool's name matter.
    pub fn read(request: &'a str, options: &Options) -> Result<Self, Error> {
        let request = Request::read(request, options)?;
        Ok(Self {
            references: References::new(&request),
            request,
        })
    }

    /// As [`recall`].
    pub fn recall(&self, arguments: &str) -> Answer {
        self.recall_before(arguments, usize::MAX)
    }

    /// The answer as it was when the history had only its first `messages` messages, or items.
    pub fn recall_before(&self, arguments: &str, messages: usize) -> Answer {
        let blocks = self
            .request
            .blocks
            .partition_point(|block| block.message < messages);
        let known = Known {
            history: self,
            blocks,
        };
        let answer = Workspace::default().retry(|nodes, scratch| {
            let document = Codec::new().decode_json(arguments.as_bytes(), nodes, scratch)?;
            known.answer(&Recall::from_arguments(document.root().as_map()?)?)
        });
        let is_error = answer.is_err();
        let (text, attachments) = answer.unwrap_or_else(|error| (advice(&error).to_string(), &[]));
        Answer {
            content: result_content(self.request.format, &text, attachments),
            text,
            is_error,
        }
    }
}

/// The part of a history that a call can reach.
struct Known<'h, 'a> {
    history: &'h History<'a>,
    blocks: usize,
}

enum Found {
    Block(usize),
    Turns(Range<usize>),
}

impl<'h, 'a> Known<'h, 'a> {
    fn answer(&self, call: &Recall<'_>) -> Result<(String, &'h [Attachment<'a>]), CoreError> {
        let asked = call.count.filter(|_| call.query.is_empty()).unwrap_or(0);
        let mut page = vec![0; asked.clamp(PAGE_BYTES, LARGEST_PAGE_BYTES) + MIN_PAGE_BYTES];
        let found = (!call.reference.is_empty())
            .then(|| self.find(call.reference))
            .transpose()?;
        let request = &self.history.request;
        let block = match found {
            _ if !call.query.is_empty() => return Ok((self.search(call, found, &mut page)?, &[])),
            Some(Found::Block(block)) => block,
            Some(Found::Turns(turns)) => {
                let text = record::of_blocks(self.history, self.blocks_of(turns));
                return Ok((page_text(call, &text, &mut page)?.text.into(), &[]));
            }
            None => return Err(CoreError::new(CoreErrorKind::ReferenceNotFound)),
        };
        if !matches!(call.path, "" | "/") {
            return Ok((self.part(call, block, &mut page)?, &[]));
        }
        let text = page_text(call, &record::of_block(self.history, block), &mut page)?
            .text
            .into();
        let holder = self.history.references.result_of(block).unwrap_or(block);
        let gives_attachments = call.start == 0 && request.format != Format::Chat;
        Ok((
            text,
            if gives_attachments {
                request.blocks[holder].attachments()
            } else {
                &[]
            },
        ))
    }

    fn find(&self, reference: &str) -> Result<Found, CoreError> {
        let references = &self.history.references;
        let found = Reference::read(reference).and_then(|reference| match reference {
            Reference::Block(number) => references.find_block(number).map(Found::Block),
            Reference::Turns(number, turns) => {
                references.find_turns(number, turns).map(Found::Turns)
            }
        });
        let is_known = |found: &Found| match found {
            Found::Block(block) => self.knows(*block),
            Found::Turns(turns) => self.blocks_of(turns.clone()).end <= self.blocks,
        };
        found
            .filter(is_known)
            .ok_or_else(|| CoreError::new(CoreErrorKind::ReferenceNotFound).about(reference))
    }

    fn knows(&self, block: usize) -> bool {
        let references = &self.history.references;
        references.is_recallable(block)
            && references.result_of(block).unwrap_or(block) < self.blocks
    }

    fn blocks_of(&self, turns: Range<usize>) -> Range<usize> {
        let all = &self.history.request.turns;
        all[turns.start].blocks.start..all[turns.end - 1].blocks.end
    }

    /// A part of a block's JSON. For a call, the path starts with `/arguments` or `/result`.
    fn part(&self, call: &Recall<'_>, block: usize, page: &mut [u8]) -> Result<String, CoreError> {
        let (text, path) = record::part(self.history, block, call.path);
        let mut call = *call;
        call.path = path;
        if path.is_empty() {
            return Ok(page_text(&call, &text, page)?.text.into());
        }
        let paged = Workspace::default().read(&text, |root| {
            let mut workspace = Workspace::default();
            workspace.retry(|nodes, scratch| {
                Ok(page_value(&call, root, nodes, scratch, page)?.text.into())
            })
        });
        paged.unwrap_or_else(|| Ok(page_text(&call, &text, page)?.text.into()))
    }

    fn search(
        &self,
        call: &Recall<'_>,
        within: Option<Found>,
        page: &mut [u8],
    ) -> Result<String, CoreError> {
        let History {
            request,
            references,
        } = self.history;
        let blocks: Vec<usize> = match within {
            None => (0..self.blocks).collect(),
            Some(Found::Turns(turns)) => self.blocks_of(turns).collect(),
            Some(Found::Block(block)) => std::iter::once(block)
                .chain(references.result_of(block))
                .collect(),
        };
        let mut everywhere = *call;
        everywhere.reference = "";
        everywhere.path = "";
        let mut search = Search::new(&everywhere, page)?;
        let mut workspace = Workspace::default();
        let mut seen = foldhash::HashSet::default();
        // The newest come first, since they are the likeliest to hold still.
        for block in blocks.into_iter().rev().filter(|&block| self.knows(block)) {
            let reference = references.of_block(block).to_string();
            if !seen.insert(reference.clone()) {
                continue;
            }
            let (text, path, json) = match &request.blocks[block].kind {
                Kind::Call(call) if request.is_recall(call) => continue,
                Kind::Call(call) => {
                    let json = format!(r#"{{"arguments":{}}}"#, call.arguments);
                    (call.arguments.clone(), "/arguments", Some(json))
                }
                _ => (record::of_block(self.history, block), "", None),
            };
            let as_value = workspace.read(json.as_deref().unwrap_or(&text), |root| {
                search.value(&reference, root)
            });
            match as_value {
                Some(searched) => searched?,
                None => search.text(&reference, path, &text),
            }
        }
        Ok(search.finish()?.text.into())
    }
}
