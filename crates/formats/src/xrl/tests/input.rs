use joinwise_model::{Finding, Severity, Site, Source};

use super::{model, read_with, repository_file, truth};
use crate::ReadOptions;
use crate::xrl::dtd::{self, Count, Declaration, Presence, Value};

const TASK: &str = r#"<task name="a" address="x"/>"#;

fn route(body: &str) -> String {
    format!("<route name=\"r\">\n{body}\n</route>")
}

/// "line:column message (help)".
fn shown(text: &str, finding: &Finding) -> String {
    let Site::Text(span) = finding.mentions[0].site else {
        panic!("{finding:?}")
    };
    let at = Source::new("", text).position(span.start);
    let help = finding.help.as_deref().unwrap_or_default();
    format!("{}:{} {} ({help})", at.line, at.column, finding.message)
}

#[test]
fn what_leaves_control_flow_in_doubt_is_invalid() {
    let part = |number| format!("<parallel_part_sync {number}>{TASK}<stop/></parallel_part_sync>");
    let waiting = |name| {
        format!(
            "<sequence><task name='a'><event name='paid'/></task>\n\
             <wait_all><event_ref name='{name}'/></wait_all></sequence>"
        )
    };
    for (body, expected) in [
        (
            "<sequense><stop/></sequense>".to_owned(),
            "2:1 XRL has no element <sequense> (did you mean <sequence>?)",
        ),
        (
            format!("<choice>{TASK}\n{TASK}</choice>"),
            "3:1 two tasks have the name 'a'",
        ),
        (
            waiting("payd"),
            "3:11 nothing declares the event 'payd' (did you mean 'paid'?)",
        ),
        (
            waiting("a"),
            "3:11 nothing declares the event 'a' ('a' is a task",
        ),
        (waiting(" "), "3:11 <event_ref> lacks the attribute 'name'"),
        ("<choice/>".to_owned(), "2:1 <choice> is empty"),
        ("<stop/>\n<stop/>".to_owned(), "3:1 <route> has 2 children"),
        (
            "<choice><true><stop/></true></choice>".to_owned(),
            "2:9 <true> cannot stand inside <choice>",
        ),
        (
            part(""),
            "2:1 <parallel_part_sync> lacks the attribute 'number'",
        ),
        (
            part("number='0'"),
            "2:1 the number of a <parallel_part_sync> must be",
        ),
        (
            part("number='3'"),
            "2:1 the number of a <parallel_part_sync> must be",
        ),
        (
            part("number='1.5'"),
            "2:1 the number of a <parallel_part_sync> must be",
        ),
    ] {
        let text = route(&body);
        let finding = read_with(&text, &ReadOptions::default()).unwrap_err();
        let shown = shown(&text, &finding);
        assert!(shown.starts_with(expected), "{shown}");
    }
}

#[test]
fn other_departures_warn_and_are_invalid_when_strict() {
    let strict = ReadOptions {
        strict: true,
        ..ReadOptions::default()
    };
    for (body, expected) in [
        (
            "<task name='a'/>",
            "2:1 <task> lacks the attribute 'address'",
        ),
        (
            "<task address='x'/>",
            "2:1 <task> lacks the attribute 'name'",
        ),
        (
            "<task name='a' address='x' rol='y'/>",
            "2:33 <task> has no attribute 'rol' (did you mean 'role'?)",
        ),
        (
            "<task name='a b' address='x'/>",
            "2:13 the attribute 'name' of <task> must be an XML name",
        ),
        (
            "<task name='a' address='x' status='on'/>",
            "2:36 the attribute 'status' of <task> must be one of",
        ),
        (
            "<task name='r' address='x'/>",
            "2:13 <task> repeats the name 'r' of an earlier <route>",
        ),
        ("<stop>now</stop>", "2:1 <stop> holds text"),
    ] {
        let text = route(body);
        let [warning] = &model(&text).remarks[..] else {
            panic!("{body}")
        };
        assert_eq!(warning.severity, Severity::Warning);
        assert!(shown(&text, warning).starts_with(expected), "{warning:?}");
        let error = read_with(&text, &strict).unwrap_err();
        assert_eq!(
            (error.severity, &error.message),
            (Severity::Error, &warning.message)
        );
    }
}

#[test]
fn a_repeated_departure_is_one_warning() {
    let model = model(&route(
        "<choice><task name='a'/><task name='b'/><task name='c'/></choice>",
    ));
    assert_eq!(model.remarks.len(), 1);
    assert_eq!(
        model.remarks[0].details,
        ["the same holds in 2 more places"]
    );
}

#[test]
fn prefixes_and_spaces_change_nothing() {
    let model = model(
        "<x:route xmlns:x='urn:x' name='r'><x:parallel_part_sync number=' 1 '>\
         <x:task name=' a ' address='x'><x:event name='e '/></x:task>\
         <x:wait_all><x:event_ref name=' e'/></x:wait_all></x:parallel_part_sync></x:route>",
    );
    let ids: Vec<_> = model.elements.iter().map(|(_, it)| &it.id).collect();
    assert_eq!(
        ids,
        [
            "r",
            "parallel_part_sync#1",
            "a",
            "e",
            "wait_all#1",
            "event_ref#1"
        ]
    );
    assert!(model.remarks.is_empty() && truth(&model).unwrap().is_sound());
}

#[test]
fn nesting_up_to_the_limit_is_read() {
    let body = "<choice>".repeat(998) + TASK + &"</choice>".repeat(998);
    assert_eq!(model(&route(&body)).elements.len(), 1_000);
}

fn as_dtd(declaration: &Declaration) -> String {
    let Declaration { tag, content, .. } = declaration;
    let routing = content.has_routing.then_some(&"%step;");
    let tags: Vec<&str> = routing.into_iter().chain(content.others).copied().collect();
    let model = match (tags.join("|"), declaration.count) {
        (tags, _) if tags.is_empty() => "EMPTY".to_owned(),
        (tags, Count::One) => format!("({tags})"),
        (tags, Count::Any) => format!("({tags})*"),
        (tags, Count::AtMostOne) => format!("({tags})?"),
        (tags, Count::AtLeastOne) => format!("({tags})+"),
    };
    let attributes = declaration.attributes.iter().map(|rule| {
        let value = match rule.value {
            Value::Text => "CDATA",
            Value::Id => "ID",
            Value::IdRef => "IDREF",
            Value::Token => "NMTOKEN",
            Value::Tokens => "NMTOKENS",
            Value::OneOf(choices) => &format!("({})", choices.join("|")),
        };
        let presence = match rule.presence {
            Presence::Optional => "#IMPLIED",
            Presence::Required | Presence::Essential => "#REQUIRED",
        };
        format!("{}{value}{presence}", rule.name)
    });
    match attributes.collect::<String>().as_str() {
        "" => format!("<!ELEMENT{tag}{model}>"),
        attributes => format!("<!ELEMENT{tag}{model}><!ATTLIST{tag}{attributes}>"),
    }
}

#[test]
fn the_table_says_what_the_dtd_file_says() {
    let file = repository_file("xrl/xrl.dtd").replace("\"absolute\"", "#IMPLIED");
    let file: String = file.split_whitespace().collect();
    let declared: String = file
        .split_inclusive('>')
        .filter(|markup| !markup.starts_with("<!--"))
        .collect();
    let entity = format!("<!ENTITY%step\"{}\">", dtd::ROUTING.join("|"));
    let table: String = dtd::DECLARATIONS.iter().map(as_dtd).collect();
    assert_eq!(declared, entity + &table);
}
