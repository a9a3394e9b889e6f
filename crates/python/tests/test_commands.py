import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import joinwise
import pytest

COMMAND = Path(sysconfig.get_path("scripts"), "joinwise")
ORDER = "examples/order.bpmn"


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


def untimed(report):
    return {key: value for key, value in report.items() if key != "seconds"}


@pytest.mark.parametrize(
    ("name", "path", "options", "flags"),
    [
        ("check", "examples", {}, ""),
        ("explain", "pnml", {"threads": 1, "memory": "1G"}, ""),
        ("explore", "pnml/claim.pnml", {"liveness": True}, "--liveness"),
        ("check", "examples/discount.bpmn", {"executable": True}, "--executable"),
        ("check", "examples/quote.bpmn", {"per_process": True}, "--per-process"),
        ("check", "pnml/deadlock.pnml", {"notion": "easy"}, "--notion easy"),
        ("check", "pnml/claim.pnml", {"cases": 2, "no_reduce": True}, "--cases 2 --no-reduce"),
        ("check", ORDER, {"bounded": 2, "timeout": None}, "--bounded 2"),
        ("check", ORDER, {"from_": "tpn", "timeout": float("inf")}, "--from tpn"),
    ],
)
def test_a_call_gives_the_json_of_its_command(name, path, options, flags):
    printed = command(name, path, "--format", "json", *flags.split()).stdout.splitlines()
    reports = getattr(joinwise, name)(path, **options)
    assert printed
    assert [untimed(it.to_dict()) for it in reports] == [untimed(json.loads(it)) for it in printed]


def test_paths_bytes_and_lists_give_the_same_findings():
    content = Path(ORDER).read_bytes()
    [report] = joinwise.check(ORDER)
    assert (report.verdict, report.findings[0].elements[0].label) == ("unsound", "Ship")
    for source in (content, bytearray(content), memoryview(content)):
        [copy] = joinwise.check(source, name="copy.bpmn")
        assert (copy.file, copy.findings) == ("copy.bpmn", report.findings)
    several = joinwise.check(Path("examples").glob("[ao]*.bpmn"))
    assert sorted(it.verdict for it in several) == ["sound", "unsound"]


def test_a_repair_gives_sound_bytes():
    [report] = joinwise.explain(ORDER)
    assert joinwise.check(report.repairs[0].apply())[0].verdict == "sound"


def test_a_query_has_an_answer_for_each_formula():
    [report] = joinwise.query(ORDER, "AG EF final", ["EF final"])
    assert [it.holds for it in report.answers] == [False, True]
    assert report.verdict == "unsound"
    assert report.answers[0].trace
    assert joinwise.query("examples/atm.bpmn", file="examples/atm.ctl")[0].answers[0].name
    assert joinwise.query(ORDER, "AG (")[0].findings[0].kind == "syntax"


def test_convert_gives_text_or_raises_with_a_report():
    net = joinwise.convert(ORDER, "pnml")
    assert joinwise.check(net.encode())[0].verdict == "unsound"
    with pytest.raises(joinwise.ModelError) as raised:
        joinwise.convert(b"<pnml", "dot")
    assert raised.value.report.verdict == "invalid"


@pytest.mark.parametrize(
    "source", [b"", b"\xff\x00\xfe", b"<a>" * 100_000, "no such file", "nul\0", "\udcff.bpmn"]
)
def test_a_bad_model_is_a_report(source):
    [report] = joinwise.check(source)
    assert report.verdict == "invalid"
    assert report.to_svg() is None
    assert "invalid" in report._repr_html_()
    assert "invalid" in repr(report)


@pytest.mark.parametrize(
    ("error", "options", "words"),
    [
        (TypeError, {"colour": 1}, "colour"),
        (TypeError, {"timeout": "soon"}, "timeout"),
        (TypeError, {"strict": "no"}, "strict"),
        (ValueError, {"timeout": -1}, "timeout"),
        (ValueError, {"timeout": float("nan")}, "timeout"),
        (ValueError, {"threads": -1}, "threads"),
        (ValueError, {"threads": 0}, "threads"),
        (ValueError, {"bounded": 10**30}, "bounded"),
        (ValueError, {"cases": 0}, "cases"),
        (ValueError, {"memory": "lots"}, "512M"),
        (ValueError, {"notion": "nice"}, "relaxed"),
        (ValueError, {"from_": "docx"}, "pnml"),
        (ValueError, {"bounded": 3, "no_reduce": True}, "no_reduce"),
        (ValueError, {"name": "a.bpmn"}, "bytes"),
    ],
)
def test_a_bad_option_is_named(error, options, words):
    with pytest.raises(error, match=words):
        joinwise.check(ORDER, **options)


@pytest.mark.parametrize("source", [None, 5, [None], sys.stdin])
def test_a_bad_source_is_a_type_error(source):
    with pytest.raises(TypeError):
        joinwise.check(source)


def test_the_command_is_installed():
    assert command("--version").stdout == f"joinwise {joinwise.__version__}\n"
    paths = ("examples/atm.bpmn", ORDER, "--no-such-flag")
    assert [command("check", path).returncode for path in paths] == [0, 1, 2]


def test_the_package_needs_no_other():
    script = "import sys, joinwise; assert 'pm4py' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=os.sep)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_the_manual_run(page):
    examples = re.findall(r"```python\n(.*?)```", Path(page).read_text(), re.DOTALL)
    assert examples
    subprocess.run([sys.executable, "-c", "\n".join(examples)], check=True)
