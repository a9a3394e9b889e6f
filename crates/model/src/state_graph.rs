//! A model's states and steps in its own names, ready to draw.

#[derive(Clone, Debug)]
pub struct StateGraph {
    /// Says what kind of graph it is, and what its marks mean.
    pub caption: String,
    pub states: Vec<GraphState>,
    /// From a state to a state, with the names of all the steps between the two.
    pub edges: Vec<(usize, usize, String)>,
}

#[derive(Clone, Debug)]
pub struct GraphState {
    /// Its tokens, and on a second line whatever else there is to say of it.
    pub label: String,
    pub fate: Option<Fate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Final,
    /// Nothing is enabled, short of a final marking.
    Dead,
    /// Steps remain, but no run completes.
    Doomed,
}

impl Fate {
    pub const ALL: [Self; 3] = [Self::Final, Self::Dead, Self::Doomed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Final => "final",
            Self::Dead => "dead",
            Self::Doomed => "doomed",
        }
    }
}
