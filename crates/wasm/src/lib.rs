//! The library as WebAssembly. Options and results cross as JSON, whose types `web/joinwise` declares.

#![cfg(target_arch = "wasm32")]

mod options;

use joinwise::{Conversion, Input, Report};
use joinwise_model::Kind;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use options::Options;

/// An array of the JSON reports.
#[wasm_bindgen]
pub fn analyse(content: &[u8], options: &str, explains: bool) -> Result<String, JsError> {
    let reports = reports(content, options, explains)?;
    Ok(array(reports.iter().map(Report::to_json)))
}

/// For each model its report, its markup, and the text that each repair gives.
#[wasm_bindgen]
pub fn view(
    content: &[u8],
    options: &str,
    explains: bool,
    is_drawn: bool,
) -> Result<String, JsError> {
    let view = |report: &Report| {
        let repairs = report.repairs().iter();
        let repaired: Value = repairs
            .map(|it| String::from_utf8_lossy(&it.file))
            .collect();
        let markup = Value::from(report.to_html_fragment(is_drawn));
        let report = report.to_json();
        format!(r#"{{"report":{report},"markup":{markup},"repaired":{repaired}}}"#)
    };
    let reports = reports(content, options, explains)?;
    Ok(array(reports.iter().map(view)))
}

/// The model in another format, with the notes on what that cannot say.
#[wasm_bindgen]
pub fn convert(content: &[u8], options: &str, format: &str) -> Result<String, JsError> {
    let options: Options = serde_json::from_str(options)?;
    let conversion = options.conversion(Conversion::to(format)?);
    let input = Input::bytes(&options.name, content);
    let export = options.checker()?.convert(input, &conversion)?;
    Ok(json!({"text": export.text, "notes": export.notes}).to_string())
}

/// A file's text, in whatever encoding it is. Fails for bytes that are no text.
#[wasm_bindgen]
pub fn decode(content: &[u8]) -> Result<String, JsError> {
    match joinwise_formats::decode("", content) {
        (source, None) => Ok(source.text),
        (_, Some(invalid)) => Err(JsError::new(&invalid.0.message)),
    }
}

/// Every kind of finding, with its summary.
#[wasm_bindgen]
pub fn kinds() -> String {
    let kinds = Kind::ALL.iter().map(|kind| (kind.name(), kind.summary()));
    kinds.collect::<Value>().to_string()
}

fn reports(content: &[u8], options: &str, explains: bool) -> Result<Vec<Report>, JsError> {
    let options: Options = serde_json::from_str(options)?;
    let (checker, input) = (options.checker()?, Input::bytes(&options.name, content));
    Ok(match explains {
        true => checker.explain(input),
        false => checker.check(input),
    })
}

fn array(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}
