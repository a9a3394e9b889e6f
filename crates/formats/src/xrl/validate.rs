//! Holds a document against the DTD.
//!
//! What leaves the control flow in doubt is invalid. Any other departure is a warning, or invalid
//! under `--strict`.

use hashbrown::HashMap;
use joinwise_model::{Finding, Invalid, Kind, Severity, Span, wording};

use super::check_budget;
use super::dtd::{self, AttributeRule, Count, Declaration, Presence, Value};
use crate::ReadOptions;
use crate::language::Refusal;
use crate::xml::{Attribute, Node};

/// The warnings, one for each kind of departure however often it occurs.
pub(super) fn validate(root: Node<'_>, options: &ReadOptions) -> Result<Vec<Finding>, Refusal> {
    check_root(root)?;
    let mut departures = Departures::default();
    for node in root.descendants() {
        check_budget(&options.budget, node.start_tag())?;
        let declaration = declaration_of(node)?;
        check_children(node, declaration)?;
        departures.check(node, declaration)?;
    }
    let mut warnings = departures.into_warnings();
    if options.strict && !warnings.is_empty() {
        let mut first = warnings.swap_remove(0);
        first.severity = Severity::Error;
        return Err(Invalid::from(first).into());
    }
    Ok(warnings)
}

fn check_root(root: Node<'_>) -> Result<(), Refusal> {
    let refuse = |message: String| Invalid::syntax(root.start_tag(), message);
    if root.name() != "route" {
        let message = format!("an XRL file has the root <route>, not <{}>", root.name());
        return Err(Refusal::Foreign(refuse(message)));
    }
    // Maps and message brokers have routes too.
    let is_xrl = |node: Node<'_>| dtd::ROUTING.contains(&node.name());
    match root.children().next().map(declaration_of) {
        Some(Err(unknown)) if !root.descendants().any(is_xrl) => Err(Refusal::Foreign(unknown)),
        _ => Ok(()),
    }
}

fn declaration_of(node: Node<'_>) -> Result<&'static Declaration, Invalid> {
    dtd::declaration(node.name()).ok_or_else(|| {
        let tags = dtd::DECLARATIONS.iter().map(|declared| declared.tag);
        let nearest = wording::nearest(node.name(), tags);
        let message = format!("XRL has no element <{}>", node.name());
        Invalid::syntax(node.start_tag(), message)
            .with_help(format!("did you mean {}?", tag_list(nearest)))
    })
}

fn tag_list<'a>(tags: impl IntoIterator<Item = &'a str>) -> String {
    wording::list(tags.into_iter().map(|tag| format!("<{tag}>")), "or")
}

fn check_children(node: Node<'_>, declaration: &Declaration) -> Result<(), Invalid> {
    let tag = declaration.tag;
    let content = declaration.content;
    let allowed = || match (content.has_routing, content.others) {
        (true, _) => "a routing element, such as <task> or <sequence>".to_owned(),
        (false, []) => "nothing".to_owned(),
        (false, others) => tag_list(others.iter().copied()),
    };
    for child in node.children() {
        let name = declaration_of(child)?.tag;
        if !content.tags().any(|allowed| allowed == name) {
            let message = format!("<{name}> cannot stand inside <{tag}>");
            return Err(Invalid::syntax(child.start_tag(), message)
                .with_help(format!("<{tag}> takes {}", allowed())));
        }
    }
    let mut children = node.children();
    match (declaration.count, children.next(), children.next()) {
        (Count::One | Count::AtLeastOne, None, _) => {
            let message = format!("<{tag}> is empty, but needs a child");
            Err(Invalid::syntax(node.start_tag(), message)
                .with_help(format!("remove it, or give it {}", allowed())))
        }
        (Count::One | Count::AtMostOne, _, Some(second)) => {
            let count = node.children().count();
            let message = format!("<{tag}> has {count} children, but takes only one");
            Err(Invalid::syntax(second.start_tag(), message)
                .with_help("wrap them in a <sequence> or a <parallel_sync>"))
        }
        _ => Ok(()),
    }
}

#[derive(Default)]
struct Departures<'a> {
    /// Each with the number of times that it occurs.
    warnings: Vec<(Finding, u64)>,
    by_message: HashMap<String, usize>,
    /// The tag of the first element with each name.
    ids: HashMap<&'a str, &'static str>,
}

