//! The ids and labels that places and transitions are exported under.

use std::ops::Index;

use hashbrown::HashMap;
use joinwise_model::{Model, StepRole};
use joinwise_net::{PlaceId, TransitionId};

/// Ids that are distinct, and legal in one format.
pub(crate) struct Ids {
    places: Vec<String>,
    transitions: Vec<String>,
    /// With the last suffix that was tried on each.
    taken: HashMap<String, u32>,
}

impl Ids {
    /// Keeps each id that `is_legal`, and mends the others with [`xml_id`].
    pub(crate) fn new(model: &Model, is_legal: impl Fn(&str) -> bool) -> Self {
        let places = model.origins.places.iter().map(|origin| &origin.id);
        let own = places.chain(model.origins.steps.iter().map(|origin| &origin.id));
        let kept = own.clone().filter(|id| is_legal(id));
        let mut ids = Self {
            places: Vec::new(),
            transitions: Vec::new(),
            taken: kept.map(|id| (id.clone(), 1)).collect(),
        };
        let mend = |id: &str| match xml_id(id) {
            mended if is_legal(&mended) => mended,
            mended => format!("_{mended}"),
        };
        let mut all: Vec<String> = own
            .map(|id| {
                if is_legal(id) {
                    id.clone()
                } else {
                    ids.fresh(mend(id))
                }
            })
            .collect();
        ids.transitions = all.split_off(model.net.place_count());
        ids.places = all;
        ids
    }

    /// `wanted`, with a number after it if it is taken.
    pub(crate) fn fresh(&mut self, wanted: String) -> String {
        let mut id = wanted.clone();
        while self.taken.contains_key(&id) {
            let suffix = self.taken.entry_ref(&wanted).or_insert(1);
            *suffix += 1;
            id = format!("{wanted}_{suffix}");
        }
        self.taken.insert(id.clone(), 1);
        id
    }
}

impl Index<PlaceId> for Ids {
    type Output = str;

    fn index(&self, place: PlaceId) -> &str {
        &self.places[place.index()]
    }
}

impl Index<TransitionId> for Ids {
    type Output = str;

    fn index(&self, transition: TransitionId) -> &str {
        &self.transitions[transition.index()]
    }
}

/// The nearest name that XML's `ID` type allows.
pub(crate) fn xml_id(text: &str) -> String {
    let mended = text
        .chars()
        .map(|sign| if continues_name(sign) { sign } else { '_' });
    let lead =
        (!text.starts_with(|sign| starts_name(sign) || !continues_name(sign))).then_some('_');
    lead.into_iter().chain(mended).collect()
}

pub(crate) fn is_xml_id(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

/// Letters that every edition of XML allows. Validators still hold names to the narrowest.
fn starts_name(sign: char) -> bool {
    let is_in_range = matches!(
        sign,
        'A'..='z' | 'À'..='ı' | 'Ĵ'..='ľ' | 'Ł'..='ň' | 'Ŋ'..='ž' | 'Έ'..='ώ' | 'Ў'..='я' | 'ё'..='ќ'
            | '\u{5D0}'..='\u{5EA}' | '\u{621}'..='\u{63A}' | '\u{641}'..='\u{64A}'
            | 'ぁ'..='ゔ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣'
    );
    sign == '_' || (is_in_range && sign.is_alphabetic())
}

fn continues_name(sign: char) -> bool {
    starts_name(sign) || matches!(sign, '0'..='9' | '-' | '.')
}

pub(crate) fn place_label(model: &Model, place: PlaceId) -> Option<String> {
    let origin = &model.origins[place];
    match model.notation.is_net() {
        true => model.elements[origin.element].label.clone(),
        false => Some(origin.id.clone()),
    }
}

pub(crate) fn transition_label(model: &Model, transition: TransitionId) -> Option<String> {
    let origin = &model.origins[transition];
    let element = &model.elements[origin.element];
    if model.notation.is_net() {
        return element.label.clone();
    }
    Some(match origin.role {
        StepRole::Occurs => element.name().to_owned(),
        StepRole::Begins => format!("{} begin", element.name()),
        StepRole::Ends => format!("{} end", element.name()),
        _ => origin.id.clone(),
    })
}

/// Routing is no activity, so a process miner would not see it in a log.
pub(crate) fn is_silent(model: &Model, transition: TransitionId) -> bool {
    let role = &model.origins[transition].role;
    !matches!(role, StepRole::Occurs | StepRole::Begins | StepRole::Ends)
}

/// A stand-in for a character that XML forbids or a terminal would obey, else the character.
pub(crate) fn printable(sign: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match sign {
        '\t' | '\n' | '\r' => sign,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(sign)).unwrap_or(sign),
        '\u{FFFE}' | '\u{FFFF}' => char::REPLACEMENT_CHARACTER,
        _ => sign,
    }
}
