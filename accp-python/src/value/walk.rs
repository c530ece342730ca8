//! Copies a Python value into a [`Snapshot`], visiting each object once: [`Snapshot::take`].
//!
//! The built-in types come first and run no Python code. Any other object may run some, which may
//! change the containers around it, so nothing here relies on their staying as they are.

use std::collections::HashSet;

use accp_core::session::Reference;
use accp_core::{Error, ErrorKind, Limits};
use accp_schemas::spelling::FloatBuffer;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::nesting::OpenCall;
use super::snapshot::{Snapshot, Token};
use crate::classes;
use crate::error::{Exception, type_name, wrong_type};
use crate::text::utf8;

const MAX_DEPTH: usize = Limits::DEFAULT.depth();

impl Snapshot {
    /// Becomes a copy of `object`. `default` is asked for what ACCP has no type for.
    pub(crate) fn take<'py>(
        &mut self,
        object: &Bound<'py, PyAny>,
        default: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        self.clear();
        let mut walk = Walk {
            snapshot: self,
            default,
            depth: 0,
            replacements: 0,
        };
        walk.value(object).map_err(|stop| match *stop {
            Stop::Refused(exception) => exception.into(),
            Stop::TooDeep(_) => Exception::from(Error::new(ErrorKind::TooDeep)).into(),
            Stop::Raised(error) => error,
        })
    }

    pub(crate) fn of(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut snapshot = Self::default();
        let _open = OpenCall::begin()?;
        snapshot.take(object, None)?;
        Ok(snapshot)
    }
}

/// Why a walk has ended early.
enum Stop {
    Refused(Exception),
    /// The addresses of the objects that have been left since. One that comes twice shows a cycle,
    /// so cycles cost nothing until there is one.
    TooDeep(Vec<usize>),
    /// An exception of the caller's own code, which reaches them as it is.
    Raised(PyErr),
}

type Walked = Result<(), Box<Stop>>;

impl From<Exception> for Box<Stop> {
    fn from(exception: Exception) -> Self {
        Self::new(Stop::Refused(exception))
    }
}

impl From<Error> for Box<Stop> {
    fn from(error: Error) -> Self {
        Exception::from(error).into()
    }
}

impl From<PyErr> for Box<Stop> {
    fn from(error: PyErr) -> Self {
        Self::new(Stop::Raised(error))
    }
}

impl Stop {
    #[cold]
    fn within(self, step: impl ToString) -> Box<Self> {
        match self {
            Self::Refused(exception) => exception.within(&step.to_string()).into(),
            other => Box::new(other),
        }
    }

    #[cold]
    fn leaving(mut self, object: &Bound<'_, PyAny>) -> Box<Self> {
        if let Self::TooDeep(left) = &mut self {
            if left.contains(&object.as_ptr().addr()) {
                let words = format!("a {} contains itself", type_name(object));
                return Exception::new(ErrorKind::InvalidValue, words).into();
            }
            left.push(object.as_ptr().addr());
        }
        Box::new(self)
    }
}

struct Walk<'a, 'py> {
    snapshot: &'a mut Snapshot,
    default: Option<&'a Bound<'py, PyAny>>,
    depth: usize,
    /// How many of the objects around this one have been replaced, as by `default`.
    replacements: usize,
}

