"""Installs into empty environments, which borrow only the dependencies of this one."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import psutil
import pytest

from tests.simulators.helpers import ROOT, json_lines

FAILING = """
def test_that_fails(croupier_table):
    print("pid", croupier_table.pid, "is running")
    assert croupier_table.dealer.deals("tie")["winner"] == "banker"
"""
OFFLINE = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
ONLY_THIS = ["--ignore-installed", "--no-compile"]
OUR_PLUGINS = ["-pno:hypothesispytest", "-pno:xdist"]  # which a vendor need not have
DEMO = ["demo", "--coups", "3", "--no-browser", "--speed", "50", "--seed", "1"]


def run(*command, cwd, expect=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=170)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout


def install(requirement, folder):
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    # A plain path, so the other environment's own .pth files, and its editable install, are unread.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = folder / "bin" / "python"
    run(python, "-m", "pip", "install", *OFFLINE, *ONLY_THIS, requirement, cwd=folder)
    where = run(python, "-c", "import croupier_sim; print(croupier_sim.__file__)", cwd=folder)
    assert Path(where.strip()).is_relative_to(packages)
    assert list(packages.glob("croupier_sim/demo/static/demo.html"))
    return folder / "bin"


@pytest.mark.slow
def test_a_wheel_runs_the_demo_and_a_vendors_tests(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    programs = install(next(tmp_path.glob("croupier-*.whl")), tmp_path / "venv")
    (project := tmp_path / "project" / "drivers").mkdir(parents=True)
    project = project.parent
    for own in ("config.py", "drivers/__init__.py"):
        (project / own).write_text("raise ImportError('the vendor\\'s own module')")

    results = json_lines(run(programs / "croupier", *DEMO, "--json", cwd=project))
    assert [(each["coup"], each["status"]) for each in results] == [(n, "final") for n in (1, 2, 3)]
    assert all("camera" in each["checked_by"] for each in results)

    floor = json_lines(run(programs / "croupier", *DEMO, "--json", "--tables", "2", cwd=project))
    assert {each["table"] for each in floor} == {"t1", "t2"}

    example = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "testing.md").read_text(), re.S)
    (project / "test_vendor.py").write_text(example[1] + FAILING)
    report = run(programs / "python", "-m", "pytest", *OUR_PLUGINS, cwd=project, expect=1)
    assert "1 failed, 1 passed" in report
    assert "FAILED test_vendor.py::test_that_fails" in report
    assert not psutil.pid_exists(int(re.search(r"pid (\d+) is running", report)[1]))


@pytest.mark.slow
def test_a_git_install_runs_the_demo(tmp_path):
    # A repository of the files as they are now, whether or not they have been committed.
    clone, unwanted = tmp_path / "clone", shutil.ignore_patterns("__pycache__")
    for folder in ("controller", "drivers", "simulators", "vision"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=unwanted)
    for file in filter(Path.is_file, ROOT.iterdir()):
        if file.name != ".git":
            shutil.copy(file, clone)
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run(*git, *step, cwd=clone)
    programs = install(f"git+{clone.as_uri()}", tmp_path / "venv")
    shutil.rmtree(clone)

    printed = run(programs / "croupier", *DEMO, cwd=tmp_path)
    assert len(re.findall(r"Player .* Banker .* by shoe", printed)) == 3
