//! What the tests of the readers share.

use std::path::{Path, PathBuf};

use joinwise_model::{Finding, Model, Site, Source};
use joinwise_testkit::naive::Truth;

use crate::{ReadOptions, Rejection};

/// A path from the project's root.
pub(crate) fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

pub(crate) fn sample_text(path: &str) -> String {
    std::fs::read_to_string(project_file(path)).expect("the sample is readable")
}

#[track_caller]
pub(crate) fn sample(path: &str) -> Model {
    model(path, sample_text(path))
}

#[track_caller]
pub(crate) fn model(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    model_with(name, bytes, &ReadOptions::default())
}

#[track_caller]
pub(crate) fn model_with(name: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Model {
    match crate::read(name, bytes.as_ref(), options).swap_remove(0) {
        Ok(model) => model,
        Err(rejection) => panic!("{name} is rejected: {:?}", rejection.finding),
    }
}

#[track_caller]
pub(crate) fn rejection(name: &str, bytes: impl AsRef<[u8]>) -> Rejection {
    match crate::read(name, bytes.as_ref(), &ReadOptions::default()).swap_remove(0) {
        Ok(_) => panic!("{name} is accepted"),
        Err(rejection) => rejection,
    }
}

/// The message, and the text that it points at first.
#[track_caller]
pub(crate) fn complaint(name: &str, text: &str) -> (String, String) {
    let rejection = rejection(name, text);
    assert!(!rejection.is_foreign, "{}", rejection.finding.message);
    let source = rejection.source.expect("the text was decoded");
    let excerpt = excerpt(&source, &rejection.finding).to_owned();
    (rejection.finding.message, excerpt)
}

fn excerpt<'a>(source: &'a Source, finding: &Finding) -> &'a str {
    match finding.mentions[0].site {
        Site::Text(span) => &source.text[span.range()],
        Site::Element(_) => panic!("a rejection has no elements"),
    }
}

#[track_caller]
pub(crate) fn truth(model: &Model) -> Truth {
    let goal = model.goal.as_ref().expect("the model has a goal");
    Truth::of(&model.net, goal, 100_000).expect("the state space is small")
}

/// The ids of the elements that `finding` points at.
pub(crate) fn mentioned<'a>(model: &'a Model, finding: &Finding) -> Vec<&'a str> {
    let elements = finding.elements();
    elements.map(|id| model.elements[id].id.as_str()).collect()
}

/// A PNML file with one net, which holds `body`.
pub(crate) fn pnml(body: &str) -> String {
    format!("<pnml><net id='n'>{body}</net></pnml>")
}

/// The places `i` and `o`, and the transition `t` from the one to the other.
pub(crate) const ONE_STEP: &str = "<place id='i'/><place id='o'/><transition id='t'/>\
    <arc source='i' target='t'/><arc source='t' target='o'/>";
