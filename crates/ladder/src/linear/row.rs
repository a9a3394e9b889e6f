//! A sparse vector of whole numbers.

use joinwise_net::Limit;

/// A factor for each of some variables. As an equation, it says that the terms add up to zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    /// Sorted, and with no factor of zero.
    terms: Vec<(usize, i128)>,
}

/// Names each variable at most once.
impl FromIterator<(usize, i128)> for Row {
    fn from_iter<I: IntoIterator<Item = (usize, i128)>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().filter(|term| term.1 != 0).collect();
        terms.sort_unstable();
        Self { terms }
    }
}

impl Row {
    pub fn terms(&self) -> &[(usize, i128)] {
        &self.terms
    }

    pub fn factor(&self, variable: usize) -> i128 {
        let found = self.terms.binary_search_by_key(&variable, |term| term.0);
        found.map_or(0, |at| self.terms[at].1)
    }

    /// The rows of the matrix whose columns these are.
    pub fn transposed<'a>(columns: impl IntoIterator<Item = &'a Self>, rows: usize) -> Vec<Self> {
        let mut rows = vec![Self::default(); rows];
        for (index, column) in columns.into_iter().enumerate() {
            for &(row, factor) in &column.terms {
                rows[row].terms.push((index, factor));
            }
        }
        rows
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = usize> + '_ {
        self.terms.iter().map(|term| term.0)
    }

    pub(crate) fn len(&self) -> usize {
        self.terms.len()
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        self.terms.retain(|term| keeps(term.0));
    }

    /// The same equation, with a positive factor for `variable`.
    pub(super) fn orient(&mut self, variable: usize) {
        let sign = self.factor(variable).signum();
        self.terms.iter_mut().for_each(|term| term.1 *= sign);
    }

    /// `times` this, plus `other_times` the other.
    pub(super) fn plus(&self, times: i128, other: &Self, other_times: i128) -> Result<Self, Limit> {
        let mut terms = Vec::with_capacity(self.len() + other.len());
        let (mut ours, mut theirs) = (&self.terms[..], &other.terms[..]);
        while let Some(variable) = (ours.first().into_iter().chain(theirs.first()))
            .map(|term| term.0)
            .min()
        {
            let take = |terms: &mut &[(usize, i128)], times: i128| match terms.split_first() {
                Some((&(first, factor), rest)) if first == variable => {
                    *terms = rest;
                    factor.checked_mul(times)
                }
                _ => Some(0),
            };
            let both = take(&mut ours, times).zip(take(&mut theirs, other_times));
            match both.and_then(|(one, other)| one.checked_add(other)) {
                // The least number has no opposite.
                None | Some(i128::MIN) => return Err(Limit::States),
                Some(0) => {}
                Some(factor) => terms.push((variable, factor)),
            }
        }
        Ok(Self { terms })
    }

    /// A positive multiple of this row, in which a multiple of `pivot` cancels `variable`, in lowest
    /// terms. The pivot has a positive factor for the variable.
    pub(super) fn without(&self, variable: usize, pivot: &Self) -> Result<Self, Limit> {
        let mut row = self.plus(pivot.factor(variable), pivot, -self.factor(variable))?;
        let mut divisor = 0;
        for &(_, factor) in &row.terms {
            divisor = num_integer::gcd(divisor, factor);
            if divisor == 1 {
                return Ok(row);
            }
        }
        row.terms.iter_mut().for_each(|term| term.1 /= divisor);
        Ok(row)
    }

    /// Makes [`Row::without`] of it, if it has the variable. Returns the steps that this took.
    pub(super) fn eliminate(&mut self, variable: usize, pivot: &Self) -> Result<usize, Limit> {
        if self.factor(variable) == 0 {
            return Ok(1);
        }
        let steps = 4 * (self.len() + pivot.len());
        *self = self.without(variable, pivot)?;
        Ok(steps)
    }
}
