import multiprocessing
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joinwise
import pytest


def search(net, seconds):
    return joinwise.check(net, name="counter.tpn", timeout=seconds, threads=1, no_reduce=True)[0]


def test_a_call_ends_while_another_runs(endless):
    with ThreadPoolExecutor(4) as pool:
        long = pool.submit(search, endless, 5)
        time.sleep(0.2)
        short = list(pool.map(joinwise.check, ["examples/order.bpmn"] * 3))
        assert not long.done()
        assert {it[0].verdict for it in short} == {"unsound"}
        assert long.result().verdict == "unknown"


def test_ctrl_c_ends_a_call_and_the_next_one_works(endless):
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    returned = []
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        returned.append(search(endless, 60))
    assert not returned
    assert joinwise.check("examples/atm.bpmn")[0].verdict == "sound"


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
def test_a_forked_worker_can_check_and_send_its_reports():
    [here] = joinwise.explain("examples/order.bpmn")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        [there] = pool.apply_async(joinwise.explain, ["examples/order.bpmn"]).get(60)
    assert there.repairs == here.repairs
