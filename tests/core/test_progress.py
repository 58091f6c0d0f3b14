import subprocess
import sys


def test_a_progress_bar_starts_no_process():
    code = """
import sys
from mtassay.core.progress import progress
sys.addaudithook(lambda event, _: "fork" in event and print(event))
print(sum(progress(range(3), label="Adding", unit="numbers")))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "3\n"
