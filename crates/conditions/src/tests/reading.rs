use super::{parsed, with_split};
use crate::expression::Expression;
use crate::{Condition, MOST_BYTES, MOST_NESTING};

/// Both are understood, and true for the same values.
#[track_caller]
fn assert_same(first: &str, second: &str) {
    for pair in [[first, second], [second, first]] {
        with_split(&pair, |split| {
            assert!(!split.has_opaque_part(), "{pair:?}");
            assert_eq!(split.shadows(1), Ok(Some(vec![0])), "{pair:?}");
        });
    }
}

fn is_one_opaque_part(text: &str) -> bool {
    matches!(parsed(&[text])[0].expression, Expression::Opaque(_))
}

#[test]
fn the_dialects_say_the_same_things() {
    for (first, second) in [
        ("${a.b gt 5 and c le -1.5e1}", "=5 < a.b and c <= -15"),
        (" #{ a eq 'x' || a ne \"y\" }\n", "a != 'y'"),
        ("${execution.getVariable('a').equals('x')}", "=`a` = \"x\""),
        ("${'it\\'s'.equals(a)}", "a == \"it's\""),
        ("${!!a}", "a is True"),
        ("${(a) == null}", "a is None"),
        ("${not empty a && a > 0}", "a is not None and a > .0"),
        ("${empty a || a == 'x'}", "a in (None, '', 'x',)"),
        ("${a != 1 && a != 2}", "a not in [1, 2]"),
        ("${a != 1}", "not a == 1"),
        ("${a || b && c}", "return (b and c)\n  or a;"),
        ("=a between 1 and 5 and b", "1 <= a <= 5 and b"),
        ("=a in [1..5]", "${a >= 1 && a <= 5}"),
        ("=a in (1..5]", "${a > 1 && a <= 5}"),
        ("=a in ]-1..b.c[", "${a > -1 && a < b.c}"),
        (
            "=(a in (< 1, 3, [5..6))) and b",
            "(a < 1 or a == 3 or 5 <= a < 6) and b",
        ),
        ("=a in [\"x\", \"y\"]", "a in {'x', 'y'}"),
        ("=not(a < 5)", "${a >= 5}"),
        ("${!(a < 5)}", "${a >= 5 || a == null}"),
        ("=not(a)", "${a == false}"),
        ("=not(a and b)", "${a == false || b == false}"),
        ("${größe > 1}", "größe > 1.0"),
        ("${true}", "=a = 1 or a != 1"),
    ] {
        assert_same(first, second);
    }
}

#[test]
fn a_file_can_name_feel_as_its_language() {
    let named = Condition::parse("a = 1", true);
    assert_eq!(named.expression, parsed(&["=a = 1"])[0].expression);
    assert!(is_one_opaque_part("a = 1"));
}

#[test]
fn what_could_be_misread_is_one_opaque_part() {
    for text in [
        "",
        "${ }",
        "Yes",
        "${a ? b : c && d}",
        "${a} && ${b}",
        "${a && }",
        "${(a && b}",
        "${a == 'open && b}",
        "${!a == b}",
        "${!f(a) + b}",
        "${1 < a < 5}",
        "${a.equals(1)}",
        "${a == 1e99}",
        "${a == 10L}",
        "${a - 1 > 0}",
        "${a == '\\n'}",
        "=if a then b else c and d",
        "=some a in b satisfies a and c",
        "=a in [1, 2] and b",
        "=a in b",
        "=a == 1",
        "=not a",
        "=a and b // c",
        "a if b else c and d",
        "a and b\nc",
        "a and b # c",
        "a in ('xy')",
        "a == 010",
        "a == \"$b\"",
        "a == “x” or b",
    ] {
        assert!(is_one_opaque_part(text), "{text}");
    }
}

#[test]
fn an_opaque_part_leaves_its_neighbours_understood() {
    for text in [
        "${f(a ? 1 : 2) && b && !b}",
        "${!a.f()[0].g && a.f( )[0].g}",
        "${a + 1 > 2 && !(a+1 > 2)}",
        "=starts with(a, \"x\") and b > 1 and b < 1",
        "=(some a in b satisfies a) and false",
    ] {
        assert_eq!(
            with_split(&[text], |it| it.can_hold(0)),
            Ok(false),
            "{text}"
        );
    }
}

#[test]
fn size_and_nesting_have_limits() {
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    assert!(!is_one_opaque_part(&nested(MOST_NESTING)));
    assert!(is_one_opaque_part(&nested(MOST_NESTING + 1)));
    assert!(is_one_opaque_part(&nested(1_000_000)));
    assert_same(&format!("{}a", "!".repeat(MOST_BYTES - 1)), "!a");
    assert!(is_one_opaque_part(&format!("{}a", "!".repeat(MOST_BYTES))));
}
