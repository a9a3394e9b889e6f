mod enumeration;
mod reading;
mod splits;

use joinwise_net::Budget;

use crate::{Condition, Split, TooHard};

fn split_of(conditions: &[Condition]) -> Result<Split<'_>, TooHard> {
    Split::of(conditions, &Budget::unlimited())
}

fn parsed(texts: &[impl AsRef<str>]) -> Vec<Condition> {
    (texts
        .iter()
        .map(|text| Condition::parse(text.as_ref(), false)))
    .collect()
}

fn with_split<T>(texts: &[impl AsRef<str>], ask: impl FnOnce(&mut Split<'_>) -> T) -> T {
    ask(&mut split_of(&parsed(texts)).expect("it is small"))
}
