//! Tests on real models, from the folder that `JOINWISE_CORPUS` names. Without it they are ignored.

mod cases;
mod deployed;
mod drawings;
mod expected;
mod exports;
mod iso;
mod mcc;
mod nets;
mod notions;
mod slips;
mod uml;
mod verdicts;

use std::path::{Path, PathBuf};

use joinwise_formats::Search;
use joinwise_model::Model;
use libtest_mimic::{Arguments, Trial};

/// A test's name, and its body, which is given the corpus folder.
type Test = (&'static str, fn(&Path));

const SUITES: &[&[Test]] = &[
    cases::TESTS,
    deployed::TESTS,
    drawings::TESTS,
    exports::TESTS,
    iso::TESTS,
    mcc::TESTS,
    nets::TESTS,
    notions::TESTS,
    slips::TESTS,
    uml::TESTS,
    verdicts::TESTS,
];

/// Every model under `folder` that can be read.
fn models_in(folder: &Path) -> impl Iterator<Item = Model> + use<> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    let paths = entries.map(|entry| entry.expect("the folder is readable").into_path());
    let files = paths.filter(|path| path.is_file() && Search::of(path) != Search::Skips);
    files.flat_map(|path| {
        let bytes = std::fs::read(&path).expect("the file is readable");
        let reading = joinwise_formats::read(&path.to_string_lossy(), &bytes, &Default::default());
        reading.into_iter().flatten()
    })
}

fn main() {
    let corpus = std::env::var_os("JOINWISE_CORPUS").map(PathBuf::from);
    let trials = SUITES.iter().copied().flatten().map(|&(name, test)| {
        let folder = corpus.clone();
        Trial::test(name, move || {
            test(&folder.ok_or("JOINWISE_CORPUS is not set")?);
            Ok(())
        })
        .with_ignored_flag(corpus.is_none())
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
