//! The notions of soundness on mined nets, and on nets with many tokens.

use std::path::Path;

use joinwise::{Checker, Formulas, Notion, Verdict};

use crate::{Test, cases, expected};

pub const TESTS: &[Test] = &[
    ("notions::mined_nets_have_their_verdicts", mined),
    ("notions::nets_with_many_tokens_or_cases", |corpus| {
        let wanted = ["polite-ring", "crowd", "lots", "lot-of-twelve", "office"];
        let is_wanted = |file: &str| wanted.contains(&file.trim_end_matches(".pnml"));
        cases::meet(&corpus.join("open"), is_wanted);
    }),
];

fn mined(corpus: &Path) {
    let mut misses = Vec::new();
    for row in expected::rows(&corpus.join("mined")) {
        let check = |notion| Checker::new().notion(notion).check(&row.path)[0].verdict();
        let completes = Checker::new().query(&row.path, &Formulas::new().formula("EF final"));
        for (column, verdict) in [
            ("verdict", check(Notion::Classical)),
            ("easy", check(Notion::Easy)),
            ("easy", completes[0].verdict()),
            ("relaxed", check(Notion::Relaxed)),
        ] {
            let expected = match row.columns[column].as_str() {
                "sound" => Verdict::Sound,
                "unsound" => Verdict::Unsound,
                _ => continue,
            };
            if verdict != expected {
                misses.push(format!("{} {column}: {verdict:?}", row.columns["file"]));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}
