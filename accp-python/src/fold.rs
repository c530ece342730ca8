//! Folding, on JSON text. `accp.folding` turns an SDK's arguments into that text and back.

use std::borrow::Cow;

use accp_host::fold::{self, Options, Report};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::Raise;

#[pyclass(frozen, module = "accp._native")]
pub(crate) struct FoldOptions(Options);

/// The body unless it is unchanged, the headers, the recall tool's name and the report.
type Folded<'py> = (
    Option<String>,
    Vec<(&'static str, &'static str)>,
    Option<String>,
    Bound<'py, PyDict>,
);

#[pymethods]
impl FoldOptions {
    #[new]
    #[pyo3(signature = (
        *, format = None, keep_turns = None, read_price = None, write_price = None, budget = None,
        user_results = false, exact_tools = None, keep_tools = None, recall_name = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "each is a keyword in Python")]
    fn new(
        format: Option<&str>,
        keep_turns: Option<usize>,
        read_price: Option<f64>,
        write_price: Option<f64>,
        budget: Option<usize>,
        user_results: bool,
        exact_tools: Option<Vec<String>>,
        keep_tools: Option<Vec<String>>,
        recall_name: Option<String>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        options.format = format.map(str::parse).transpose().raise()?;
        options.keep_turns = keep_turns.unwrap_or(options.keep_turns);
        options.read_price = read_price;
        options.write_price = write_price;
        options.budget = budget;
        options.user_results = user_results;
        options.exact_tools = exact_tools.unwrap_or_default();
        options.keep_tools = keep_tools.unwrap_or_default();
        options.recall_name = recall_name.unwrap_or(options.recall_name);
        Ok(Self(options))
    }

    fn fold<'py>(&self, py: Python<'py>, request: &str) -> PyResult<Folded<'py>> {
        let folded = py.detach(|| fold::fold(request, &self.0)).raise()?;
        let body = match folded.request {
            Cow::Borrowed(_) => None,
            Cow::Owned(body) => Some(body),
        };
        let headers = folded.headers.iter();
        let headers = headers.map(|header| (header.name, header.value)).collect();
        Ok((
            body,
            headers,
            folded.recall_name,
            report(py, &folded.report)?,
        ))
    }

    /// The content of the call's result, as JSON.
    fn recall(&self, py: Python<'_>, request: &str, arguments: &str) -> PyResult<String> {
        let answer = py.detach(|| fold::recall(request, arguments, &self.0));
        Ok(answer.raise()?.content)
    }
}

fn report<'py>(py: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyDict>> {
    let members = PyDict::new(py);
    members.set_item("tokens_before", report.tokens_before)?;
    members.set_item("tokens_after", report.tokens_after)?;
    members.set_item("turns", report.turns)?;
    members.set_item("folded_turns", report.folded_turns)?;
    members.set_item("checkpoints", report.checkpoints)?;
    members.set_item("turns_without_reasoning", report.turns_without_reasoning)?;
    members.set_item("is_over_budget", report.is_over_budget)?;
    Ok(members)
}

/// The recall tool's definition, as JSON.
#[pyfunction]
pub(crate) fn recall_tool(format: &str, name: &str) -> PyResult<String> {
    let mut options = Options::default();
    options.recall_name = name.into();
    options.check().raise()?;
    Ok(fold::recall_tool(format.parse().raise()?, name))
}
