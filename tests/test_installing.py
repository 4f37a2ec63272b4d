"""What we tell users to install is what pfnviz works with."""

import os
import re
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from pfnviz.networks import devices
from pfnviz.networks.tabpfn import package

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PINS = dict(line.split("==") for line in (ROOT / "requirements.txt").read_text().split())


def test_the_advised_tabpfn_is_the_pinned_one_and_within_our_cap():
    (cap,) = PROJECT["optional-dependencies"]["tabpfn"]
    for error in (package.missing(), package.incompatible(ImportError())):
        advised = re.search(r"`pip install tabpfn==(.*)`", str(error))[1]
        assert advised == PINS["tabpfn"]
        assert advised in Requirement(cap).specifier


def test_the_advised_torch_for_older_gpus_is_the_pinned_release():
    assert devices.BUILD_FOR_OLDER_GPUS.startswith(f"torch=={PINS['torch']}+")


def test_a_plotly_without_minorloglabels_is_not_accepted():
    (plotly,) = [each for each in map(Requirement, PROJECT["dependencies"]) if each.name == "plotly"]
    assert "6.2.0" not in plotly.specifier
    assert PINS["plotly"] in plotly.specifier


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
@pytest.mark.parametrize(
    ("processor", "macos", "installs"), [("arm64", "14.0", True), ("arm64", "13.7.1", False), ("x86_64", "15.1", False)]
)
def test_a_mac_without_a_build_of_torch_is_told_why(processor, macos, installs, tmp_path):
    stand_ins = {
        "uname": "echo Darwin",
        "sw_vers": f"echo {macos}",
        "python": f'if [ "$1" = -c ]; then echo {processor}; else echo "$@"; fi',
    }
    for name, script in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    command = ["sh", ROOT / "scripts" / "install-torch.sh", tmp_path / "python"]
    ended = subprocess.run(command, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"}, capture_output=True, text=True)
    assert (ended.returncode == 0) == installs
    assert ("pip install torch==" in ended.stdout) == installs
    assert ("macOS 14 or later" in ended.stderr) != installs
