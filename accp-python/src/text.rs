//! Python's text as UTF-8: [`utf8`] for a `str`, and [`Input`] for what is to be decoded.

use accp_core::{Error, ErrorKind};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString};

use crate::error::{Exception, wrong_type};

#[inline]
pub(crate) fn utf8<'a>(text: &'a Bound<'_, PyString>) -> Result<&'a str, Exception> {
    text.to_str().map_err(|_| {
        let words = "the text holds a surrogate, which no UTF-8 text can";
        Exception::new(ErrorKind::LoneSurrogate, words)
    })
}

/// ACCP text in an object that cannot change, so that it can be read without the GIL.
pub(crate) enum Input<'py> {
    Str(Bound<'py, PyString>),
    Bytes(Bound<'py, PyBytes>),
}

impl<'py> Input<'py> {
    #[inline]
    pub(crate) fn new(object: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            Ok(Self::Str(text.clone()))
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            Ok(Self::Bytes(bytes.clone()))
        } else if object.is_instance_of::<PyByteArray>() || object.is_instance_of::<PyMemoryView>()
        {
            let copy = object.py().get_type::<PyBytes>().call1((object,))?;
            Ok(Self::Bytes(copy.cast_into()?))
        } else {
            Err(wrong_type("expected str or bytes", object).into())
        }
    }

    #[inline]
    pub(crate) fn bytes(&self) -> PyResult<&[u8]> {
        match self {
            Self::Str(text) => Ok(utf8(text)?.as_bytes()),
            Self::Bytes(bytes) => Ok(bytes.as_bytes()),
        }
    }

    /// The exception for an error that was found in this input.
    #[cold]
    pub(crate) fn explain(&self, error: Error) -> PyErr {
        let is_str = matches!(self, Self::Str(_));
        Exception::in_text(error, self.bytes().unwrap_or(&[]), is_str).into()
    }
}
