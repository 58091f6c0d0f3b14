import os
import subprocess
import sys
from pathlib import Path

import pytest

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


def test_a_kernel_is_compiled_again_when_a_kernel_that_it_calls_changes(tmp_path, write_files):
    declared = "from mtassay.kernels.jit import kernel\n@kernel\n"
    caller = f"from maths.inner import step\n{declared}def twice(x): return step(step(x))"
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-B", "-c", "from maths.outer import twice; print(twice(0))"]
    write_files(tmp_path, {"maths/__init__.py": "", "maths/outer.py": caller})
    for size in (1, 2):
        write_files(tmp_path, {"maths/inner.py": f"{declared}def step(x): return x + {size}"})
        assert int(subprocess.check_output(command, cwd=tmp_path, env=environment)) == 2 * size
