//! [`dumps`] and [`loads`]. The package exports them as they are, so their comments are docstrings.

use accp_core::{Codec, Draft, Error, ErrorKind, Form, KeyOrder};
use accp_host::Buffers;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::Raise;
use crate::text::Input;
use crate::value::{Hooks, Objects, Reused, detach_if_long};

/// Write `obj` as ACCP text.
///
/// `compact` gives the form for prompts, with tables and raw line breaks. `sort_keys=False` keeps
/// the order of keys. `default` is called with each object that ACCP has no type for, and returns
/// what to write in its place.
#[pyfunction]
#[pyo3(signature = (obj, *, compact = false, sort_keys = true, default = None))]
pub(crate) fn dumps<'py>(
    obj: &Bound<'py, PyAny>,
    compact: bool,
    sort_keys: bool,
    default: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyString>> {
    let order = match sort_keys {
        true => KeyOrder::Sorted,
        false => KeyOrder::Source,
    };
    let codec = Codec::new().with_key_order(order);
    Reused::lend(|reused| {
        reused.snapshot.take(obj, default)?;
        let snapshot = &reused.snapshot;
        let len = snapshot.likely_len();
        reused.text_len = len;
        let written = reused.workspace.run(
            |Buffers {
                 nodes,
                 scratch,
                 out,
                 ..
             }| {
                write(obj.py(), len, form(compact), out, || {
                    snapshot.builder(nodes, scratch)?.finish_value(&codec)
                })
            },
        );
        written.raise()?
    })
}

/// Read ACCP text in either form, from `str` or from UTF-8 bytes.
///
/// A number with a point or an exponent is a `float`, or a `Decimal` where a `float` would lose
/// digits. The hooks mean what they do in `json.loads`.
#[pyfunction]
#[pyo3(signature = (
    s, *, object_hook = None, object_pairs_hook = None, parse_float = None, parse_int = None
))]
pub(crate) fn loads<'py>(
    s: &Bound<'py, PyAny>,
    object_hook: Option<&Bound<'py, PyAny>>,
    object_pairs_hook: Option<&Bound<'py, PyAny>>,
    parse_float: Option<&Bound<'py, PyAny>>,
    parse_int: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = s.py();
    let input = Input::new(s)?;
    let text = input.bytes()?;
    let hooks = Hooks {
        object_hook,
        object_pairs_hook,
        parse_float,
        parse_int,
    };
    Reused::lend(|reused| {
        reused.text_len = text.len();
        let keys = &mut reused.keys;
        let mut objects = Objects { py, keys, hooks };
        let read = reused.workspace.run(|Buffers { nodes, scratch, .. }| {
            let document = detach_if_long(py, text.len(), || {
                Codec::new().decode_value(text, nodes, scratch)
            })?;
            Ok(objects.of(document.root()))
        });
        read.map_err(|error| input.explain(error))?
    })
}

pub(crate) fn form(compact: bool) -> Form {
    match compact {
        true => Form::Compact,
        false => Form::Canonical,
    }
}

/// One attempt to write what `draft` gives, which is about `likely_len` bytes long.
#[inline]
pub(crate) fn write<'a, 'py>(
    py: Python<'py>,
    likely_len: usize,
    form: Form,
    out: &mut [u8],
    draft: impl FnOnce() -> Result<Draft<'a>, Error> + Send,
) -> Result<PyResult<Bound<'py, PyString>>, Error> {
    if out.len() < likely_len {
        return Err(Error::new(ErrorKind::OutputTooSmall).needing(likely_len));
    }
    let len = detach_if_long(py, likely_len, || draft()?.write(form, out))?;
    Ok(PyString::from_bytes(py, &out[..len]))
}
