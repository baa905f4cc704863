"""`hone run` puts this folder on PYTHONPATH, so that `import torch` ends in `hone.torch.enable()`.

Every Python that the program starts reads this file, so it imports next to nothing, and parses in old versions too.
"""

import importlib
import importlib.machinery
import importlib.util
import os
import sys
import types

_FOLDER = os.path.dirname(__file__)

# The program may have a module of its own called hone.
_PACKAGE = "_hone_run"

_SETTINGS = {"1": {}, "all": {"take": "all"}, "cpu": {"take": "all", "device_type": "cpu"}}


def _load(spec: "importlib.machinery.ModuleSpec | None") -> None:
    if spec and spec.loader:
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])


def _enable(setting: str) -> None:
    """The program must run, whatever happens here."""
    try:
        if setting not in _SETTINGS:
            raise ValueError("HONE_TORCH is " + repr(setting) + "; expected 0, 1, all or cpu")
        _load(importlib.util.spec_from_file_location(_PACKAGE, os.path.join(os.path.dirname(_FOLDER), "__init__.py")))
        importlib.import_module(_PACKAGE + ".torch").enable(**_SETTINGS[setting])
    except Exception as error:
        sys.stderr.write("hone: PyTorch's operators were left as they are: " + str(error) + "\n")


class _TorchFinder:
    """Finds PyTorch as the other finders would, and follows its import with the overrides."""

    def __init__(self, setting: str) -> None:
        self.setting = setting
        self.is_asking = False

    def find_spec(self, name: str, path: object, target: object = None) -> "importlib.machinery.ModuleSpec | None":
        if name != "torch" or self.is_asking:
            return None
        self.is_asking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.is_asking = False
        if spec and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            execute = spec.loader.exec_module

            def execute_and_enable(module: types.ModuleType) -> None:
                execute(module)
                _enable(self.setting)

            vars(spec.loader)["exec_module"] = execute_and_enable
        return spec


def _start() -> None:
    setting = os.environ.get("HONE_TORCH") or "1"
    if setting != "0" and sys.hexversion >= 0x030A0000:
        sys.meta_path.insert(0, _TorchFinder(setting))
    # This file has hidden the installation's own, if there is one.
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != _FOLDER]
    _load(importlib.machinery.PathFinder.find_spec("sitecustomize"))


_start()
