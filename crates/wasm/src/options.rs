//! The options of a call, as JavaScript gives them.

use std::time::Duration;

use joinwise::{Checker, Conversion};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub name: String,
    from: Option<String>,
    /// In seconds.
    timeout: Option<f64>,
    /// In bytes.
    memory: Option<usize>,
    notion: Option<String>,
    strict: bool,
    per_process: bool,
    executable: bool,
    no_reduce: bool,
    /// Which of the file's models to convert.
    model: Option<String>,
}

impl Options {
    pub fn checker(&self) -> Result<Checker, JsError> {
        let mut checker = Checker::new()
            .clock(|| Duration::from_secs_f64(milliseconds() / 1e3))
            .executable(self.executable)
            .strict(self.strict)
            .per_process(self.per_process);
        if let Some(language) = &self.from {
            checker = checker.language(language)?;
        }
        if let Some(seconds) = self.timeout {
            checker = checker.timeout(Duration::try_from_secs_f64(seconds)?);
        }
        if let Some(bytes) = self.memory {
            checker = checker.memory(bytes);
        }
        if let Some(notion) = &self.notion {
            checker = checker.notion(notion.parse()?);
        }
        Ok(match self.no_reduce {
            true => checker.no_reduce(),
            false => checker,
        })
    }

    pub fn conversion(&self, conversion: Conversion) -> Conversion {
        match &self.model {
            Some(name) => conversion.model(name),
            None => conversion,
        }
    }
}
