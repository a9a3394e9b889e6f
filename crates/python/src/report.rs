//! A report, as the texts that the library makes of it.

use joinwise::Verdict;
use pyo3::prelude::*;

use crate::interrupt::interruptible;

#[pyclass(frozen, module = "joinwise._native")]
pub struct Report(pub joinwise::Report);

#[pymethods]
impl Report {
    /// The file, the model's name and the verdict, which a query's JSON does not have.
    fn heading(&self) -> (&str, Option<&str>, &'static str) {
        let verdict = match self.0.verdict() {
            Verdict::Sound => "sound",
            Verdict::Unsound => "unsound",
            Verdict::Invalid => "invalid",
            _ => "unknown",
        };
        (self.0.file(), self.0.model(), verdict)
    }

    fn json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }

    fn text(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_string())
    }

    fn svg(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.drawn(py, joinwise::Report::to_svg)
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        self.drawn(py, joinwise::Report::to_html)
    }

    /// For each repair, the file that it gives.
    fn repaired(&self) -> Vec<&[u8]> {
        self.0.repairs().iter().map(|it| &it.file[..]).collect()
    }

    #[staticmethod]
    fn framed(page: &str) -> String {
        joinwise::Document::framed(page)
    }
}

impl Report {
    fn drawn<T: Send + 'static>(
        &self,
        py: Python<'_>,
        draw: fn(&joinwise::Report) -> T,
    ) -> PyResult<T> {
        let report = self.0.clone();
        interruptible(py, move |_| draw(&report))
    }
}
