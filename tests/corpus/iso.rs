//! xmllint accepts what `convert --iso` writes.

use std::path::{Path, PathBuf};
use std::process::Command;

use joinwise_formats::export::WriteOptions;
use joinwise_formats::pnml;

use crate::Test;

pub const TESTS: &[Test] = &[("iso::exports_pass_the_grammar", exports_pass_the_grammar)];

/// Our own statement of the part of the standard that we write, and the standard's `ptnet.pntd` if
/// the environment names a copy.
fn grammars() -> impl Iterator<Item = PathBuf> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus/iso.rng");
    let standard = std::env::var_os("JOINWISE_PNML_GRAMMAR").map(PathBuf::from);
    std::iter::once(own).chain(standard)
}

/// What xmllint has against the files, if anything.
fn complaints(grammar: &Path, files: &[PathBuf]) -> Option<String> {
    let mut xmllint = Command::new("xmllint");
    xmllint
        .args(["--noout", "--nonet", "--relaxng"])
        .arg(grammar)
        .args(files);
    let output = xmllint.output().expect("xmllint is installed");
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    let faults = said.lines().filter(|line| !line.ends_with(" validates"));
    (!output.status.success()).then(|| faults.collect::<Vec<_>>().join("\n"))
}

fn exports_pass_the_grammar(corpus: &Path) {
    let folder = tempfile::tempdir().expect("there is room for files");
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let awkward = "place \"1 a:b\" init 1; place \"ĳ ሀ\"; trans page in \"1 a:b\" out \"ĳ ሀ\";";
    std::fs::write(folder.path().join("awkward.tpn"), awkward).expect("it is written");
    let own = ["pnml", "xrl", "examples"].map(|name| root.join(name));
    let real = ["pnml-dialects", "uml", "misread", "reported"].map(|name| corpus.join(name));
    let folders = [folder.path().to_owned()]
        .into_iter()
        .chain(own)
        .chain(real);
    let models: Vec<_> = folders
        .flat_map(|folder| crate::models_in(&folder))
        .collect();
    let write = |number: usize, iso| {
        let options = WriteOptions {
            iso,
            layout: Some(joinwise_report::net_positions),
        };
        let export = pnml::write(&models[number], &options).expect("PNML holds every net");
        let path = folder.path().join(format!("{number}-{iso}.pnml"));
        std::fs::write(&path, export.text).expect("it is written");
        path
    };
    let files: Vec<_> = (0..models.len())
        .map(|number| write(number, true))
        .collect();
    assert!(files.len() > 100, "only {} models were read", files.len());
    for grammar in grammars() {
        assert_eq!(complaints(&grammar, &files), None);
        assert!(complaints(&grammar, &[write(0, false)]).is_some());
    }
}
