import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from mtassay.kernels.threads import parallel_for

# Hashing, typed containers and random numbers link to symbols that loading from the cache must set.
SCRIPT = """
import logging
import numpy as np
from mtassay.kernels.jit import kernel

logging.basicConfig(level="INFO")
__name__ = "mtassay.kernels.jit"

@kernel(inline="always")
def double(number):
    return 2 * number

@kernel
def work(word):
    np.random.seed(1)
    return double(len({word: 1, word + "s": np.random.randint(5)}))

print(work("ferry"))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)

    def run(**variables):
        environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), **variables}
        environment.pop("NUMBA_CACHE_DIR", None)
        command = [sys.executable, tmp_path / "script.py"]
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True
        )
        assert result.stdout == "4\n"
        return result.stderr.count("Compiling kernels")

    return run


def test_a_kernel_compiles_once_even_where_its_folder_cannot_hold_a_cache(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert [run(XDG_CACHE_HOME=str(tmp_path / "cache")) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(("threads", "rows"), [(1, 1000), (3, 1000), (3, 33), (3, 0)])
def test_spread_covers_each_row_once(monkeypatch, threads, rows):
    monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
    visits, workers = np.zeros(rows), set()

    def work(start, stop, counts):
        counts[start:stop] += 1
        workers.add(threading.get_ident())

    parallel_for(work, rows, visits)
    assert (visits == 1).all()
    assert len(workers) <= threads
