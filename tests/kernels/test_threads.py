import threading

import numpy as np
import pytest

from mtassay.kernels.threads import parallel_for


@pytest.mark.parametrize(("threads", "rows"), [(1, 1000), (3, 1000), (3, 33), (3, 0)])
def test_parallel_for_covers_each_row_once(monkeypatch, threads, rows):
    monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
    visits, workers = np.zeros(rows), set()

    def work(start, stop, counts):
        counts[start:stop] += 1
        workers.add(threading.get_ident())

    parallel_for(work, rows, visits)
    assert (visits == 1).all()
    assert len(workers) <= threads
