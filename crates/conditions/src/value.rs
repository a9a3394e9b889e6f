//! What a variable can hold. Numbers are exact.

use std::fmt::{self, Display, Formatter};

use num_rational::BigRational;

pub(crate) type Number = BigRational;

/// No engine holds more digits than this, or a larger exponent.
const MOST_DIGITS: usize = 40;

/// Null is the least value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Null,
    Text(String),
    Boolean(bool),
    /// It has finitely many decimal digits.
    Number(Number),
}

pub(crate) fn whole(number: usize) -> Number {
    Number::from_integer(number.into())
}

/// Reads `-12.5e3` and `0.000_5`.
pub(crate) fn decimal(text: &str) -> Option<Number> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent: i32 = exponent.parse().ok()?;
    if mantissa.len().max(exponent.unsigned_abs() as usize) > MOST_DIGITS {
        return None;
    }
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = Number::from_integer(format!("{units}{decimals}").parse().ok()?);
    let places = decimals.bytes().filter(u8::is_ascii_digit).count();
    Some(match exponent - places as i32 {
        0 => digits,
        shift => digits * whole(10).pow(shift),
    })
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Boolean(flag) => write!(f, "{flag}"),
            Self::Number(number) => write_decimal(f, number),
        }
    }
}

fn write_decimal(f: &mut Formatter<'_>, number: &Number) -> fmt::Result {
    let (mut scaled, mut decimals) = (number.clone(), 0);
    while !scaled.is_integer() {
        scaled *= whole(10);
        decimals += 1;
    }
    let digits = format!("{:01$}", scaled.numer().magnitude(), decimals + 1);
    let (units, decimals) = digits.split_at(digits.len() - decimals);
    let sign = if *number < whole(0) { "-" } else { "" };
    let point = if decimals.is_empty() { "" } else { "." };
    write!(f, "{sign}{units}{point}{decimals}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_underscore_is_no_digit() {
        assert_eq!(decimal("0.000_5"), Some(whole(5) / whole(10_000)));
        assert_eq!(decimal("1_000"), Some(whole(1_000)));
    }
}
