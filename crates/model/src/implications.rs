//! Rules of the form "if this and that hold, so does a third" (Horn clauses), and all that follows
//! from them.

/// An index among the facts of one set of [`Implications`].
pub type Fact = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Implications {
    facts: Fact,
    rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Rule {
    conclusion: Fact,
    premises: [Fact; 2],
}

/// The premise of a rule that has none.
const TRUE: Fact = Fact::MAX;

impl Implications {
    pub fn over(facts: usize) -> Self {
        Self {
            facts: facts as Fact,
            rules: Vec::new(),
        }
    }

    pub fn new_fact(&mut self) -> Fact {
        self.facts += 1;
        self.facts - 1
    }

    /// `conclusion` holds if all the `premises` do.
    pub fn add(&mut self, conclusion: Fact, premises: impl IntoIterator<Item = Fact>) {
        let mut pair = [TRUE; 2];
        for premise in premises {
            if pair[1] != TRUE {
                let both = self.new_fact();
                self.add(both, pair);
                pair[0] = both;
            }
            pair = [premise, pair[0]];
        }
        self.rules.push(Rule {
            conclusion,
            premises: pair,
        });
    }

    /// Takes in the rules of `other`, and returns what to add to its facts.
    pub fn append(&mut self, other: &Self) -> Fact {
        let offset = self.facts;
        let shifted = |fact| if fact == TRUE { TRUE } else { fact + offset };
        self.rules.extend(other.rules.iter().map(|rule| Rule {
            conclusion: shifted(rule.conclusion),
            premises: rule.premises.map(shifted),
        }));
        self.facts += other.facts;
        offset
    }

    /// Only the rules that the `goals` hang on, none of which may follow as it is.
    pub fn narrowed_to(&self, goals: impl IntoIterator<Item = Fact>) -> Self {
        let holds = self.follow([]);
        let mut all = self.rules.clone();
        all.sort_unstable_by_key(|rule| rule.conclusion);
        let (mut rules, mut is_seen) = (Vec::new(), holds.clone());
        let mut pending = Vec::from_iter(goals);
        while let Some(fact) = pending.pop() {
            if fact == TRUE || std::mem::replace(&mut is_seen[fact as usize], true) {
                continue;
            }
            let first = all.partition_point(|rule| rule.conclusion < fact);
            for mut rule in all[first..]
                .iter()
                .copied()
                .take_while(|it| it.conclusion == fact)
            {
                let is_settled = |it: Fact| it == TRUE || holds[it as usize];
                rule.premises = rule
                    .premises
                    .map(|it| if is_settled(it) { TRUE } else { it });
                pending.extend(rule.premises);
                rules.push(rule);
            }
        }
        rules.shrink_to_fit();
        Self { rules, ..*self }
    }

    /// By fact: whether it follows from the rules and the `given` facts.
    pub fn follow(&self, given: impl IntoIterator<Item = Fact>) -> Vec<bool> {
        let mut uses: Vec<(Fact, &Rule)> = (self.rules.iter())
            .flat_map(|rule| rule.premises.map(|premise| (premise, rule)))
            .collect();
        uses.sort_unstable_by_key(|it| it.0);
        let mut holds = vec![false; self.facts as usize];
        let mut pending = Vec::from_iter(given);
        pending.iter().for_each(|&fact| holds[fact as usize] = true);
        pending.push(TRUE);
        while let Some(fact) = pending.pop() {
            let first = uses.partition_point(|it| it.0 < fact);
            for (_, rule) in uses[first..].iter().take_while(|it| it.0 == fact) {
                if (rule.premises.iter()).all(|&it| it == TRUE || holds[it as usize])
                    && !std::mem::replace(&mut holds[rule.conclusion as usize], true)
                {
                    pending.push(rule.conclusion);
                }
            }
        }
        holds
    }
}
