//! Small models after faults that users of other tools reported.

use crate::support::joinwise;

#[test]
fn each_gets_its_verdict_by_every_method() {
    let rows: Vec<Vec<&str>> = include_str!("../reported/expected.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    assert!(rows.len() > 10);
    for row in rows {
        for command in ["check", "check --no-reduce", "explain"] {
            let report = joinwise(&format!(
                "{command} tests/reported/{} --format json",
                row[0]
            ))
            .report();
            assert_eq!(
                report["verdict"], row[1],
                "{command} {}: {}",
                row[0], row[2]
            );
        }
    }
}
