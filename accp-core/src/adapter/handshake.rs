//! What is known of the peer's registry, and so which schemas can be read safely, in which version.

use accp_schemas::MAX_PAYLOAD_FIELDS;

use crate::profile::Message;
use crate::{
    Builder, Codec, Draft, Error, ErrorKind, Header, Intent, Map, Node, RegisteredSchema, Registry,
    RegistryHash, Value, View,
};

pub(super) const REGISTRY: &str = "registry";
pub(super) const SCHEMAS: &str = "schemas";

/// `sync:registry` or `sync:schemas`, for the codec's registry.
pub(super) struct Announcement(pub(super) &'static str);

impl Message for Announcement {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut builder = Builder::new(nodes, scratch);
        builder.begin_map();
        if self.0 == REGISTRY {
            builder
                .key("hash")
                .text(codec.registry.hash().as_str())
                .key("version")
                .unsigned(Registry::VERSION.into());
        } else {
            codec
                .registry
                .schemas()
                .for_each(|schema| _ = builder.key(schema.code()).text(schema.hash().as_str()));
        }
        builder.end();
        builder.finish_frame(codec, &Header::new(agent_id, Intent::Sync, self.0))
    }
}

type Digits = [u8; 6];

/// A hash is text even where it looks like a number.
fn digits(value: Value<'_, '_>) -> Option<Digits> {
    let text = match value.view() {
        View::Text(text) => text,
        View::Number(number) => number.as_str(),
        _ => return None,
    };
    Digits::try_from(text.as_bytes())
        .ok()
        .map(|digits| digits.map(|digit| digit.to_ascii_lowercase()))
}

fn is_hash(digits: Option<Digits>, hash: RegistryHash) -> bool {
    digits.is_some_and(|digits| digits == hash.as_str().as_bytes())
}

/// A bit for each of our schemas, by its place in the registry.
type SchemaSet = [u8; MAX_PAYLOAD_FIELDS / 8];

#[derive(Default)]
pub(super) struct Handshake {
    peer_hash: Option<Digits>,
    is_same: bool,
    /// The schemas that the peer defines as we do, once that is known.
    agreed: Option<SchemaSet>,
    pub(super) has_sent_registry: bool,
    pub(super) has_sent_schemas: bool,
    /// Keeps a peer that answers every `sync:registry` with another from causing an endless exchange.
    pub(super) has_just_answered: bool,
}

impl Handshake {
    /// Notes the peer's `sync:registry`. Returns whether it had sent one before, and so has started again.
    pub(super) fn hear_registry(
        &mut self,
        registry: &mut Registry<'_>,
        payload: Map<'_, '_>,
    ) -> Result<bool, Error> {
        let hash = payload.get("hash").and_then(digits);
        // One that cannot be read counts as differing.
        let before = self.peer_hash.replace(hash.unwrap_or_default());
        if before.is_some_and(|before| Some(before) != hash) {
            self.agreed = None;
            self.has_just_answered = false;
            self.has_sent_schemas &= !registry.has_picks();
            registry.forget_picks();
        }
        self.is_same = is_hash(hash, registry.hash());
        if is_hash(hash, Registry::BUILTIN.hash()) {
            self.agree(Registry::BUILTIN.schemas().map(|_| true));
        }
        let expected = "expected six hex digits";
        hash.map(|_| before.is_some()).ok_or(
            Error::new(ErrorKind::InvalidValue)
                .about("hash")
                .with_detail(expected),
        )
    }

    /// Notes the peer's `sync:schemas`, and picks the versions that it names.
    pub(super) fn hear_schemas(&mut self, registry: &mut Registry<'_>, payload: Map<'_, '_>) {
        let is_named = |schema: RegisteredSchema<'_>| {
            is_hash(payload.get(schema.code()).and_then(digits), schema.hash())
        };
        if registry.pick(is_named) {
            // The peer has heard of our newest versions, and refuses frames until it hears of these.
            self.has_sent_schemas = false;
            self.is_same = false;
        }
        self.agree(registry.schemas().map(is_named));
    }

    fn agree(&mut self, verdicts: impl Iterator<Item = bool>) {
        let agreed = self.agreed.insert([0; _]);
        for (place, is_agreed) in verdicts.enumerate().take(MAX_PAYLOAD_FIELDS) {
            agreed[place / 8] |= u8::from(is_agreed) << (place % 8);
        }
    }

    pub(super) fn is_same(&self) -> bool {
        self.is_same
    }

    /// Whether the peer has yet to say what would let its schemas be judged.
    pub(super) fn is_open(&self) -> bool {
        !self.is_same && self.agreed.is_none()
    }

    /// Whether a message sent now could reach the peer before it knows which of our schemas it shares.
    pub(super) fn owes_schemas(&self, registry: Registry<'_>) -> bool {
        self.has_sent_registry
            && !self.has_sent_schemas
            && !self.is_same
            && !registry.packed().is_empty()
    }

    /// Refuses a schema that the peer may mean differently.
    pub(super) fn check(
        &self,
        registry: Registry<'_>,
        code: &str,
        assumes_same: bool,
    ) -> Result<(), Error> {
        let is_in = |agreed: &SchemaSet| -> bool {
            let place = registry
                .schemas()
                .take_while(|schema| schema.code() != code)
                .count();
            agreed
                .get(place / 8)
                .is_some_and(|byte| byte >> (place % 8) & 1 != 0)
        };
        let detail = match (&self.agreed, self.peer_hash) {
            _ if self.is_same => return Ok(()),
            (Some(agreed), _) if is_in(agreed) => return Ok(()),
            (Some(_), _) => "",
            (None, None) if assumes_same || Registry::BUILTIN.schema(code).is_some() => {
                return Ok(());
            }
            (None, None) => "or may: it has sent no `sync:registry`",
            (None, Some(_)) => "or may: its hash differs, and it has sent no `sync:schemas`",
        };
        Err(Error::new(ErrorKind::RegistryMismatch)
            .about(code)
            .with_detail(detail))
    }
}
