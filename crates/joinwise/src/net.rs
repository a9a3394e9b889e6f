//! A net that is built in code. It is written as PNML, so that all else treats it as it does a file.

use joinwise_model::wording;
use quick_xml::escape::escape;

use crate::Input;

/// A Petri net that is built in code. Findings name its nodes by their ids, and a fault such as an
/// arc to no node makes its report invalid.
///
/// ```
/// use joinwise::{Checker, Net, Verdict};
///
/// let net = Net::new("claim")
///     .place("filed", None, 1)
///     .place("paid", None, 0)
///     .transition("pay", Some("Pay the claim"))
///     .arc("filed", "pay", 1)
///     .arc("pay", "paid", 1);
/// assert_eq!(Checker::new().check(&net)[0].verdict(), Verdict::Sound);
///
/// let net = net.final_marking([("paid", 2)]);
/// assert_eq!(Checker::new().check(&net)[0].verdict(), Verdict::Unsound);
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Net {
    name: String,
    elements: Vec<String>,
    final_markings: String,
}

impl Net {
    /// A net with no node. Its reports have `name` for their file and model.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            elements: Vec::new(),
            final_markings: String::new(),
        }
    }

    /// Adds a place that holds `tokens` at the start.
    pub fn place(self, id: &str, label: Option<&str>, tokens: u32) -> Self {
        let marking = (tokens > 0).then(|| text_element("initialMarking", &tokens.to_string()));
        self.node("place", id, label, &marking.unwrap_or_default())
    }

    /// Adds a transition. One with no label is silent.
    pub fn transition(self, id: &str, label: Option<&str>) -> Self {
        let silence = r#"<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>"#;
        self.node("transition", id, label, label.map_or(silence, |_| ""))
    }

    /// Adds an arc from a place to a transition, or from a transition to a place.
    pub fn arc(self, from: &str, to: &str, weight: u32) -> Self {
        self.link(from, to, weight, "normal")
    }

    /// The transition fires only while the place holds fewer than `tokens`.
    pub fn inhibitor_arc(self, place: &str, transition: &str, tokens: u32) -> Self {
        self.link(place, transition, tokens, "inhibitor")
    }

    /// The transition empties the place.
    pub fn reset_arc(self, place: &str, transition: &str) -> Self {
        self.link(place, transition, 1, "reset")
    }

    /// Adds a marking in which a case is complete. With none, the net must be a workflow net.
    pub fn final_marking<'a>(mut self, tokens: impl IntoIterator<Item = (&'a str, u32)>) -> Self {
        let entry = |(place, count)| {
            format!(
                r#"<place idref="{}"><text>{count}</text></place>"#,
                xml(place)
            )
        };
        let entries: String = tokens.into_iter().map(entry).collect();
        self.final_markings += &format!("<marking>{entries}</marking>");
        self
    }

    fn node(mut self, tag: &str, id: &str, label: Option<&str>, rest: &str) -> Self {
        let name = label.map_or(String::new(), |label| text_element("name", label));
        let node = format!(r#"<{tag} id="{}">{name}{rest}</{tag}>"#, xml(id));
        self.elements.push(node);
        self
    }

    fn link(mut self, from: &str, to: &str, weight: u32, kind: &str) -> Self {
        self.elements.push(format!(
            r#"<arc id="arc-{}" source="{}" target="{}">{}{}</arc>"#,
            self.elements.len(),
            xml(from),
            xml(to),
            text_element("inscription", &weight.to_string()),
            text_element("arctype", kind),
        ));
        self
    }
}

impl From<&Net> for Input {
    fn from(net: &Net) -> Self {
        let text = format!(
            "<pnml><net id=\"net\">{}\n{}\n<finalmarkings>{}</finalmarkings></net></pnml>\n",
            text_element("name", &wording::one_line(&net.name)),
            net.elements.join("\n"),
            net.final_markings,
        );
        Self::bytes(&net.name, text)
    }
}

fn text_element(tag: &str, text: &str) -> String {
    format!("<{tag}><text>{}</text></{tag}>", xml(text))
}

/// XML has no way to write most control characters.
fn xml(text: &str) -> String {
    let is_unwritable = |sign: char| sign.is_control() && !matches!(sign, '\t' | '\n' | '\r');
    escape(text).replace(is_unwritable, "\u{fffd}")
}
