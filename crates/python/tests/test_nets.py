import copy

import joinwise
import numpy
import pm4py
import pytest
from pm4py.objects.petri_net.obj import Marking, PetriNet
from pm4py.objects.petri_net.semantics import ClassicSemantics
from pm4py.objects.petri_net.utils.petri_utils import add_arc_from_to


def test_a_finding_points_at_the_callers_objects(stuck):
    (net, initial, final), nodes = stuck
    finding = joinwise.check_net(net, initial, final).findings[0]
    assert finding.kind == "deadlock"
    assert finding.objects[0] is nodes["C"]
    semantics, marking = ClassicSemantics(), initial
    for transition in finding.steps:
        marking = semantics.execute(transition, net, marking)
    assert {place.name: count for place, count in marking.items()} == finding.marking
    assert not semantics.enabled_transitions(net, marking)


@pytest.mark.parametrize("name", ["same", "", None, 7, "arc-5", " a\n\0<b>&\"'\udcff ", ("a", 1)])
def test_names_may_repeat_and_be_anything(stuck, name):
    triple, nodes = stuck
    for node in nodes.values():
        node.name = name
    nodes["A"].label = nodes["B"].label = name
    report = joinwise.explain_net(*triple)
    assert report.findings[0].objects[0] is nodes["C"]
    assert joinwise.check_net(*report.repairs[0].apply()).verdict == "sound"


def test_a_report_does_not_depend_on_the_order_of_sets(stuck):
    copies = [copy.deepcopy(stuck[0]) for _ in range(10)]
    assert len({repr(joinwise.check_net(*it).findings[0].trace) for it in copies}) == 1


def test_weights_count(make):
    (net, initial, final), nodes = make("i>A>p>B>o")
    for arcs, verdict in ((nodes["p"].out_arcs, "unsound"), (nodes["p"].in_arcs, "sound")):
        next(iter(arcs)).weight = numpy.int64(2)
        assert joinwise.check_net(net, initial, final).verdict == verdict


@pytest.mark.parametrize(
    ("kind", "paths"), [("reset", "i>A>p>B>o A>q"), ("inhibitor", "i>A>p>B>o A>q>C>r>D>p p>C")]
)
def test_special_arcs_count(make, kind, paths):
    triple, nodes = make(paths)
    assert joinwise.check_net(*triple).verdict == "unsound"
    arc = add_arc_from_to(nodes["q"], nodes["B"], triple[0], type=kind)
    assert joinwise.check_net(*triple).verdict == "sound"
    arc.properties.clear()
    assert joinwise.check_net(*triple).verdict == "sound"


def test_notions_differ(make):
    triple, _ = make("i>A>o i>B>p>C>o q>C")
    verdicts = [joinwise.check_net(*triple, notion=it).verdict for it in ("relaxed", "easy")]
    assert verdicts == ["unsound", "sound"]


def test_a_repair_gives_a_new_net_and_leaves_the_old(stuck):
    (net, initial, final), nodes = stuck
    nodes["A"].label, nodes["B"].properties["cost"] = None, 3
    before = repr(net)
    repairs = joinwise.explain_net(net, initial, final).repairs
    assert repairs
    for repair in repairs:
        new, start, end = repair.apply()
        assert pm4py.check_soundness(new, start, end)[0]
        assert isinstance(start, Marking) and type(new) is type(net)
        assert not new.places & net.places
        kept = {it.name: it for it in new.transitions}
        assert "A" not in kept or kept["A"].label is None
        assert "B" not in kept or kept["B"].properties == {"cost": 3}
    assert repr(net) == before


@pytest.mark.parametrize("path", ["pnml/claim.pnml", "pnml/deadlock.pnml"])
def test_a_net_from_a_file_has_that_files_verdict(path):
    net = pm4py.read_pnml(path, auto_guess_final_marking=True)
    verdict = joinwise.check(path)[0].verdict
    assert joinwise.check_net(*net).verdict == joinwise.check_net(net[0]).verdict == verdict


def test_a_bad_net_is_a_report(make):
    assert joinwise.check_net(PetriNet(), Marking(), Marking()).verdict == "invalid"
    (net, initial, final), nodes = make("i>A>o")
    assert joinwise.check_net(net, Marking({nodes["i"]: 10**30}), final).verdict == "invalid"
    add_arc_from_to(nodes["A"], net.Place("elsewhere"), net)
    assert "elsewhere" in joinwise.check_net(net, initial, final).findings[0].message


def test_a_bad_argument_raises(stuck):
    (net, initial, final), nodes = stuck
    for error, arguments in [
        (TypeError, [stuck[0]]),
        (TypeError, [net, [nodes["i"]], final]),
        (TypeError, [net, {nodes["i"]: "1"}, final]),
        (ValueError, [net, {nodes["i"]: -1}, final]),
        (ValueError, [net, {nodes["i"]: 0.5}, final]),
        (ValueError, [net, initial, {nodes["A"]: 1}]),
    ]:
        with pytest.raises(error):
            joinwise.check_net(*arguments)
