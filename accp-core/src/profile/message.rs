//! What can be sent: a [`Message`] is a payload that knows its route. [`Plain`] and [`Typed`] make one
//! of any payload.

use crate::typed::AccpSchema;
use crate::{
    Builder, Codec, Draft, Dynamic, Envelope, Error, ErrorKind, Form, Header, Intent, Node,
    PartialEnvelope, Schema,
};

/// A payload with its intent, operation and schema. The sender adds its name and an envelope.
pub trait Message {
    /// Readies the frame, for a session to stamp or to be written in either form.
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error>;

    /// Writes the canonical frame without a session, and returns its length. Ids that the message itself holds fill
    /// the gaps in `envelope`, and are never dropped: a [`Failure`](super::Failure) with a cause needs an envelope.
    fn write(
        &self,
        codec: &Codec<'_>,
        agent_id: &str,
        envelope: Option<Envelope<'_>>,
        nodes: &mut [Node],
        scratch: &mut [u8],
        out: &mut [u8],
    ) -> Result<usize, Error> {
        let draft = self.draft(codec, agent_id, nodes, scratch);
        write_drafted(draft, envelope, out)
    }
}

/// All of [`Message::write`] that is the same for every type. Each `dyn Message` links that method.
#[cfg_attr(for_speed, inline)]
fn write_drafted<'a>(
    draft: Result<Draft<'a>, Error>,
    envelope: Option<Envelope<'a>>,
    out: &mut [u8],
) -> Result<usize, Error> {
    let mut draft = draft?;
    let own = draft.envelope().unwrap_or_default();
    match envelope {
        Some(given) => {
            // What is given comes first, then the message's own ids.
            let merged = PartialEnvelope::from(given).or(&own.or(&given));
            draft.set_envelope(Some(merged));
        }
        None if own.msg_id == Some("") => {
            return Err(Error::new(ErrorKind::MissingEnvelope)
                .with_detail("only an envelope can name the cause"));
        }
        None => {}
    }
    draft.write(Form::Canonical, out)
}

/// A message on any route, with a payload whose shape is known only at run time.
#[derive(Clone, Copy, Debug)]
pub struct Plain<'a> {
    route: Header<'a>,
    payload: Dynamic<'a>,
}

impl<'a> Plain<'a> {
    /// `payload` is a map: borrowed entries, JSON text, or a part of a decoded frame.
    pub const fn new(intent: Intent, operation: &'a str, payload: Dynamic<'a>) -> Self {
        Self {
            route: Header::new("", intent, operation),
            payload,
        }
    }

    /// Names the schema.
    #[must_use]
    pub const fn with_schema(mut self, code: &'a str) -> Self {
        self.route = self.route.with_schema(code);
        self
    }
}

impl Message for Plain<'_> {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut builder = Builder::new(nodes, scratch);
        builder.dynamic(&self.payload);
        let mut header = self.route;
        header.agent_id = agent_id;
        builder.finish_frame(codec, &header)
    }
}

/// A message on any route, with a derived type as its payload.
#[derive(Clone, Copy, Debug)]
pub struct Typed<'a, T> {
    route: Header<'a>,
    payload: &'a T,
}

impl<'a, T> Typed<'a, T> {
    /// The type gives the schema's code.
    pub const fn new(intent: Intent, operation: &'a str, payload: &'a T) -> Self {
        Self {
            route: Header::new("", intent, operation),
            payload,
        }
    }
}

impl<T: AccpSchema> Message for Typed<'_, T> {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut header = self.route;
        header.agent_id = agent_id;
        self.payload.draft(codec, &header, nodes, scratch)
    }
}

/// Implements [`Message`] for a derived type that has a `header` method.
macro_rules! impl_message {
    ($type:ident $(, $parameter:ident)*) => {
        impl<$($parameter: $crate::typed::Encode),*> $crate::profile::Message for $type<'_, $($parameter),*> {
            fn draft<'a>(
                &'a self,
                codec: &$crate::Codec<'a>,
                agent_id: &'a str,
                nodes: &'a mut [$crate::Node],
                scratch: &'a mut [u8],
            ) -> Result<$crate::Draft<'a>, $crate::Error> {
                $crate::typed::AccpSchema::draft(self, codec, &self.header(agent_id), nodes, scratch)
            }
        }
    };
}
pub(super) use impl_message;

/// The default of a built-in text field, all of which are bare.
pub(super) const fn default_of(schema: Option<Schema<'static>>, name: &str) -> &'static str {
    let Some(Schema { mut fields, .. }) = schema else {
        panic!("a profile has a schema")
    };
    while let [field, rest @ ..] = fields {
        // `==` on text cannot run at compile time.
        if field.name.eq_ignore_ascii_case(name)
            && let Some(default) = field.default
        {
            return default;
        }
        fields = rest;
    }
    panic!("the field has a default")
}
