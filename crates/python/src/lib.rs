//! `joinwise._native`: hands Python's arguments to the library, and its reports back as JSON.
//! The package around it makes objects of that.

#![cfg(feature = "extension")]

mod calls;
mod input;
mod interrupt;
mod options;
mod report;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::calls::{command_line, convert, run};
    #[pymodule_export]
    use crate::input::Input;
    #[pymodule_export]
    use crate::report::Report;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
