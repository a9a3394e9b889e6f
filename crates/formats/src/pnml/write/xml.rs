//! Writes indented XML in which every value stays text.

use crate::export::names::printable;

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    open: Vec<&'static str>,
    /// Some value had a character that XML cannot hold.
    pub has_replaced: bool,
}

type Attributes<'a> = &'a [(&'a str, &'a str)];

impl Writer {
    pub(super) fn open(&mut self, name: &'static str, attributes: Attributes<'_>) {
        self.tag(name, attributes);
        self.text.push_str(">\n");
        self.open.push(name);
    }

    /// Closes the innermost element.
    pub(super) fn close(&mut self) {
        let Some(name) = self.open.pop() else {
            return;
        };
        self.indent();
        self.text.extend(["</", name, ">\n"]);
    }

    pub(super) fn empty(&mut self, name: &str, attributes: Attributes<'_>) {
        self.tag(name, attributes);
        self.text.push_str("/>\n");
    }

    /// An element with its value in a `<text>`, as PNML's labels have it.
    pub(super) fn label(&mut self, name: &str, attributes: Attributes<'_>, value: &str) {
        self.tag(name, attributes);
        self.text.push_str("><text>");
        self.escaped(value);
        self.text.extend(["</text></", name, ">\n"]);
    }

    pub(super) fn finish(mut self) -> String {
        while !self.open.is_empty() {
            self.close();
        }
        self.text
            .insert_str(0, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        self.text
    }

    fn tag(&mut self, name: &str, attributes: Attributes<'_>) {
        self.indent();
        self.text.extend(["<", name]);
        for &(key, value) in attributes {
            self.text.extend([" ", key, "=\""]);
            self.escaped(value);
            self.text.push('"');
        }
    }

    fn indent(&mut self) {
        self.text.extend(self.open.iter().map(|_| "  "));
    }

    /// A parser would turn a literal tab or line end into something else.
    fn escaped(&mut self, value: &str) {
        for sign in value.chars() {
            match sign {
                '&' => self.text.push_str("&amp;"),
                '<' => self.text.push_str("&lt;"),
                '>' => self.text.push_str("&gt;"),
                '"' => self.text.push_str("&quot;"),
                '\t' => self.text.push_str("&#9;"),
                '\n' => self.text.push_str("&#10;"),
                '\r' => self.text.push_str("&#13;"),
                _ => {
                    self.has_replaced |= printable(sign) != sign;
                    self.text.push(printable(sign));
                }
            }
        }
    }
}
