//! The style sheets and scripts that a page holds.

use crate::theme;

macro_rules! assets {
    ($($name:literal),* $(,)?) => {
        [$(include_str!(concat!("../../assets/", $name))),*]
    };
}

pub fn styles() -> String {
    let own = assets!["controls.css", "report.css", "page.css"];
    [theme::PALETTE, theme::DRAWING].concat() + &own.concat()
}

/// The modules as one. Each import takes a line and renames nothing, so leaving those lines out
/// joins them. The last one starts the page.
pub fn script() -> String {
    let modules = assets![
        "dom.js",
        "framing.js",
        "camera.js",
        "tokens.js",
        "board.js",
        "cursor.js",
        "player.js",
        "legend.js",
        "report.js",
        "address.js",
        "index.js",
        "theme.js",
        "page.js",
    ];
    let lines = modules.iter().flat_map(|it| it.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