impl<'py> Walk<'_, 'py> {
    #[inline(always)]
    fn value(&mut self, object: &Bound<'py, PyAny>) -> Walked {
        match object.cast_exact::<PyString>() {
            Ok(text) => self.text(Token::Text, utf8(text)?),
            Err(_) => self.other_than_str(object),
        }
    }

    fn other_than_str(&mut self, object: &Bound<'py, PyAny>) -> Walked {
        if object.is_exact_instance_of::<PyInt>() {
            self.integer(object)
        } else if let Ok(dict) = object.cast_exact::<PyDict>() {
            self.container(object, Token::BeginMap, |walk| walk.entries(dict))
        } else if let Ok(list) = object.cast_exact::<PyList>() {
            self.container(object, Token::BeginArray, |walk| {
                walk.items(list.iter().map(Ok))
            })
        } else if let Ok(float) = object.cast_exact::<PyFloat>() {
            self.float(float)
        } else if let Ok(bool) = object.cast_exact::<PyBool>() {
            self.token(Token::Bool(bool.is_true()))
        } else if object.is_none() {
            self.token(Token::Null)
        } else if let Ok(tuple) = object.cast_exact::<PyTuple>() {
            self.container(object, Token::BeginArray, |walk| {
                walk.items(tuple.iter().map(Ok))
            })
        } else {
            self.instance(object)
        }
    }

    /// An object of a class other than the built-in ones.
    #[inline(never)]
    fn instance(&mut self, object: &Bound<'py, PyAny>) -> Walked {
        let py = object.py();
        let class = object.get_type();
        if class.is_subclass(classes::enumeration(py)?)? {
            self.replacement(object, &object.getattr(intern!(py, "value"))?)
        } else if let Ok(text) = object.cast::<PyString>() {
            let text = utf8(text)?;
            if class.is_subclass(classes::reference(py)?)? {
                Reference::parse(text)?;
                return self.text(Token::Reference, text);
            }
            self.text(Token::Text, text)
        } else if object.is_instance_of::<PyInt>() {
            self.integer(object)
        } else if let Ok(float) = object.cast::<PyFloat>() {
            self.float(float)
        } else if class.is_subclass(classes::decimal(py)?)? {
            self.decimal(object)
        } else if object.is_instance_of::<PyDict>() {
            self.container(object, Token::BeginMap, |walk| walk.pairs(object))
        } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
            self.container(object, Token::BeginArray, |walk| {
                walk.items(object.try_iter()?)
            })
        } else if class.hasattr(intern!(py, "__dataclass_fields__"))? {
            self.container(object, Token::BeginMap, |walk| walk.fields(object))
        } else if let Some(default) = self.default {
            self.replacement(object, &default.call1((object,))?)
        } else {
            let words = format!("ACCP has no type for {}", type_name(object));
            Err(Exception::new(ErrorKind::WrongType, words).into())
        }
    }

    #[inline]
    fn token(&mut self, token: Token) -> Walked {
        self.snapshot.push(token);
        Ok(())
    }

    #[inline]
    fn text(&mut self, token: fn(u32) -> Token, text: &str) -> Walked {
        Ok(self.snapshot.push_text(token, text)?)
    }

    fn integer(&mut self, integer: &Bound<'py, PyAny>) -> Walked {
        let Ok(value) = integer.extract::<i64>() else {
            let digits = classes::digits_of(integer.py())?.call1((integer,))?;
            return self.text(Token::Number, digits.extract()?);
        };
        match i32::try_from(value) {
            Ok(small) => self.token(Token::SmallInteger(small)),
            Err(_) => self.text(Token::Number, &value.to_string()),
        }
    }

    fn float(&mut self, float: &Bound<'py, PyFloat>) -> Walked {
        match FloatBuffer::default().spell_f64(float.value()) {
            Some(spelling) => self.text(Token::Number, spelling),
            None => Err(Error::new(ErrorKind::NotFinite).into()),
        }
    }

    fn decimal(&mut self, decimal: &Bound<'py, PyAny>) -> Walked {
        // The class's own methods, since a subclass may print itself in any way.
        let class = classes::decimal(decimal.py())?;
        if !class.call_method1("is_finite", (decimal,))?.is_truthy()? {
            return Err(Error::new(ErrorKind::NotFinite).into());
        }
        let spelling = class.call_method1("__str__", (decimal,))?;
        self.text(Token::Number, spelling.extract()?)
    }

    fn replacement(&mut self, object: &Bound<'py, PyAny>, by: &Bound<'py, PyAny>) -> Walked {
        if self.replacements == 2 * MAX_DEPTH {
            return Err(Box::new(Stop::TooDeep(Vec::new())));
        }
        self.replacements += 1;
        self.value(by).map_err(|stop| stop.leaving(object))?;
        self.replacements -= 1;
        Ok(())
    }

    #[inline]
    fn container(
        &mut self,
        object: &Bound<'py, PyAny>,
        begin: Token,
        fill: impl FnOnce(&mut Self) -> Walked,
    ) -> Walked {
        if self.depth == MAX_DEPTH {
            return Err(Box::new(Stop::TooDeep(Vec::new())));
        }
        self.depth += 1;
        self.snapshot.push(begin);
        fill(self).map_err(|stop| stop.leaving(object))?;
        self.depth -= 1;
        self.token(Token::End)
    }

    #[inline]
    fn items(&mut self, items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>) -> Walked {
        for (index, item) in items.enumerate() {
            self.check_size()?;
            self.value(&item?).map_err(|stop| stop.within(index))?;
        }
        Ok(())
    }

    fn entries(&mut self, dict: &Bound<'py, PyDict>) -> Walked {
        let len = dict.len();
        let mut has_own_keys = false;
        for (key, value) in dict.iter().take(len) {
            let key = match key.cast_exact::<PyString>() {
                Ok(key) => key,
                Err(_) => {
                    has_own_keys = true;
                    as_key(&key)?
                }
            };
            self.entry(utf8(key)?, &value)?;
            // PyO3's iterator would panic at its next step.
            if dict.len() != len {
                let words = "a `dict` changed its size while it was being written";
                return Err(Exception::new(ErrorKind::InvalidValue, words).into());
            }
        }
        if has_own_keys {
            // A subclass of `str` may have an equality of its own, under which two texts are two keys.
            let mut seen = HashSet::new();
            for key in dict.keys() {
                note_key(&mut seen, utf8(as_key(&key)?)?)?;
            }
        }
        Ok(())
    }

    /// The entries of a subclass of `dict`, which may keep them in a way of its own.
    fn pairs(&mut self, mapping: &Bound<'py, PyAny>) -> Walked {
        let mut seen = HashSet::new();
        for pair in mapping.call_method0("items")?.try_iter()? {
            let (key, value): (Bound<'py, PyAny>, Bound<'py, PyAny>) = pair?.extract()?;
            let key = utf8(as_key(&key)?)?;
            note_key(&mut seen, key)?;
            self.entry(key, &value)?;
        }
        Ok(())
    }

    fn fields(&mut self, dataclass: &Bound<'py, PyAny>) -> Walked {
        let py = dataclass.py();
        for field in classes::dataclass_fields(py)?
            .call1((dataclass,))?
            .try_iter()?
        {
            let name = field?.getattr(intern!(py, "name"))?;
            let name = as_key(&name)?;
            self.entry(utf8(name)?, &dataclass.getattr(name)?)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn entry(&mut self, key: &str, value: &Bound<'py, PyAny>) -> Walked {
        self.check_size()?;
        self.text(Token::Key, key)?;
        self.value(value).map_err(|stop| stop.within(key))
    }

    #[inline]
    fn check_size(&self) -> Walked {
        match self.snapshot.is_too_large() {
            true => Err(Error::new(ErrorKind::TooLarge).into()),
            false => Ok(()),
        }
    }
}

fn as_key<'a, 'py>(key: &'a Bound<'py, PyAny>) -> Result<&'a Bound<'py, PyString>, Exception> {
    key.cast()
        .map_err(|_| wrong_type("a key must be a str", key))
}

fn note_key(seen: &mut HashSet<String>, key: &str) -> Result<(), Error> {
    match seen.insert(key.into()) {
        true => Ok(()),
        false => Err(Error::new(ErrorKind::RepeatedKey).about(key)),
    }
}
