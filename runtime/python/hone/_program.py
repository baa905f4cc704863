"""Finds the `hone` program."""

import os
from pathlib import Path


def find_program() -> Path:
    """The file that HONE_PROGRAM names, or else the program that came with this package."""
    named = os.environ.get("HONE_PROGRAM")
    path = Path(named).absolute() if named else Path(__file__).absolute().parent / "bin" / "hone"
    if not (path.is_file() and os.access(path, os.X_OK)):
        advice = "correct or unset HONE_PROGRAM" if named else "reinstall hone-gpu, or set HONE_PROGRAM to its path"
        raise FileNotFoundError(f"there is no hone program at {path}; {advice}")
    return path
