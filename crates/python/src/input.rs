//! Paths, bytes and nets, as the library takes them.

use std::path::PathBuf;

use joinwise::Net;
use pyo3::prelude::*;

use crate::interrupt::interruptible;

#[pyclass(frozen, module = "joinwise._native")]
pub struct Input(pub joinwise::Input);

#[pymethods]
impl Input {
    #[staticmethod]
    fn paths(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Self> {
        let search = |_: &_| paths.into_iter().map(joinwise::Input::path).collect();
        interruptible(py, search).map(Self)
    }

    #[staticmethod]
    fn content(name: &str, content: &[u8]) -> Self {
        Self(joinwise::Input::bytes(name, content))
    }

    #[staticmethod]
    fn net(
        name: &str,
        places: Vec<(String, u32)>,
        transitions: Vec<(String, Option<String>)>,
        arcs: Vec<(String, String, u32, String)>,
        end: Vec<(String, u32)>,
    ) -> Self {
        let mut net = Net::new(name);
        for (id, tokens) in places {
            net = net.place(&id, None, tokens);
        }
        for (id, label) in transitions {
            net = net.transition(&id, label.as_deref());
        }
        for (from, to, weight, kind) in arcs {
            net = match kind.as_str() {
                "inhibitor" => net.inhibitor_arc(&from, &to, weight),
                "reset" => net.reset_arc(&from, &to),
                _ => net.arc(&from, &to, weight),
            };
        }
        if !end.is_empty() {
            net = net.final_marking(end.iter().map(|(id, tokens)| (id.as_str(), *tokens)));
        }
        Self((&net).into())
    }
}
