//! A file as people and their tools save it gives the same report as a clean one, in every reader.

use joinwise::Checker;
use serde_json::Value;

use crate::support::Folder;

/// For each reader, a sample and one of its ids.
const SAMPLES: [(&str, &str); 11] = [
    ("tests/samples/tour.bpmn", "brakes"),
    ("tests/samples/tour.uml", "refuse"),
    ("tests/samples/tour.pnml", "worn"),
    ("pnml/deadlock.pnml", "undamaged"),
    ("pnml/travel-woped.pnml", "p1"),
    ("examples/order.bpmn", "pack"),
    ("xrl/unsound/timeout.xrl", "write_off"),
    ("pnml/review.tpn", "submitted"),
    ("tests/samples/tour.dot", "brakes"),
    ("tests/samples/tour.json", "brakes"),
    ("examples/tender.json", "fork"),
];

struct Sample {
    path: &'static str,
    id: &'static str,
    text: String,
}

fn samples() -> impl Iterator<Item = Sample> {
    SAMPLES.into_iter().map(|(path, id)| Sample {
        path,
        id,
        text: std::fs::read_to_string(path).expect("the sample is readable"),
    })
}

/// Without the declaration, and with no comment or DOCTYPE whose text a variation would spoil.
fn xml_samples() -> impl Iterator<Item = Sample> {
    let xml = samples().filter(|sample| sample.text.starts_with('<'));
    xml.map(|sample| {
        let tags = sample.text.split_inclusive('>');
        let kept = tags.filter(|tag| !tag.contains("<?") && !tag.contains("<!"));
        Sample {
            text: kept.collect(),
            ..sample
        }
    })
}

/// The JSON report, without what tells where in the file something stands.
fn report(name: &str, content: impl AsRef<[u8]>) -> Value {
    let reports = Checker::new().threads(1).check_bytes(name, content);
    let mut report: Value = serde_json::from_str(&reports[0].to_json()).expect("it is JSON");
    forget(&mut report, &["file", "seconds", "line", "column"]);
    report
}

fn forget(value: &mut Value, keys: &[&str]) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| !keys.contains(&key.as_str()));
            fields.values_mut().for_each(|field| forget(field, keys));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| forget(item, keys)),
        _ => {}
    }
}

impl Sample {
    #[track_caller]
    fn reads_the_same_as(&self, variation: &str, content: impl AsRef<[u8]>) {
        let [mut clean, mut varied] =
            [self.text.as_bytes(), content.as_ref()].map(|bytes| report(self.path, bytes));
        assert_ne!(clean["verdict"], "invalid", "{clean}");
        // These name an element that has no name by its line.
        forget(&mut clean, &["message", "details", "help"]);
        forget(&mut varied, &["message", "details", "help"]);
        assert_eq!(varied, clean, "{} with {variation}", self.path);
    }

    fn accented(self) -> Self {
        assert!(self.text.contains(self.id), "{}", self.path);
        let text = self.text.replace(self.id, &format!("{}_été", self.id));
        Self { text, ..self }
    }
}

fn utf_16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(bytes_of).collect()
}

/// `text` with `change` applied to each tag, and to the text between tags.
fn rewritten(text: &str, tag: impl Fn(&str) -> String, between: impl Fn(&str) -> String) -> String {
    let parts = text.split('<').filter_map(|part| part.split_once('>'));
    let parts = parts.map(|(inside, after)| match after.trim() {
        "" => format!("<{}>{after}", tag(inside)),
        _ => format!("<{}>{}", tag(inside), between(after)),
    });
    parts.collect()
}

#[test]
fn byte_order_marks_and_utf_16() {
    for sample in samples().map(Sample::accented) {
        let text = &sample.text;
        sample.reads_the_same_as("a byte-order mark", format!("\u{feff}{text}"));
        sample.reads_the_same_as("UTF-16 LE", utf_16(text, u16::to_le_bytes));
        sample.reads_the_same_as("UTF-16 BE", utf_16(text, u16::to_be_bytes));
    }
}

