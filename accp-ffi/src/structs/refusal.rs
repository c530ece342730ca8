//! How the runtime refuses a value, in the least flash for each place that does.

use accp_core::typed::support::{DirectReader, DirectWriter};
use accp_core::typed::{Reader, Stop, Writer};
use accp_core::{Error, ErrorKind};

pub(super) const TOO_MANY: &str = "expected fewer items";
pub(super) const NO_SUCH_VARIANT: &str = "expected one of the enum's variants";

/// Why a value cannot be written.
pub(super) type Refusal = (ErrorKind, &'static str);

pub(super) const NULL_WITH_LENGTH: Refusal = (ErrorKind::InvalidValue, "its pointer is NULL");

/// Its arguments fit in registers, unlike those of the reader's own.
#[cold]
#[inline(never)]
pub(super) fn refuse(reader: &mut DirectReader<'_>, kind: ErrorKind, detail: &'static str) -> Stop {
    reader.refuse(kind, "", detail)
}

#[inline(always)]
pub(super) fn refuse_writing(writer: &mut DirectWriter<'_>, (kind, detail): Refusal) -> Stop {
    #[cold]
    #[inline(never)]
    fn fail(writer: &mut DirectWriter<'_>, kind: ErrorKind, detail: &'static str) -> Stop {
        writer.fail(Error::new(kind).with_detail(detail))
    }
    fail(writer, kind, detail)
}
