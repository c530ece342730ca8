//! The protocol's tables, and [`Registry`], which also reads and writes frames without a session.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use accp_core::{ErrorCode, Field, Intent, Schema};
use accp_host::Buffers;
use accp_host::schemas::{SchemaDefinition, SchemaError, Schemas, builtin_definitions};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::Raise;
use crate::lock::locked;
use crate::lone::{form, write};
use crate::message::{Outgoing, message_of};
use crate::text::Input;
use crate::value::{Objects, Reused, detach_if_long};

/// Each short key, and its full one.
#[pyfunction]
pub(crate) fn abbreviations() -> Vec<(&'static str, &'static str)> {
    accp_core::abbreviations().collect()
}

#[pyfunction]
pub(crate) fn intents() -> Vec<&'static str> {
    Intent::ALL.iter().map(|intent| intent.as_str()).collect()
}

/// Each code's name, its spelling, and whether to try again after it.
#[pyfunction]
pub(crate) fn error_codes() -> Vec<(Option<&'static str>, String, bool)> {
    let row = |code: &ErrorCode| (code.name(), code.to_string(), code.is_retryable());
    ErrorCode::ALL.iter().map(row).collect()
}

/// A field's name, its short form, and its default as ACCP text.
type FieldRow = (String, Option<String>, Option<String>);
/// A schema's name, code, version, profile and fields.
type SchemaRow = (String, String, u32, String, Vec<FieldRow>);

/// A call works on the schemas as they were when it began.
#[pyclass(frozen, module = "accp._native")]
pub(crate) struct Registry(Mutex<Arc<Schemas>>);

impl Registry {
    pub(crate) fn schemas(&self) -> Arc<Schemas> {
        Arc::clone(&locked(&self.0))
    }

    fn change(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut Schemas) -> Result<(), SchemaError> + Send,
    ) -> PyResult<()> {
        let changed = py.detach(|| {
            let mut schemas = locked(&self.0);
            change(Arc::make_mut(&mut schemas))
        });
        changed.raise()
    }
}

#[pymethods]
impl Registry {
    #[new]
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn load(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.change(py, |schemas| schemas.load(path))
    }

    fn register(&self, py: Python<'_>, code: &str, fields: Vec<FieldRow>) -> PyResult<()> {
        let fields: Vec<Field<'_>> = (fields.iter())
            .map(|(name, abbrev, default)| {
                let mut field = Field::new(name);
                field.abbrev = abbrev.as_deref();
                field.default = default.as_deref();
                field
            })
            .collect();
        self.change(py, |schemas| schemas.register(&Schema::new(code, &fields)))
    }

    /// The built-in schemas, then those that were added.
    fn definitions(&self) -> Vec<SchemaRow> {
        let builtin = builtin_definitions();
        let schemas = self.schemas();
        builtin
            .iter()
            .chain(schemas.definitions())
            .map(row)
            .collect()
    }

    fn hash(&self) -> String {
        self.schemas().registry().hash().to_string()
    }

    fn encode<'py>(
        &self,
        message: &Bound<'py, PyAny>,
        compact: bool,
    ) -> PyResult<Bound<'py, PyString>> {
        let outgoing = Outgoing::of(message)?;
        let envelope = outgoing.own_envelope().raise()?;
        let schemas = self.schemas();
        let len = outgoing.likely_len();
        Reused::lend(|reused| {
            reused.text_len = len;
            let written = reused.workspace.run(
                |Buffers {
                     nodes,
                     scratch,
                     out,
                     ..
                 }| {
                    write(message.py(), len, form(compact), out, || {
                        outgoing.draft_with(envelope, &schemas.codec(), nodes, scratch)
                    })
                },
            );
            written.raise()?
        })
    }

    fn decode<'py>(&self, raw: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = raw.py();
        let input = Input::new(raw)?;
        let text = input.bytes()?;
        let schemas = self.schemas();
        Reused::lend(|reused| {
            reused.text_len = text.len();
            let mut objects = Objects::new(py, &mut reused.keys);
            let read = reused.workspace.run(|Buffers { nodes, scratch, .. }| {
                let frame = detach_if_long(py, text.len(), || {
                    schemas.codec().decode(text, nodes, scratch)
                })?;
                Ok(message_of(&mut objects, &frame, None))
            });
            read.map_err(|error| input.explain(error))?
        })
    }
}

fn row(definition: &SchemaDefinition) -> SchemaRow {
    let fields = definition.with_schema(|schema| {
        let row = |field: &Field<'_>| {
            let abbrev = field.abbrev.map(String::from);
            (field.name.into(), abbrev, field.default.map(String::from))
        };
        schema.fields.iter().map(row).collect()
    });
    (
        definition.name.clone(),
        definition.code.clone(),
        definition.version,
        definition.profile.clone(),
        fields,
    )
}