#[test]
fn declared_encodings() {
    for sample in xml_samples().map(Sample::accented) {
        for encoding in ["ISO-8859-1", "windows-1252"] {
            let text = format!("<?xml version='1.0' encoding='{encoding}'?>{}", sample.text);
            let bytes: Vec<u8> = text.chars().map(|sign| sign as u8).collect();
            sample.reads_the_same_as(encoding, bytes);
        }
        let text = format!("<?xml version='1.0' encoding='utf-16'?>{}", sample.text);
        sample.reads_the_same_as("UTF-8 that is declared as UTF-16", text);
    }
}

#[test]
fn line_ends_and_blanks() {
    for sample in samples() {
        let text = &sample.text;
        sample.reads_the_same_as("CRLF", text.replace('\n', "\r\n"));
        sample.reads_the_same_as("CR", text.replace('\n', "\r"));
        sample.reads_the_same_as("trailing blanks", text.replace('\n', " \t\n"));
        sample.reads_the_same_as("tabs", text.replace("\n  ", "\n\t"));
        sample.reads_the_same_as("empty lines", format!("\n\n{text}\n\n"));
        sample.reads_the_same_as("no last line end", text.trim_end());
    }
}

#[test]
fn the_spellings_of_xml() {
    let with_prefix = |tag: &str| match tag.split_whitespace().next() {
        Some(name) if name.contains(':') => tag.to_owned(),
        _ if tag.starts_with('/') => tag.replacen('/', "/ns2:", 1),
        _ => format!("ns2:{}", tag.replace("xmlns=", "xmlns:ns2=")),
    };
    let as_references = |text: &str| -> String {
        let signs = text.chars();
        signs.map(|sign| format!("&#x{:x};", sign as u32)).collect()
    };
    let each_value = |tag: &str, change: &dyn Fn(&str) -> String| {
        let parts = tag.split('"').enumerate();
        let parts = parts.map(|(at, part)| {
            if at % 2 == 1 {
                change(part)
            } else {
                part.to_owned()
            }
        });
        parts.collect::<Vec<_>>().join("\"")
    };
    for sample in xml_samples() {
        let (text, same) = (&sample.text, str::to_owned);
        let padded = |text: &str| format!(" \n {text} ");
        for (variation, varied) in [
            ("prefixes", rewritten(text, with_prefix, same)),
            ("comments", text.replace('>', "><!-- <task id='old'/> -->")),
            ("instructions", text.replace('>', "><?editor fold?>")),
            ("single quotes", text.replace('"', "'")),
            ("one line", text.replace(">\n", ">")),
            ("a line for each attribute", text.replace("\" ", "\"\n")),
            (
                "CDATA",
                rewritten(text, same, |text| format!("<![CDATA[{text}]]>")),
            ),
            (
                "references",
                rewritten(text, |tag| each_value(tag, &as_references), as_references),
            ),
            ("spaces around text", rewritten(text, same, padded)),
            (
                "spaces around values",
                rewritten(text, |tag| each_value(tag, &padded), same),
            ),
            (
                "a DOCTYPE",
                format!("<!DOCTYPE x SYSTEM 'absent.dtd' [<!ENTITY unused 'a > b'>]>{text}"),
            ),
        ] {
            sample.reads_the_same_as(variation, varied);
        }
    }
}

#[test]
fn accents_in_ids_stay_as_they_are() {
    for sample in samples() {
        let plain = report(sample.path, &sample.text).to_string();
        let sample = sample.accented();
        let accented = report(sample.path, &sample.text).to_string();
        assert_eq!(accented.replace("_été", ""), plain);
    }
}

