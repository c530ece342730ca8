//! The Python classes and functions that the Rust code uses, each imported at its first use.
//!
//! None of their modules imports `_native`.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

macro_rules! imports {
    ($($function:ident = $module:literal $name:literal;)*) => {$(
        pub(crate) fn $function(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
            static IMPORTED: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
            IMPORTED.import(py, $module, $name)
        }
    )*};
}

imports! {
    agent_message = "accp._model" "AgentMessage";
    envelope = "accp._model" "Envelope";
    reference = "accp._model" "Reference";
    digits_of = "accp._numbers" "digits_of";
    integer_of = "accp._numbers" "integer_of";
    decimal_of = "accp._numbers" "decimal_of";
    decimal = "decimal" "Decimal";
    dataclass_fields = "dataclasses" "fields";
    enumeration = "enum" "Enum";
}
