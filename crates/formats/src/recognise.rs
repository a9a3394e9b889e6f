//! Tells from a file's name and its first few words what it holds.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::language::Syntax;
use crate::registry;

pub(crate) enum Content {
    /// Possibly a faulty one.
    Model(&'static Syntax),
    /// XML that breaks before it names its root.
    BrokenXml,
    /// What it is, as in "an HTML page".
    Foreign(String),
    /// Text in no language that announces itself.
    Text,
}

/// What a file is that is not text, such as "a PDF document".
pub(crate) fn binary_kind(bytes: &[u8]) -> Option<String> {
    use infer::MatcherType::{Archive, Image, Text};
    // Some signatures lie far into a file, where a model's own words could spell them.
    let is_binary = bytes.iter().take(1024).any(|&byte| byte == 0);
    let kind = infer::get(&bytes[..bytes.len().min(if is_binary { 1 << 16 } else { 8 })])?;
    let ending = kind.extension();
    Some(match kind.matcher_type() {
        Text => return None,
        Image => format!("an image ({})", ending.to_uppercase()),
        Archive if ending == "pdf" => "a PDF document".to_owned(),
        Archive if ending == "zip" => "a zip archive".to_owned(),
        Archive if ending == "gz" => "a gzip archive".to_owned(),
        _ => format!("a .{ending} file"),
    })
}

pub(crate) fn content(name: &str, text: &str) -> Content {
    let text = text.trim_start();
    if text.is_empty() {
        return Content::Foreign("an empty file".to_owned());
    }
    if text.starts_with("version https://git-lfs.") {
        return Content::Foreign("a Git LFS pointer, whose file was not fetched".to_owned());
    }
    if text.starts_with('<') {
        return by_root(text).unwrap_or(Content::BrokenXml);
    }
    let by_ending = registry::by_ending(Path::new(name)).map(|(reader, _)| &reader.syntax);
    if let Some(syntax @ Syntax::Text { .. }) = by_ending {
        return Content::Model(syntax);
    }
    let opening = without_leading_comments(text);
    let by_opening = registry::readers().find_map(|reader| match reader.syntax {
        Syntax::Text {
            description, opens, ..
        } if opens(opening) => Some(match by_ending {
            None => Content::Model(&reader.syntax),
            Some(_) => Content::Foreign(format!("{description} under the ending of an XML file")),
        }),
        _ => None,
    });
    // Stray text before a model does not make it another kind of file.
    let by_later_root = || by_root(text).filter(|content| matches!(content, Content::Model(_)));
    by_opening.or_else(by_later_root).unwrap_or(Content::Text)
}

fn without_leading_comments(mut text: &str) -> &str {
    const COMMENTS: [(&str, &str); 4] = [("//", "\n"), ("#", "\n"), ("--", "\n"), ("/*", "*/")];
    while let Some((_, end)) = COMMENTS.iter().find(|(start, _)| text.starts_with(start)) {
        text = text
            .split_once(end)
            .map_or("", |(_, rest)| rest.trim_start());
    }
    text
}

/// Reads no further than the root's start tag, so what follows may be huge or ill-formed.
fn by_root(text: &str) -> Option<Content> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                let qualified = tag.name().0;
                let (key, name) = match qualified.split_once(':') {
                    Some((prefix, name)) => (format!("xmlns:{prefix}"), name),
                    None => ("xmlns".to_owned(), qualified),
                };
                let namespace = tag.try_get_attribute(key.as_str()).ok().flatten();
                return of_root(name, namespace.as_ref().map_or("", |found| &found.value));
            }
            Event::DocType(kind) if kind.to_ascii_lowercase().starts_with("html") => {
                return of_root("html", "");
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Other languages whose root has the name that one of ours has, by a part of their namespace.
const NAMESAKES: [(&str, &str); 6] = [
    ("/dmn", "a DMN decision model"),
    ("/cmmn", "a CMMN case model"),
    ("/wsdl", "a WSDL service description"),
    ("xpdl", "an XPDL process definition"),
    ("camel.apache.org", "an Apache Camel route"),
    ("/xaml", "a XAML file"),
];

fn of_root(name: &str, namespace: &str) -> Option<Content> {
    let namespace = namespace.to_ascii_lowercase();
    if let Some((_, kind)) = NAMESAKES.iter().find(|(part, _)| namespace.contains(part)) {
        return Some(Content::Foreign((*kind).to_owned()));
    }
    let has_root =
        |syntax: &&Syntax| matches!(syntax, Syntax::Xml { roots, .. } if roots.contains(&name));
    if let Some(syntax) = registry::readers()
        .map(|reader| &reader.syntax)
        .find(has_root)
    {
        return Some(Content::Model(syntax));
    }
    let kind = match name {
        "html" | "HTML" => "an HTML page",
        "log" if namespace.is_empty() || namespace.contains("xes") => "an XES event log",
        "WorkflowLog" => "an MXML event log",
        "svg" => "an SVG image",
        "mxfile" | "mxGraphModel" => "a draw.io drawing",
        "workspaceElements" => "a coloured net of CPN Tools",
        "specificationSet" => "a YAWL specification",
        _ if name.starts_with(|sign: char| sign.is_alphabetic() || sign == '_') => {
            return Some(Content::Foreign(format!(
                "an XML file with the root <{name:.60}>"
            )));
        }
        _ => return None,
    };
    Some(Content::Foreign(kind.to_owned()))
}
