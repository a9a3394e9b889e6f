import pickle
from html.parser import HTMLParser
from xml.etree import ElementTree

import joinwise

MARKUP = '"></iframe></script><img src=x id=injected>'


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_a_report_reads_well():
    [report] = joinwise.check("examples/order.bpmn")
    assert repr(report) == "<Report 'examples/order.bpmn': unsound (deadlock)>"
    assert report.findings[0].message in repr(report.findings)
    assert str(report).startswith("unsound: examples/order.bpmn")


def test_a_pickled_report_keeps_everything():
    reports = joinwise.explain(["examples/order.bpmn", "no such file"])
    copies = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(reports))))
    assert copies == reports
    for report, copy in zip(reports, copies, strict=True):
        assert (copy.findings, copy.repairs) == (report.findings, report.repairs)
        assert (str(copy), copy._repr_html_()) == (str(report), report._repr_html_())
    assert copies._repr_html_() == reports._repr_html_()


def test_a_report_on_a_long_net_can_be_pickled(make):
    chain = ">".join(f"s{step}>T{step}" for step in range(600))
    triple, _ = make(f"{chain}>i>A>p>C>o i>B>q>C", start="s0")
    copy = pickle.loads(pickle.dumps(joinwise.check_net(*triple)))
    assert copy.findings[0].objects[0].name == "C"


def test_a_notebook_gets_one_frame_in_which_labels_stay_text(stuck):
    triple, nodes = stuck
    nodes["C"].label = triple[0].name = MARKUP
    report = joinwise.check_net(*triple)
    [(tag, frame)] = tags(report._repr_html_())
    assert (tag, frame["sandbox"]) == ("iframe", "allow-scripts")
    inside = {tag for tag, _ in tags(frame["srcdoc"])}
    assert {"svg", "script"} <= inside
    assert "img" not in inside
    assert "injected" in "".join(ElementTree.fromstring(report._repr_svg_()).itertext())


def test_a_list_is_a_table_in_which_labels_stay_text():
    reports = joinwise.check("examples")[:2]
    reports += joinwise.check(b"", name=MARKUP)
    found = [tag for tag, _ in tags(reports._repr_html_())]
    assert (set(found), found.count("tr")) == ({"table", "tr", "th", "td"}, 4)
