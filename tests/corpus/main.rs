//! Tests on real models, from the folder that `JOINWISE_CORPUS` names. Without it they are ignored.

mod cases;
mod drawings;
mod expected;
mod exports;
mod mcc;
mod nets;
mod uml;
mod verdicts;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

/// A test's name, and its body, which is given the corpus folder.
type Test = (&'static str, fn(&Path));

const SUITES: &[&[Test]] = &[
    cases::TESTS,
    drawings::TESTS,
    exports::TESTS,
    mcc::TESTS,
    nets::TESTS,
    uml::TESTS,
    verdicts::TESTS,
];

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
