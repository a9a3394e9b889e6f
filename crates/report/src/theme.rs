//! The style of a drawing, for a page and for a file of its own.

/// Each colour as `--name: light-dark(light, dark);`, on a line of its own.
pub const PALETTE: &str = include_str!("../assets/palette.css");
pub const DRAWING: &str = include_str!("../assets/drawing.css");

/// With the colours written out, since most programs that read SVG know no variables. Those that
/// know no media queries either get the light colours.
pub fn standalone() -> String {
    let (mut light, mut dark) = (DRAWING.to_owned(), DRAWING.to_owned());
    for (name, light_colour, dark_colour) in PALETTE.lines().filter_map(colour) {
        let variable = format!("var({name})");
        light = light.replace(&variable, light_colour);
        dark = dark.replace(&variable, dark_colour);
    }
    let [light, dark] = [light, dark].map(|rules| joinwise_model::wording::one_line(&rules));
    format!("{light}\n@media (prefers-color-scheme: dark) {{ {dark} }}")
}

fn colour(line: &str) -> Option<(&str, &str, &str)> {
    let (name, values) = line.trim().split_once(": light-dark(")?;
    let (light, dark) = values.strip_suffix(");")?.split_once(", ")?;
    Some((name, light, dark))
}
