//! The text of a LoLA net as lists of names.

use joinwise_model::{Invalid, Span, wording};
use joinwise_net::Budget;

use crate::limits;

pub(super) struct File<'a> {
    pub places: Vec<List<'a>>,
    pub marking: List<'a>,
    pub transitions: Vec<Transition<'a>>,
}

pub(super) struct Transition<'a> {
    pub name: &'a str,
    /// The keyword and the name.
    pub head: Span,
    /// What it consumes, and what it produces.
    pub arcs: [List<'a>; 2],
}

pub(super) struct List<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Where its semicolon is.
    pub end: usize,
}

/// A place, as `p` or `p: 2`.
pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub count: Option<&'a str>,
    pub span: Span,
}

/// No name can be one of these, so a missing semicolon is found where it is missing.
const KEYWORDS: [&str; 6] = [
    "PLACE",
    "SAFE",
    "MARKING",
    "TRANSITION",
    "CONSUME",
    "PRODUCE",
];

pub(super) fn opens(text: &str) -> bool {
    Parser::new(text, &Budget::unlimited()).is_ok_and(|parser| parser.token == "PLACE")
}

pub(super) fn parse<'a>(text: &'a str, budget: &Budget) -> Result<File<'a>, Invalid> {
    let mut parser = Parser::new(text, budget)?;
    parser.require("PLACE")?;
    let mut places = Vec::new();
    while !parser.accept("MARKING")? {
        // A bound is a promise to LoLA about memory, and holds back no transition.
        if parser.accept("SAFE")? && !parser.accept(":")? {
            parser.word("a bound or `:`")?;
            parser.require(":")?;
        }
        let first = parser.word("a place or `MARKING`")?;
        places.push(parser.list_from(Some(first), false)?);
    }
    let marking = parser.list()?;
    let mut transitions = Vec::new();
    while !parser.token.is_empty() {
        transitions.push(parser.transition()?);
    }
    Ok(File {
        places,
        marking,
        transitions,
    })
}

/// Looks one token ahead.
struct Parser<'a, 'budget> {
    text: &'a str,
    /// A slice of the text; empty at its end.
    token: &'a str,
    tokens_read: usize,
    budget: &'budget Budget,
}

fn ends_word(sign: char) -> bool {
    sign.is_whitespace() || ",;:(){}".contains(sign)
}

impl<'a, 'budget> Parser<'a, 'budget> {
    fn new(text: &'a str, budget: &'budget Budget) -> Result<Self, Invalid> {
        let mut parser = Self {
            text,
            token: &text[..0],
            tokens_read: 0,
            budget,
        };
        parser.advance()?;
        Ok(parser)
    }

    fn transition(&mut self) -> Result<Transition<'a>, Invalid> {
        let start = self.span(self.token).start;
        self.require("TRANSITION")?;
        let name = self.word("a name")?;
        // Fairness restricts infinite runs only, and soundness speaks of none.
        if self.accept("WEAK")? || self.accept("STRONG")? {
            self.require("FAIR")?;
        }
        self.require("CONSUME")?;
        let consumed = self.list()?;
        self.require("PRODUCE")?;
        Ok(Transition {
            name,
            head: Span::new(start, self.span(name).end),
            arcs: [consumed, self.list()?],
        })
    }

    fn list(&mut self) -> Result<List<'a>, Invalid> {
        let first = (self.token != ";").then(|| self.word("a place or `;`"));
        self.list_from(first.transpose()?, true)
    }

    fn list_from(
        &mut self,
        mut next: Option<&'a str>,
        has_counts: bool,
    ) -> Result<List<'a>, Invalid> {
        let mut entries = Vec::new();
        while let Some(name) = next {
            let count = (has_counts && self.accept(":")?)
                .then(|| self.word("a number"))
                .transpose()?;
            let span = Span::new(self.span(name).start, self.span(count.unwrap_or(name)).end);
            entries.push(Entry { name, count, span });
            next = self
                .accept(",")?
                .then(|| self.word("a place"))
                .transpose()?;
        }
        let end = self.span(self.token).start;
        match self.accept(";")? {
            true => Ok(List { entries, end }),
            false => Err(self.expected("`,` or `;`")),
        }
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str, Invalid> {
        let word = self.token;
        if word.is_empty() || word.starts_with(ends_word) || KEYWORDS.contains(&word) {
            return Err(self.expected(wanted));
        }
        self.advance().map(|()| word)
    }

    fn accept(&mut self, token: &str) -> Result<bool, Invalid> {
        let is_next = self.token == token;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn require(&mut self, token: &str) -> Result<(), Invalid> {
        let is_there = self.accept(token)?.then_some(());
        is_there.ok_or_else(|| self.expected(&format!("`{token}`")))
    }

    fn advance(&mut self) -> Result<(), Invalid> {
        const COMMENTS: [(&str, &str); 2] = [("{", "}"), ("/*", "*/")];
        self.tokens_read += 1;
        limits::check_budget(self.budget, self.tokens_read, self.span(self.token))?;
        let mut rest = self.text[self.span(self.token).end..].trim_start();
        while let Some((start, end)) = COMMENTS.iter().find(|(start, _)| rest.starts_with(start)) {
            let (opening, inside) = rest.split_at(start.len());
            let unclosed = || Invalid::syntax(self.span(opening), "this comment is never closed");
            rest = inside.split_once(end).ok_or_else(unclosed)?.1.trim_start();
        }
        let word = rest.find(ends_word).unwrap_or(rest.len());
        self.token = &rest[..word.max(1).min(rest.len())];
        Ok(())
    }

    fn span(&self, part: &str) -> Span {
        Span::of_slice(self.text, part)
    }

    fn expected(&self, wanted: &str) -> Invalid {
        let found = match self.token {
            "" => "the end of the file".to_owned(),
            token => wording::quote(&token.chars().take(40).collect::<String>()),
        };
        let message = format!("expected {wanted}, but found {found}");
        let invalid = Invalid::syntax(self.span(self.token), message);
        match self.token {
            "SORT" | "FUNCTION" | "VAR" => {
                invalid.with_help("unfold a high-level net to a place/transition net")
            }
            _ => invalid,
        }
    }
}
