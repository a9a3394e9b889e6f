//! The tests of variables that are understood. Each function gives `None` for anything else.

use super::Token;
use crate::Value;
use crate::expression::Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::expression::{Dialect, Expression, Operand, Predicate, Relation, Test};

pub(super) fn test(tokens: &[Token], dialect: Dialect) -> Option<Expression> {
    match tokens {
        [flag] => of_variable(flag, Predicate::IsTrue),
        [Token::Empty, variable] => of_variable(variable, Predicate::IsEmpty),
        [left, Token::Relation(relation), right] => comparison(left, *relation, right),
        [left, Token::Is, right] if is_singleton(right) => comparison(left, Equal, right),
        [left, Token::Is, Token::LooseNot, right] if is_singleton(right) => {
            comparison(left, Unequal, right)
        }
        [
            low,
            Token::Relation(lower),
            middle,
            Token::Relation(upper),
            high,
        ] if dialect == Dialect::Script && lower.is_order() && upper.is_order() => {
            within(middle, [(lower.mirrored(), low), (*upper, high)])
        }
        [subject, Token::Between, low, Token::And, high] => {
            within(subject, [(AtLeast, low), (AtMost, high)])
        }
        [subject, Token::In, set @ ..] if dialect == Dialect::Feel => unary_tests(subject, set),
        [subject, Token::In, list] => membership(subject, list),
        [subject, Token::LooseNot, Token::In, list] => Some(membership(subject, list)?.negated()),
        [
            left,
            Token::Dot,
            Token::Name(method),
            right @ Token::Group('(', ..),
        ] if method == "equals" && (is_text(left) || is_text(right)) => {
            comparison(left, Equal, right)
        }
        _ => None,
    }
}

fn operand(token: &Token) -> Option<Operand> {
    match token {
        Token::Name(name) => Some(Operand::Variable(name.clone())),
        Token::Literal(value) => Some(Operand::Literal(value.clone())),
        Token::Group('(', inner, ')') if inner.len() == 1 => operand(&inner[0]),
        _ => None,
    }
}

/// Python's `is` means `==` only for these.
fn is_singleton(token: &Token) -> bool {
    matches!(token, Token::Literal(Value::Null | Value::Boolean(_)))
}

/// On numbers, Java's `equals` also compares their classes.
fn is_text(token: &Token) -> bool {
    matches!(operand(token), Some(Operand::Literal(Value::Text(_))))
}

fn of_variable(token: &Token, predicate: Predicate) -> Option<Expression> {
    match operand(token)? {
        Operand::Variable(variable) => Some(Expression::Test(Test {
            variable,
            predicate,
        })),
        Operand::Literal(_) => None,
    }
}

fn comparison(left: &Token, relation: Relation, right: &Token) -> Option<Expression> {
    of_variable(left, Predicate::Compares(relation, operand(right)?)).or_else(|| {
        of_variable(
            right,
            Predicate::Compares(relation.mirrored(), operand(left)?),
        )
    })
}

fn within(subject: &Token, bounds: [(Relation, &Token); 2]) -> Option<Expression> {
    let bounds = bounds.map(|(relation, bound)| comparison(subject, relation, bound));
    Some(Expression::All(bounds.into_iter().collect::<Option<_>>()?))
}

/// A list, a tuple or a set. `("ab")` is none: Python looks for a substring there.
fn membership(subject: &Token, list: &Token) -> Option<Expression> {
    match list {
        Token::Group(open, items, _) if *open != '(' || items.contains(&Token::Comma) => {
            any_of(items, |item| equality(subject, item))
        }
        _ => None,
    }
}

fn any_of(items: &[Token], test: impl Fn(&[Token]) -> Option<Expression>) -> Option<Expression> {
    let items = items.strip_suffix(&[Token::Comma]).unwrap_or(items);
    let tests = items.split(|token| *token == Token::Comma).map(test);
    Some(Expression::Any(tests.collect::<Option<_>>()?))
}

fn equality(subject: &Token, item: &[Token]) -> Option<Expression> {
    match item {
        [item] => comparison(subject, Equal, item),
        _ => None,
    }
}

/// What follows FEEL's `in`. A variable there may hold a list or a range, so it is not understood.
fn unary_tests(subject: &Token, tests: &[Token]) -> Option<Expression> {
    match tests {
        [literal @ Token::Literal(_)] => comparison(subject, Equal, literal),
        [Token::Relation(relation), bound] if relation.is_order() => {
            comparison(subject, *relation, bound)
        }
        [Token::Group(open, inner, close)] => match (open, &inner[..]) {
            ('{', _) => None,
            (_, [low, Token::Range, high]) => {
                let lower = if *open == '[' { AtLeast } else { Greater };
                let upper = if *close == ']' { AtMost } else { Less };
                within(subject, [(lower, low), (upper, high)])
            }
            ('(', _) => any_of(inner, |item| unary_tests(subject, item)),
            _ => any_of(inner, |item| equality(subject, item)),
        },
        _ => None,
    }
}
