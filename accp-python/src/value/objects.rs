//! Makes Python objects of a decoded value: [`Objects::of`]. It recurses as deep as the depth limit.

use accp_core::{Array, Map, Number, Value, View};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString};

use super::keys::Keys;
use super::numbers;
use crate::classes;

/// The hooks of `loads`, which mean what they do in `json`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hooks<'a, 'py> {
    pub(crate) object_hook: Option<&'a Bound<'py, PyAny>>,
    pub(crate) object_pairs_hook: Option<&'a Bound<'py, PyAny>>,
    pub(crate) parse_float: Option<&'a Bound<'py, PyAny>>,
    pub(crate) parse_int: Option<&'a Bound<'py, PyAny>>,
}

pub(crate) struct Objects<'a, 'py> {
    pub(crate) py: Python<'py>,
    pub(crate) keys: &'a mut Keys,
    pub(crate) hooks: Hooks<'a, 'py>,
}

impl<'a, 'py> Objects<'a, 'py> {
    pub(crate) fn new(py: Python<'py>, keys: &'a mut Keys) -> Self {
        let hooks = Hooks::default();
        Self { py, keys, hooks }
    }

    #[inline(always)]
    pub(crate) fn of(&mut self, value: Value<'_, '_>) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match value.view() {
            View::Text(text) => Ok(PyString::from_bytes(py, text.as_bytes())?.into_any()),
            View::Number(number) => self.number(number),
            View::Map(map) => self.map(map),
            View::Array(array) => self.array(array),
            View::Bool(value) => Ok(PyBool::new(py, value).to_owned().into_any()),
            View::Null => Ok(py.None().into_bound(py)),
            View::Reference(reference) => classes::reference(py)?.call1((reference,)),
        }
    }

    fn number(&self, number: Number<'_>) -> PyResult<Bound<'py, PyAny>> {
        match (self.hooks.parse_int, self.hooks.parse_float) {
            (Some(parse), _) if number.is_integer() => parse.call1((number.as_str(),)),
            (_, Some(parse)) if !number.is_integer() => parse.call1((number.as_str(),)),
            _ => numbers::exact(self.py, number),
        }
    }

    fn array(&mut self, array: Array<'_, '_>) -> PyResult<Bound<'py, PyAny>> {
        // Appending keeps the list whole at each step: a hook or the garbage collector may see it.
        let list = PyList::empty(self.py);
        for item in array {
            list.append(self.of(item)?)?;
        }
        Ok(list.into_any())
    }

    fn map(&mut self, map: Map<'_, '_>) -> PyResult<Bound<'py, PyAny>> {
        if let Some(hook) = self.hooks.object_pairs_hook {
            return hook.call1((self.pairs(map)?,));
        }
        let dict = PyDict::new(self.py);
        for (key, value) in map {
            dict.set_item(self.keys.get(self.py, key), self.of(value)?)?;
        }
        match self.hooks.object_hook {
            Some(hook) => hook.call1((dict,)),
            None => Ok(dict.into_any()),
        }
    }

    #[inline(never)]
    fn pairs(&mut self, map: Map<'_, '_>) -> PyResult<Bound<'py, PyList>> {
        let pairs = PyList::empty(self.py);
        for (key, value) in map {
            pairs.append((key, self.of(value)?))?;
        }
        Ok(pairs)
    }
}
