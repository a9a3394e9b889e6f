use super::{parsed, split_of, with_split};
use crate::TooHard;

/// The values that make the gap.
fn gap(texts: &[&str]) -> Option<String> {
    let gap = with_split(texts, |split| split.gap()).expect("it is small")?;
    let decisive = gap.decisive.iter().map(|&at| &gap.values[at]);
    let shown = decisive.map(|(name, value)| format!("{name}={value}"));
    Some(shown.collect::<Vec<_>>().join(" "))
}

#[test]
fn a_gap_has_the_values_that_the_conditions_expect() {
    for (texts, values) in [
        (&["${a < 100}", "${a > 100}"][..], "a=100"),
        (&["=a > 0"], "a=0"),
        (&["=a <= -0.06", "=a >= -0.05"], "a=-0.059"),
        (&["a < b", "a > b", "a > 3", "a < 3"], "a=3 b=3"),
        (&["${a == 'x'}", "${a != 'x' && a != 'y'}"], "a=\"y\""),
        (&["${a == 'x'}", "${a == null}", "${!empty a}"], "a=\"\""),
        (&["${!empty a && a}", "${!empty a && !a}"], "a=null"),
        (&["${empty a}"], "a=true"),
        (&["${a && b}", "${a && !b}"], "a=false"),
        (&["${a && !a}"], ""),
    ] {
        assert_eq!(gap(texts).as_deref(), Some(values), "{texts:?}");
    }
}

#[test]
fn a_fraction_can_lie_between_whole_numbers() {
    let found = gap(&["a <= 0 or b <= a or c <= b or c >= 3 or b == -0.5"]);
    assert_eq!(found.expect("there is one").get(..8), Some("a=1 b=1."));
}

#[test]
fn no_gap_rests_on_an_unexpected_value_or_an_opaque_part() {
    for texts in [
        &["${a <= 99}", "${a >= 100}"][..],
        &["${a == 'x'}", "${a == 'y'}"],
        &["=a", "=not(a)"],
        &["${a == null}", "${!empty a}"],
        &["${a > 1}", "${f(a)}"],
        &["${a > 1}", ""],
        &["${a > 1}", "${a == 'x'}"],
        &["${a < 'm'}", "${a > 'm'}"],
    ] {
        assert_eq!(gap(texts), None, "{texts:?}");
    }
}

#[test]
fn a_dead_flow_names_just_the_flows_that_shadow_it() {
    for (texts, shadows) in [
        (&["a > 500", "b", "a > 1000"][..], Some(&[0][..])),
        (&["a < 5", "b", "a >= 5", "a == 7 or a == 1"], Some(&[0, 2])),
        (&["b", "a > 1 and a < 1"], Some(&[])),
        (&["a < b and b < c and c < a"], Some(&[])),
        (&["${a}", "${!a}", "${b}"], Some(&[0, 1])),
        (&["${f(a)}", "${ f( a ) }"], Some(&[0])),
        (&["=a", "=not(a)", "=b"], None),
        (&["a < 5", "a >= 5", "b"], None),
        (&["1 < a < b and b < c < 2"], None),
        (
            &[
                "a == 'x'",
                "a != b and b != c and a != c and b != 'x' and c != 'x'",
            ],
            None,
        ),
        (&["${a == null}", "${empty a}"], None),
        (&["=a = 1", "=a != 1", "=a = \"x\""], None),
        (&["", ""], None),
    ] {
        let found = with_split(texts, |split| split.shadows(texts.len() - 1));
        assert_eq!(found, Ok(shadows.map(<[usize]>::to_vec)), "{texts:?}");
    }
}

#[test]
fn forty_flows_on_twenty_variables_stay_within_the_effort() {
    let flow = |at: usize| {
        let [a, b, c] = [at, at * 7 + 3, at * 11 + 5].map(|it| it % 20);
        format!("${{v{a} > {at} && v{b} <= v{c} || v{c} == {}}}", at * 3)
    };
    with_split(&(0..40).map(flow).collect::<Vec<_>>(), |split| {
        assert!(matches!(split.gap(), Ok(Some(_))));
        assert!((0..40).all(|flow| split.shadows(flow).is_ok()));
    });
}

#[test]
fn a_hard_split_is_given_up() {
    // Twelve pigeons in eleven holes.
    let pigeon = |a: usize| {
        let clashes = (0..a).map(|b| format!(" or v{a} == v{b}"));
        format!("v{a} < 1 or v{a} > 11{}", clashes.collect::<String>())
    };
    let conditions = parsed(&(0..12).map(pigeon).collect::<Vec<_>>());
    assert_eq!(
        split_of(&conditions).and_then(|mut it| it.gap()),
        Err(TooHard)
    );
}