#[test]
fn elements_in_any_order() {
    // Runs of lines that are each one whole element, statement or list item are turned round.
    let is_whole = |line: &str| {
        let is_statement = line.ends_with(';') && !line.contains("node [");
        line.ends_with("/>") || line.ends_with("},") || is_statement
    };
    let mut changed = 0;
    for sample in samples().filter(|sample| !sample.path.ends_with(".xrl")) {
        let mut lines: Vec<&str> = sample.text.lines().collect();
        let runs = lines.chunk_by_mut(|one, next| is_whole(one) && is_whole(next));
        runs.for_each(<[_]>::reverse);
        let turned = lines.join("\n") + "\n";
        changed += usize::from(turned != sample.text);
        let [clean, varied] = [&sample.text, &turned].map(|text| report(sample.path, text));
        for field in ["verdict", "properties"] {
            assert_eq!(varied[field], clean[field], "{}", sample.path);
        }
    }
    assert!(changed >= 8, "{changed}");
}

#[test]
fn endings_in_upper_case_and_accents_in_paths() {
    for sample in samples() {
        let name = format!("modèles/été 1/{}", sample.path.to_uppercase());
        let found = Folder::with(&[(&name, &sample.text)]).joinwise("check modèles --format json");
        let (found, clean) = (found.report(), report(sample.path, &sample.text));
        assert_eq!(found["verdict"], clean["verdict"], "{name}");
        assert!(found["file"].as_str().unwrap().contains("été 1"));
    }
}

#[test]
fn the_content_tells_the_format_where_the_name_does_not() {
    for sample in samples() {
        let [unnamed, clean] = ["model.txt", sample.path].map(|name| report(name, &sample.text));
        assert_eq!(unnamed["findings"], clean["findings"], "{}", sample.path);
    }
}

#[track_caller]
fn assert_refused(name: &str, content: &[u8], words: &str) {
    let report = report(name, content);
    let message = report["findings"][0]["message"]
        .as_str()
        .unwrap_or_default();
    assert_eq!(report["verdict"], "invalid", "{name}: {words}");
    assert!(message.contains(words), "{name}: {message}");
}

#[test]
fn a_wrong_kind_of_file_is_named() {
    let kinds: [(&[u8], &str); 9] = [
        (b"PK\x03\x04\x14\0\0\0\x08\0", "a zip archive"),
        (b"\x1f\x8b\x08\0\0\0\0\0", "a gzip archive"),
        (b"%PDF-1.7\n", "a PDF document"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image (PNG)"),
        (b"<log xes.version='1.0'><trace/></log>", "an XES event log"),
        (b"<!DOCTYPE html>\n<p>Sign in<br>", "an HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b" \r\n", "an empty file"),
        (b"<\0n\0e\0t\0/\0>\0", "UTF-16"),
    ];
    for (path, _) in SAMPLES {
        for (content, words) in kinds {
            assert_refused(path, content, words);
        }
    }
}

#[test]
fn what_cannot_be_read_safely_is_refused_with_its_cause() {
    for sample in samples().map(Sample::accented) {
        let undeclared: Vec<u8> = sample.text.chars().map(|sign| sign as u8).collect();
        assert_refused(sample.path, &undeclared, "not valid UTF-8");
    }
    for (json, words) in [
        (r#"{"nodes": [{"id": "s"},]}"#, "no comma may follow"),
        ("// claims\n{}", "no comments"),
        ("```json\n{}\n```", "Markdown fence"),
        ("{'nodes': []}", "double quotes"),
    ] {
        assert_refused("graph.json", json.as_bytes(), words);
    }
}

#[test]
fn a_file_that_was_cut_short_gets_no_verdict() {
    // A .tpn file has nothing that marks its end.
    for sample in samples().filter(|sample| !sample.path.ends_with(".tpn")) {
        let whole = sample.text.trim_end().as_bytes();
        for length in (0..whole.len()).rev().step_by(whole.len() / 20) {
            assert_refused(sample.path, &whole[..length], "");
        }
    }
}
