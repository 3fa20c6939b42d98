"""The camera's benchmark reaches into the recogniser, so a short run keeps the two in step."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_clean_coups_are_verified_and_a_swap_is_held():
    command = [sys.executable, "-m", "tests.benchmarks.camera", "coups", "5", "--deck", "english"]
    ran = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "5 of 5 coups verified" in ran.stdout
    assert "Met: 99% of swaps are held" in ran.stdout
