//! Each change in each format, held against the exact text that it must give.

mod bpmn;
mod graphs;
mod nets;
mod routes;
mod uml;

use joinwise_model::{Connector, ElementId, Model};
use joinwise_net::Budget;

use super::{Change, Editor, End, NewNode, Side, encode};
use crate::fixtures::model;

/// Makes changes by the ids of a file. A link is named by its ends, as in `a>b`.
struct File(Model);

impl File {
    #[track_caller]
    fn new(name: &str, text: impl AsRef<[u8]>) -> Self {
        Self(model(name, text))
    }

    #[track_caller]
    fn id(&self, name: &str) -> ElementId {
        let elements = &self.0.elements;
        let found = match name.split_once('>') {
            Some((from, to)) => {
                let ends = (self.id(from), self.id(to));
                let mut links = elements.links();
                links.find_map(|(id, link)| ((link.from, link.to) == ends).then_some(id))
            }
            None => elements.find(name),
        };
        found.expect("the file has it")
    }

    fn end(&self, name: &str) -> End {
        match name {
            "new" => End::New,
            _ => End::Old(self.id(name)),
        }
    }

    fn set(&self, node: &str, side: Side, kind: Connector) -> Change {
        let node = self.id(node);
        Change::SetConnector { node, side, kind }
    }

    fn add_node(&self, kind: NewNode, side: Side, beside: &str) -> Change {
        let beside = self.id(beside);
        Change::AddNode { kind, beside, side }
    }

    fn add(&self, from: &str, to: &str) -> Change {
        let (from, to) = (self.end(from), self.end(to));
        Change::AddLink { from, to }
    }

    fn remove(&self, link: &str) -> Change {
        Change::RemoveLink(self.id(link))
    }

    fn redirect(&self, link: &str, side: Side, to: &str) -> Change {
        let (link, to) = (self.id(link), self.end(to));
        Change::MoveLink { link, side, to }
    }

    fn weigh(&self, link: &str, weight: u32) -> Change {
        let link = self.id(link);
        Change::SetWeight { link, weight }
    }

    /// An AND join before `node`, for the links from `sources`.
    fn join_before(&self, node: &str, sources: [&str; 2]) -> Vec<Change> {
        let gateway = self.add_node(NewNode::Gateway(Connector::And), Side::Join, node);
        let moved = sources.map(|from| self.redirect(&format!("{from}>{node}"), Side::Join, "new"));
        [[gateway, self.add("new", node)], moved].concat()
    }

    fn apply(&self, changes: &[Change]) -> Option<String> {
        Editor::new(&self.0, &Budget::unlimited())?.apply(changes)
    }

    /// The changes give the file's text with each of `replacements` made once, and that can be read.
    #[track_caller]
    fn assert_gives(&self, changes: &[Change], replacements: &[(&str, &str)]) {
        let mut expected = self.0.source.text.clone();
        for (old, new) in replacements {
            assert!(expected.contains(old), "{old}");
            expected = expected.replacen(old, new, 1);
        }
        let edited = self.apply(changes).expect("the file can say it");
        assert!(edited == expected, "got\n{edited}\nand not\n{expected}");
        model(&self.0.source.name, edited);
    }
}

#[test]
fn an_edited_file_keeps_its_encoding_its_mark_and_its_line_ends() {
    let text = |encoding: &str, more: &str| {
        format!(
            "<?xml version='1.0' encoding='{encoding}'?>\r\n<pnml><net id='n'>\r\n\t<place id='é'/>\r\n\t\
             <place id='o'/>\r\n\t<transition id='t'/>\r\n\t<arc source='t' target='o'/>{more}\r\n</net></pnml>"
        )
    };
    let marked = |text: String| format!("\u{feff}{text}");
    let wide =
        |text, order: fn(u16) -> [u8; 2]| marked(text).encode_utf16().flat_map(order).collect();
    type Encode<'a> = &'a dyn Fn(String) -> Vec<u8>;
    let encodings: [(&str, Encode<'_>); 5] = [
        ("UTF-8", &String::into_bytes),
        ("UTF-8", &|text| marked(text).into_bytes()),
        ("UTF-16", &|text| wide(text, u16::to_le_bytes)),
        ("UTF-16", &|text| wide(text, u16::to_be_bytes)),
        ("ISO-8859-1", &|text| {
            text.chars().map(|sign| sign as u8).collect()
        }),
    ];
    for (name, bytes) in encodings {
        let file = File::new("a.pnml", bytes(text(name, "")));
        let edited = file.apply(&[file.add("é", "t")]).unwrap();
        let expected = text(name, "\r\n\t<arc id=\"arc_1\" source=\"é\" target=\"t\"/>");
        assert_eq!(encode(&file.0.source, &edited), bytes(expected), "{name}");
    }
}
