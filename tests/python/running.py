"""Runs Python under `hone run`, and reads the summary."""

import os
import re
import subprocess
import sys


def run_python(*arguments, under_hone=True, options=(), **variables):
    """The program cannot import the package itself, unless PYTHONPATH is among the variables."""
    prefix = [os.environ["HONE_PROGRAM"], "run", *options, "--"] if under_hone else []
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    words = [*prefix, sys.executable, *map(str, arguments)]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done


def tallies_in(summary):
    """The taken and the forwarded calls of each of PyTorch's operators."""
    lines = re.findall(r"^  aten::(\w+) +(\d+) taken, (\d+) forwarded", summary, re.MULTILINE)
    return {name: (int(taken), int(forwarded)) for name, taken, forwarded in lines}
