//! From bytes to text.

use encoding_rs::{Encoding, UTF_8};
use joinwise_model::{Invalid, Source, Span};
use quick_xml::events::Event;

/// The text, and the first place where the bytes are not what their encoding allows.
pub fn decode(name: &str, bytes: &[u8]) -> (Source, Option<Invalid>) {
    decode_as(declared_encoding(bytes).unwrap_or(UTF_8), name, bytes)
}

pub(crate) fn decode_as(
    encoding: &'static Encoding,
    name: &str,
    bytes: &[u8],
) -> (Source, Option<Invalid>) {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    let mut source = Source::new(name, text);
    source.encoding = encoding;
    source.has_byte_order_mark = Encoding::for_bom(bytes).is_some();
    let (sign, cause) = match is_malformed {
        true => (
            char::REPLACEMENT_CHARACTER,
            format!("the text is not valid {}", encoding.name()),
        ),
        false => (
            '\0',
            "the text has a NUL character, as UTF-16 has when its byte-order mark is missing"
                .to_owned(),
        ),
    };
    let fault = source
        .text
        .find(sign)
        .map(|offset| Invalid::syntax(Span::at(offset), cause).with_help("save the file as UTF-8"));
    (source, fault)
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match quick_xml::Reader::from_reader(bytes.trim_ascii_start()).read_event() {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => Some(declaration.encoder()?.output_encoding()),
        _ => None,
    }
}
