//! NuSMV's syntax for CTL, and the business rules.
//!
//! From the loosest binding to the tightest: `->` (to the right), `<->`, `|`, `&`, and then `!`
//! with the temporal operators.

use joinwise_formats::limits;
use joinwise_model::{Invalid, Span, wording};

use super::cursor::Cursor;
use crate::formula::{Atom, Body, Comparison, Formula, Paths, Predicate, Relation, Rule};

const RULES: [(&str, Rule); 6] = [
    ("always", Rule::Always),
    ("never", Rule::Never),
    ("together", Rule::Together),
    ("exclusive", Rule::Exclusive),
    ("requires", Rule::Requires),
    ("one_of", Rule::OneOf),
];

const KEYWORDS: [&str; 16] = [
    "EX", "AX", "EF", "AF", "EG", "AG", "TRUE", "FALSE", "initial", "final", "deadlock", "marked",
    "tokens", "enabled", "running", "done",
];

pub(super) fn parse(mut cursor: Cursor<'_>) -> Result<(Body, Vec<Atom>, Span), Invalid> {
    if ["SPEC", "CTLSPEC"].contains(&cursor.peek_word()) {
        cursor.word();
    }
    let start = cursor.offset();
    let mut parser = Parser {
        cursor,
        atoms: Vec::new(),
        depth: 0,
    };
    let (body, may_follow) = match rule_named(cursor.peek_word()) {
        Some(rule) => (Body::Rule(parser.rule(rule)?), "the end of the rule"),
        None => (Body::Ctl(parser.implication()?), "`&`, `|`, `->` or `<->`"),
    };
    let span = parser.cursor.span_since(start);
    parser.cursor.eat(";");
    if !parser.cursor.is_at_end() {
        return Err(parser.cursor.expected(may_follow));
    }
    Ok((body, parser.atoms, span))
}

fn rule_named(word: &str) -> Option<Rule> {
    let named = RULES.iter().find(|(name, _)| *name == word);
    named.map(|&(_, rule)| rule)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    atoms: Vec<Atom>,
    depth: usize,
}

type Parsed = Result<Formula, Invalid>;