impl<'a> Departures<'a> {
    fn check(&mut self, node: Node<'a>, declaration: &Declaration) -> Result<(), Invalid> {
        let tag = declaration.tag;
        for rule in declaration.attributes {
            self.check_presence(node, tag, rule)?;
        }
        for attribute in node.attributes() {
            let mut rules = declaration.attributes.iter();
            match rules.find(|rule| rule.name == attribute.name) {
                Some(rule) => self.check_value(tag, rule, attribute),
                None if is_about_xml(attribute.name) => {}
                None => self.undeclared(declaration, attribute),
            }
        }
        if !node.text().is_empty() {
            let message = format!("<{tag}> holds text, which has no meaning in XRL");
            self.warn(node.start_tag(), message, || None);
        }
        Ok(())
    }

    fn check_presence(
        &mut self,
        node: Node<'_>,
        tag: &str,
        rule: &AttributeRule,
    ) -> Result<(), Invalid> {
        let value = node.attribute(rule.name).map(str::trim);
        let message = || format!("<{tag}> lacks the attribute '{}'", rule.name);
        match (rule.presence, value) {
            (Presence::Essential, None | Some("")) => {
                return Err(Invalid::syntax(node.start_tag(), message()));
            }
            (Presence::Required, None) => self.warn(node.start_tag(), message(), || None),
            _ => {}
        }
        Ok(())
    }

    fn check_value(&mut self, tag: &'static str, rule: &AttributeRule, given: &'a Attribute<'a>) {
        let value = given.value.trim();
        if let Some(expected) = unmet_expectation(rule.value, value) {
            let message = format!(
                "the attribute '{}' of <{tag}> must be {expected}",
                rule.name
            );
            self.warn(given.value_span, message, || None);
        }
        if rule.value == Value::Id
            && let Some(earlier) = self.ids.insert(value, tag)
        {
            let name = wording::quote(value);
            let message = format!("<{tag}> repeats the name {name} of an earlier <{earlier}>");
            let help = (tag == "event" && earlier == tag)
                .then(|| "they count as one event, which either of them sets".to_owned());
            self.warn(given.value_span, message, || help);
        }
    }

    fn undeclared(&mut self, declaration: &Declaration, given: &Attribute<'_>) {
        let name = wording::quote(given.name);
        let message = format!("<{}> has no attribute {name}", declaration.tag);
        self.warn(given.value_span, message, || {
            let known = declaration.attributes.iter().map(|rule| rule.name);
            let nearest = wording::nearest(given.name, known);
            Some(format!("did you mean '{}'?", nearest.first()?))
        });
    }

    fn warn(&mut self, span: Span, message: String, help: impl FnOnce() -> Option<String>) {
        let index = *self
            .by_message
            .entry(message)
            .or_insert_with_key(|message| {
                let mut warning = Finding::warning(Kind::Syntax, message).at(span, "");
                warning.help = help();
                self.warnings.push((warning, 0));
                self.warnings.len() - 1
            });
        self.warnings[index].1 += 1;
    }

    fn into_warnings(self) -> Vec<Finding> {
        let counted = |(warning, count): (Finding, u64)| match count {
            1 => warning,
            _ => warning.with_detail(format!(
                "the same holds in {}",
                wording::count(count - 1, "more place")
            )),
        };
        self.warnings.into_iter().map(counted).collect()
    }
}

fn is_about_xml(attribute: &str) -> bool {
    let prefix = attribute.split_once(':').map(|(prefix, _)| prefix);
    attribute == "xmlns" || matches!(prefix, Some("xmlns" | "xml" | "xsi"))
}

/// What a value of this type must be, if `value` is not.
fn unmet_expectation(expected: Value, value: &str) -> Option<String> {
    let is_name_char = |c: char| c.is_alphanumeric() || "_-.:".contains(c) || c > '\u{bf}';
    let is_token = |text: &str| !text.is_empty() && text.chars().all(is_name_char);
    let starts_name = |c: char| !c.is_ascii_digit() && c != '-' && c != '.';
    let unless = |is_met: bool, expectation: &str| (!is_met).then(|| expectation.to_owned());
    match expected {
        Value::Text => None,
        Value::Id | Value::IdRef => unless(
            is_token(value) && value.starts_with(starts_name),
            "an XML name: one word that starts with a letter",
        ),
        Value::Token => unless(is_token(value), "one word"),
        Value::Tokens => unless(
            !value.is_empty() && value.split_whitespace().all(is_token),
            "words with spaces between them",
        ),
        Value::OneOf(choices) => {
            (!choices.contains(&value)).then(|| format!("one of {}", choices.join(", ")))
        }
    }
}
