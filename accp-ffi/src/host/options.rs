//! How a session is opened: `accp_session_options::open` turns the C struct into a host's session.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use accp_core::Error;
use accp_host::session::{Audit, OpenOptions, Session, Settings, SidecarPath, Tokenizer};

use super::error::HostError;
use super::hooks::{Context, accp_sink, accp_summary_request, summariser};
use crate::codec::settings::{accp_codec, codec_of, or_default};
use crate::error::{accp_error, guard};
use crate::growable::growable;
use crate::memory::{accp_str, give};
use crate::status::{accp_status, invalid_argument};

/// Whose tokens a session estimates.
pub type accp_tokenizer = u32;
/// Fitted to the one published Claude vocabulary.
pub const ACCP_TOKENIZER_CLAUDE: accp_tokenizer = 0;
/// Fitted to `o200k_base`.
pub const ACCP_TOKENIZER_GPT: accp_tokenizer = 1;
/// As GPT, with a token for each digit.
pub const ACCP_TOKENIZER_GEMINI: accp_tokenizer = 2;
/// A token for every four bytes.
pub const ACCP_TOKENIZER_GENERIC: accp_tokenizer = 3;

/// How much of the audit log is kept: a number of entries, or one of these.
pub type accp_audit = i64;
/// All of it in a durable session, and the last 1,024 entries in memory.
pub const ACCP_AUDIT_DEFAULT: accp_audit = 0;
/// None of it.
pub const ACCP_AUDIT_OFF: accp_audit = -1;
/// All of it.
pub const ACCP_AUDIT_ALL: accp_audit = -2;

/// A session's settings, which are copied. A member that is zero takes its default. They are not stored, and may
/// differ each time that a store is opened.
#[repr(C)]
pub struct accp_session_options {
    /// `sizeof(accp_session_options)`
    pub struct_size: usize,
    /// The store's file, which makes the session durable. Without one it lives in memory.
    pub path: accp_str,
    /// Where a durable session publishes its blocks: by default, at `path` with `.acp.json` added.
    pub sidecar_path: accp_str,
    /// Publishes no sidecar.
    pub omits_sidecar: bool,
    /// Refuses a missing store, rather than creating it.
    pub must_exist: bool,
    /// Starts from larger thresholds, for a model whose cached prefix is cheap.
    pub favours_caching: bool,
    /// Lets chat messages with the role `system` or `developer` move to checkpoints like any other.
    pub unpins_system_prompts: bool,
    /// Whose tokens are estimated.
    pub tokenizer: accp_tokenizer,
    /// Schemas and limits.
    pub codec: *const accp_codec,
    /// Hot state above this many tokens moves to a checkpoint.
    pub checkpoint_tokens: u32,
    /// The most tokens that a summary takes.
    pub summary_tokens: u32,
    /// The summaries of one tier roll up into one of the next when they pass this many tokens.
    pub rollup_tokens: u32,
    /// A frame is a repeat if its id is among this many that were last accepted from its sender.
    pub repeat_window: u32,
    /// How much of the audit log is kept.
    pub audit: accp_audit,
    /// Given to the three callbacks below. It must outlive the session.
    pub context: *mut c_void,
    /// The time in Unix seconds, instead of the system's.
    pub now: Option<extern "C" fn(context: *mut c_void) -> u64>,
    /// Counts tokens, instead of estimating them.
    pub count_tokens: Option<extern "C" fn(context: *mut c_void, text: accp_str) -> usize>,
    /// Writes a summary to the sink. If it writes none, the built-in summariser does.
    pub summarise: Option<
        extern "C" fn(
            context: *mut c_void,
            request: *const accp_summary_request,
            summary: *mut accp_sink,
        ),
    >,
    /// The model's last so many turns stay whole, with the prompts before them and their results. Since ABI 1.1.
    pub keep_turns: u32,
    /// The user's own words outlast checkpoints within this many tokens. Since ABI 1.1.
    pub user_tokens: u32,
    /// The system prompts between the first and the newest may take this many tokens. Since ABI 1.1.
    pub pin_tokens: u32,
}

growable!(accp_session_options, grown at keep_turns);

fn tokenizer_of(tokenizer: accp_tokenizer) -> Result<Tokenizer, Error> {
    let found = Tokenizer::ALL.get(tokenizer as usize);
    found
        .copied()
        .ok_or_else(|| invalid_argument("the tokenizer is not an ACCP_TOKENIZER_ constant"))
}

impl accp_session_options {
    /// Everything is checked before a file is made.
    pub(super) fn open(&self) -> Result<Session, HostError> {
        let codec = codec_of(self.codec)?;
        let tokenizer = tokenizer_of(self.tokenizer)?;
        let audit = self.audit()?;
        let mut session = match self.path.optional()? {
            Some(path) => Session::open_with(path, &self.file_options()?)?,
            None => Session::new(),
        };
        session.set_codec(&codec);
        let settings = session.settings_mut();
        let base = if self.favours_caching {
            Settings::CACHED
        } else {
            Settings::DEFAULT
        };
        settings.checkpoint_tokens = or_default(self.checkpoint_tokens, base.checkpoint_tokens);
        settings.summary_tokens = or_default(self.summary_tokens, base.summary_tokens);
        settings.rollup_tokens = or_default(self.rollup_tokens, base.rollup_tokens);
        settings.repeat_window = or_default(self.repeat_window, base.repeat_window);
        settings.keep_turns = or_default(self.keep_turns, base.keep_turns);
        settings.user_tokens = or_default(self.user_tokens, base.user_tokens);
        settings.pin_tokens = or_default(self.pin_tokens, base.pin_tokens);
        settings.pin_system_prompts = !self.unpins_system_prompts;
        settings.tokenizer = tokenizer;
        settings.audit = audit.unwrap_or(settings.audit);

        let context = Context::new(self.context);
        if let Some(now) = self.now {
            session.set_clock(move || now(context.get()));
        }
        if let Some(count_tokens) = self.count_tokens {
            session.set_token_counter(move |text| count_tokens(context.get(), text.into()));
        }
        if let Some(summarise) = self.summarise {
            session.set_summariser(summariser(move |request, sink| {
                summarise(context.get(), request, sink)
            }));
        }
        Ok(session)
    }

    fn audit(&self) -> Result<Option<Audit>, Error> {
        match (self.audit, u32::try_from(self.audit)) {
            (ACCP_AUDIT_DEFAULT, _) => Ok(None),
            (ACCP_AUDIT_OFF, _) => Ok(Some(Audit::Off)),
            (ACCP_AUDIT_ALL, _) => Ok(Some(Audit::All)),
            (_, Ok(entries)) => Ok(Some(Audit::Last(entries))),
            _ => Err(invalid_argument(
                "`audit` is neither an ACCP_AUDIT_ constant nor a count that fits 32 bits",
            )),
        }
    }

    fn file_options(&self) -> Result<OpenOptions, Error> {
        let mut options = OpenOptions::default();
        options.creates = !self.must_exist;
        Ok(match self.sidecar_path.optional()? {
            _ if self.omits_sidecar => options.with_sidecar(SidecarPath::Off),
            Some(path) => options.with_sidecar(SidecarPath::At(path.into())),
            None => options,
        })
    }
}

/// About how many tokens `text` takes.
#[unsafe(no_mangle)]
pub extern "C" fn accp_tokenizer_estimate(
    tokenizer: accp_tokenizer,
    text: accp_str,
    tokens: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        give(tokens, tokenizer_of(tokenizer)?.estimate(text.text()?))
    })
}
