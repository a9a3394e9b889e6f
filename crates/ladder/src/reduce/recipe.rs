//! What each transition of a reduced net stands for.
//!
//! Rules push recipes on a stack, each made of earlier ones; the first are the user's transitions.
//! Read from the top down, the stack gives the run that a reduced transition abbreviates, and the
//! user's transitions that can fire if it can.

use hashbrown::HashMap;
use joinwise_net::effort::ladder::LONGEST_WITNESS;
use joinwise_net::{Budget, Goal, Limit, Net, TransitionId, index_type};

index_type!(
    /// A position in [`Recipes`].
    RecipeId
);

#[derive(Clone, Copy)]
struct Recipe {
    /// A run is `first` once, then `second` this many times. With 0, `second` is not in the run,
    /// but can fire if `first` can.
    parts: Option<(RecipeId, RecipeId, u32)>,
    length: u64,
    /// It represents a member of some must-fire group.
    must_fire: bool,
}

pub struct Recipes {
    stack: Vec<Recipe>,
    /// Known to fire, whatever the reduced net does.
    certain: Vec<RecipeId>,
}

/// Which transitions of the reduced net represent a recipe. `None`: it fires for certain.
pub type Representatives = Option<Vec<TransitionId>>;

impl Recipes {
    pub fn new(net: &Net, goal: &Goal) -> Self {
        let original = Recipe {
            parts: None,
            length: 1,
            must_fire: false,
        };
        let mut stack = vec![original; net.transition_count()];
        for member in goal.must_fire.iter().flatten() {
            stack[member.index()].must_fire = true;
        }
        Self {
            stack,
            certain: Vec::new(),
        }
    }

    pub fn original(transition: TransitionId) -> RecipeId {
        RecipeId::new(transition.index())
    }

    pub fn must_fire(&self, recipe: RecipeId) -> bool {
        self.stack[recipe.index()].must_fire
    }

    /// `first`, then `second` that many times.
    pub fn sequence(&mut self, first: RecipeId, second: RecipeId, times: u32) -> RecipeId {
        let (head, tail) = (self.stack[first.index()], self.stack[second.index()]);
        let repeated = tail.length.saturating_mul(times.into());
        self.stack.push(Recipe {
            parts: Some((first, second, times)),
            length: head.length.saturating_add(repeated),
            must_fire: head.must_fire || tail.must_fire,
        });
        RecipeId::new(self.stack.len() - 1)
    }

    /// The run of `shown`, representing `other` as well.
    pub fn representing(&mut self, shown: RecipeId, other: RecipeId) -> RecipeId {
        if self.must_fire(other) {
            self.sequence(shown, other, 0)
        } else {
            shown
        }
    }

    /// The shorter of two runs with the same effect, representing both.
    pub fn either(&mut self, one: RecipeId, other: RecipeId) -> RecipeId {
        if self.stack[other.index()].length < self.stack[one.index()].length {
            self.representing(other, one)
        } else {
            self.representing(one, other)
        }
    }

    pub fn mark_certain(&mut self, recipe: RecipeId) {
        self.certain.push(recipe);
    }

    /// The user's transitions for a run of recipes, or `None` if there would be too many.
    pub fn expand(&self, run: &[RecipeId]) -> Option<Vec<TransitionId>> {
        let lengths = run.iter().map(|recipe| self.stack[recipe.index()].length);
        if lengths.fold(0, u64::saturating_add) > LONGEST_WITNESS {
            return None;
        }
        let mut steps = Vec::new();
        let mut pending: Vec<RecipeId> = run.iter().rev().copied().collect();
        while let Some(recipe) = pending.pop() {
            match self.stack[recipe.index()].parts {
                None => steps.push(TransitionId::new(recipe.index())),
                Some((first, second, times)) => {
                    pending.extend(std::iter::repeat_n(second, times as usize));
                    pending.push(first);
                }
            }
        }
        Some(steps)
    }

    /// For each of `groups`, an index into the returned list of distinct sets of representatives.
    /// `kept` has the recipe of each transition of the reduced net.
    pub fn representatives(
        &self,
        kept: &[RecipeId],
        groups: &[Vec<TransitionId>],
        budget: &Budget,
    ) -> Result<(Vec<usize>, Vec<Representatives>), Limit> {
        let mut sets = Sets::default();
        let mut inherited = vec![Inherited::Nothing; self.stack.len()];
        for (index, recipe) in kept.iter().enumerate() {
            inherited[recipe.index()].add(sets.intern(Some(vec![TransitionId::new(index)])));
        }
        for recipe in &self.certain {
            inherited[recipe.index()].add(sets.intern(None));
        }
        for (index, recipe) in self.stack.iter().enumerate().rev() {
            let (Some((first, second, _)), true) = (recipe.parts, recipe.must_fire) else {
                continue;
            };
            let set = sets.union(inherited[index].as_slice(), budget)?;
            inherited[first.index()].add(set);
            inherited[second.index()].add(set);
        }
        let mut members = Vec::new();
        let of_group = |group: &Vec<TransitionId>| {
            members.clear();
            members.extend(
                group
                    .iter()
                    .flat_map(|step| inherited[step.index()].as_slice()),
            );
            sets.union(&members, budget)
        };
        let indices = groups.iter().map(of_group).collect::<Result<_, _>>()?;
        Ok((indices, sets.list))
    }
}

/// The sets that reach a recipe from those made of it. Nearly always there is one.
#[derive(Clone)]
enum Inherited {
    Nothing,
    One([usize; 1]),
    Many(Vec<usize>),
}

impl Inherited {
    fn add(&mut self, set: usize) {
        match self {
            Self::Nothing => *self = Self::One([set]),
            Self::One([known]) if *known == set => {}
            Self::One([known]) => *self = Self::Many(vec![*known, set]),
            Self::Many(known) => known.push(set),
        }
    }

    fn as_slice(&self) -> &[usize] {
        match self {
            Self::Nothing => &[],
            Self::One(set) => set,
            Self::Many(sets) => sets,
        }
    }
}

/// Sets of representatives, each stored once.
#[derive(Default)]
struct Sets {
    list: Vec<Representatives>,
    index: HashMap<Representatives, usize>,
}

impl Sets {
    fn intern(&mut self, set: Representatives) -> usize {
        *self.index.entry(set).or_insert_with_key(|set| {
            self.list.push(set.clone());
            self.list.len() - 1
        })
    }

    fn union(&mut self, sets: &[usize], budget: &Budget) -> Result<usize, Limit> {
        if let [first, rest @ ..] = sets
            && rest.iter().all(|set| set == first)
        {
            return Ok(*first);
        }
        budget.check()?;
        let mut all = Vec::new();
        for &set in sets {
            match &self.list[set] {
                Some(steps) => all.extend(steps),
                None => return Ok(set),
            }
        }
        all.sort_unstable();
        all.dedup();
        Ok(self.intern(Some(all)))
    }
}
