//! The settings file and the schema that `init` writes.

use std::fs;

use crate::gate::{ORDER, WARNED_ROUTE};
use crate::support::{Folder, SOUND_NET, joinwise};

#[test]
fn what_init_suggests_can_be_switched_on() {
    let folder = Folder::with(&[
        ("order.bpmn", ORDER),
        ("a.xrl", WARNED_ROUTE),
        ("a.tpn", SOUND_NET),
    ]);
    folder.joinwise("init");
    let draft = folder.read("joinwise.toml");
    let is_setting = |line: &&str| line.contains(" = ") || line.contains("[[");
    let switched_on = draft
        .lines()
        .map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    folder.write("joinwise.toml", &switched_on.collect::<Vec<_>>().join("\n"));
    assert!(
        draft.contains("# executable = true") && draft.contains("# deadlock = \"warn\""),
        "{draft}"
    );
    assert_eq!(folder.joinwise("check a.tpn").code, 0);
}

#[test]
fn the_schema_in_the_repository_is_the_one_that_init_prints() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/joinwise.schema.json");
    let schema = joinwise("init --schema").stdout;
    if std::env::var_os("JOINWISE_BLESS").is_some() {
        fs::write(path, &schema).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), schema);
}