impl Parser<'_> {
    fn rule(&mut self, rule: Rule) -> Result<Rule, Invalid> {
        let start = self.cursor.offset();
        let word = self.cursor.word();
        self.cursor.expect("(")?;
        self.argument(Predicate::Done)?;
        while self.cursor.eat(",") {
            self.argument(Predicate::Done)?;
        }
        self.close_arguments()?;
        let wanted = match (rule, self.atoms.len()) {
            (Rule::Always | Rule::Never, 2..) => "one name",
            (Rule::Requires, 1 | 3..) => "two names",
            (Rule::Together | Rule::Exclusive, 1) => "two names or more",
            _ => return Ok(rule),
        };
        let message = format!("`{word}` takes {wanted}");
        Err(Invalid::syntax(self.cursor.span_since(start), message))
    }

    fn implication(&mut self) -> Parsed {
        let premise = self.equivalence()?;
        if !self.cursor.eat("->") {
            return Ok(premise);
        }
        Ok(premise.implies(self.nested(Self::implication)?))
    }

    /// `<->` is associative, so its grouping does not matter.
    fn equivalence(&mut self) -> Parsed {
        let left = self.list("|", Formula::Any, Self::conjunction)?;
        if !self.cursor.eat("<->") {
            return Ok(left);
        }
        let right = self.nested(Self::equivalence)?;
        Ok(Formula::Iff(Box::new([left, right])))
    }

    fn conjunction(&mut self) -> Parsed {
        self.list("&", Formula::All, Self::operand)
    }

    fn list(
        &mut self,
        separator: &str,
        combine: fn(Vec<Formula>) -> Formula,
        part: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        while self.cursor.eat(separator) {
            parts.push(part(self)?);
        }
        Ok(<[_; 1]>::try_from(parts).map_or_else(combine, |[only]| only))
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        limits::check_nesting(self.depth, Span::at(self.cursor.offset()))?;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    fn operand(&mut self) -> Parsed {
        if self.cursor.eat("!") {
            return Ok(self.nested(Self::operand)?.negated());
        }
        if self.cursor.eat("(") {
            let inner = self.nested(Self::implication)?;
            self.cursor.expect(")")?;
            return Ok(inner);
        }
        let before = self.cursor;
        let word = self.cursor.word();
        let paths = match word.starts_with('E') {
            true => Paths::Some,
            false => Paths::All,
        };
        let operator = match word {
            "EX" | "AX" => Formula::Next,
            "EF" | "AF" => Formula::Finally,
            "EG" | "AG" => Formula::Globally,
            "E" | "A" => return self.until(paths),
            "" => return Err(before.expected("a formula")),
            _ => return self.atom(word, self.cursor.span_since(before.offset())),
        };
        Ok(operator(paths, Box::new(self.nested(Self::operand)?)))
    }

    fn until(&mut self, paths: Paths) -> Parsed {
        self.cursor.expect("[")?;
        let meanwhile = self.nested(Self::implication)?;
        if self.cursor.peek_word() != "U" {
            return Err(self.cursor.expected("`U`"));
        }
        self.cursor.word();
        let target = self.nested(Self::implication)?;
        self.cursor.expect("]")?;
        Ok(Formula::Until(paths, Box::new([meanwhile, target])))
    }

    fn atom(&mut self, word: &str, span: Span) -> Parsed {
        let predicate = match word {
            "TRUE" | "true" => return Ok(Formula::Constant(true)),
            "FALSE" | "false" => return Ok(Formula::Constant(false)),
            "initial" => return Ok(Formula::Initial),
            "final" => return Ok(Formula::Final),
            "deadlock" => return Ok(Formula::Deadlock),
            "marked" | "tokens" => Predicate::Tokens(Comparison::MARKED),
            "enabled" => Predicate::Enabled,
            "running" => Predicate::Running,
            "done" => Predicate::Done,
            _ => return Err(unknown_word(word, span)),
        };
        self.cursor.expect("(")?;
        let index = self.argument(predicate)?;
        self.close_arguments()?;
        if word == "tokens" {
            self.atoms[index].predicate = Predicate::Tokens(self.comparison()?);
        }
        Ok(Formula::Atom(index))
    }

    fn argument(&mut self, predicate: Predicate) -> Result<usize, Invalid> {
        let name = self.cursor.name()?;
        self.atoms.push(Atom { predicate, name });
        Ok(self.atoms.len() - 1)
    }

    fn close_arguments(&mut self) -> Result<(), Invalid> {
        let has_more_words = !self.cursor.peek_word().is_empty();
        self.cursor
            .expect(")")
            .map_err(|error| match has_more_words {
                true => error.with_help("put a label of several words in quotes"),
                false => error,
            })
    }

    fn comparison(&mut self) -> Result<Comparison, Invalid> {
        let mut relations = Relation::ALL.into_iter();
        let Some(relation) = relations.find(|relation| self.cursor.eat(relation.symbol())) else {
            return Err(self.cursor.expected("a comparison, such as `>= 2`"));
        };
        let Ok(bound) = self.cursor.peek_word().parse() else {
            return Err(self.cursor.expected("a number of tokens"));
        };
        self.cursor.word();
        Ok(Comparison { relation, bound })
    }
}

fn unknown_word(word: &str, span: Span) -> Invalid {
    if rule_named(word).is_some() {
        let message = format!("the rule `{word}` cannot be part of a formula");
        return Invalid::syntax(span, message).with_help("give it as a formula of its own");
    }
    let typed = word.to_lowercase();
    let is_near = |known: &&str| {
        typed.len() < 20
            && strsim::osa_distance(&typed, &known.to_lowercase()) <= typed.len().div_ceil(4)
    };
    let known = KEYWORDS.into_iter().chain(RULES.map(|(name, _)| name));
    let nearest = wording::nearest(word, known.filter(is_near)).into_iter();
    let nearest = wording::list(nearest.map(|word| format!("`{word}`")), "or");
    let is_operator = |pair: &[u8]| matches!(pair, [b'A' | b'E', b'X' | b'F' | b'G']);
    let help = match word {
        _ if typed == "not" => "negation is written `!`".to_owned(),
        _ if word.as_bytes().chunks(2).all(is_operator) => {
            "put a space between two operators".to_owned()
        }
        _ if nearest.is_empty() => {
            format!("an element's name goes inside an atom, as in `done({word})`")
        }
        _ => format!("did you mean {nearest}?"),
    };
    Invalid::syntax(span, format!("`{word}` is no operator or atom")).with_help(help)
}
