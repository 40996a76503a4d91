import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bpviz.errors import Refusal
from bpviz.gui import system

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="only Linux leaves Qt's libraries to the user"
)

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def machine(monkeypatch):
    """Pretend to be an ordinary user on a machine that lacks some libraries."""

    def pretend(*, lacks=(), programs=("apt-get", "sudo"), uid=1000, **environment):
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
            monkeypatch.delenv(name, raising=False)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(system, "has_library", lambda name: name not in lacks)
        monkeypatch.setattr(system.shutil, "which", lambda name: name if name in programs else None)
        monkeypatch.setattr(system.os, "geteuid", lambda: uid)

    return pretend


def refusal():
    try:
        system.check_window_system()
    except Refusal as error:
        return str(error)
    return None


def test_no_display_is_refused_before_libraries_are_mentioned(machine):
    machine(lacks=["libGL.so.1"], DISPLAY="")
    assert "no display" in refusal()
    assert "apt-get" not in refusal()


def test_the_line_names_each_missing_package_once(machine):
    machine(lacks=["libxcb-cursor.so.0", "libglib-2.0.so.0", "libgthread-2.0.so.0"], DISPLAY=":0")
    assert refusal().splitlines()[-1].strip() == (
        "sudo apt-get update && sudo apt-get install -y --no-install-recommends libglib2.0-0 libxcb-cursor0"
    )


@pytest.mark.parametrize(
    ("who", "advice"),
    [
        ({"uid": 0}, "    apt-get update && apt-get install"),
        ({"programs": ["apt-get"]}, "as root"),
        ({"programs": ["dnf", "sudo"]}, "sudo dnf install -y 'libEGL.so.1()(64bit)'"),
        ({"programs": []}, "packages that provide: libEGL.so.1"),
    ],
)
def test_the_advice_fits_the_machine(machine, who, advice):
    machine(lacks=["libEGL.so.1"], DISPLAY=":0", **who)
    assert advice in refusal()


@pytest.mark.parametrize(
    ("environment", "lacks", "refused"),
    [
        ({"DISPLAY": ":0"}, "libwayland-client.so.0", False),
        ({"WAYLAND_DISPLAY": "w"}, "libwayland-client.so.0", True),
        ({"WAYLAND_DISPLAY": "w", "DISPLAY": ":0"}, "libxcb-cursor.so.0", False),
        ({"WAYLAND_DISPLAY": "w", "DISPLAY": ":0"}, "libwayland-client.so.0", False),
        ({"WAYLAND_DISPLAY": "w", "QT_QPA_PLATFORM": "xcb"}, "libxcb-cursor.so.0", True),
        ({"QT_QPA_PLATFORM": "wayland-egl"}, "libwayland-client.so.0", True),
        ({"QT_QPA_PLATFORM": "wayland;xcb"}, "libwayland-client.so.0", False),
        ({"QT_QPA_PLATFORM": "offscreen"}, "libxcb-cursor.so.0", False),
        ({"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}, "libEGL.so.1", True),
    ],
)
def test_only_the_libraries_of_a_platform_in_use_are_demanded(machine, environment, lacks, refused):
    machine(lacks=[lacks], **environment)
    assert (refusal() is not None) == refused


def test_a_library_is_found_on_the_library_path_without_being_loaded(tmp_path, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert not system.has_library("libbpviz-test.so.1")
    (tmp_path / "libbpviz-test.so.1").write_text("not loadable")
    assert system.has_library("libbpviz-test.so.1")


@pytest.mark.parametrize("plugin", ["offscreen", "xcb"])
def test_the_list_covers_what_the_installed_qt_links_to(plugin):
    """Fails when a new PySide6 needs a library that the listed ones do not bring with them."""
    assert system.missing_libraries([plugin]) == {}, "`python3 packaging/launch.py --test` installs these"
    pyside = Path(importlib.util.find_spec("PySide6").origin).parent

    def linked(*files):
        listing = subprocess.run(["ldd", *files], capture_output=True, text=True, check=True).stdout
        found = re.findall(r"(\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE)
        return {name: path for name, path in found if not path.startswith(str(pyside.parent))}

    needed = linked(pyside / f"Qt/plugins/platforms/libq{plugin}.so", pyside / "QtWidgets.abi3.so")
    listed = (system.QT_LIBRARIES | system.PLUGIN_LIBRARIES.get(plugin, {})).keys()
    assert listed <= needed.keys()
    brought = linked(*(needed[name] for name in listed)).keys()
    c_library = {"libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1"}
    assert needed.keys() - listed - brought - c_library == set()


def test_the_check_needs_no_installed_package():
    code = "import bpviz.gui.system as s; print(s.platform_plugins({'DISPLAY': ':0'}))"
    result = subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert result.stdout == "['xcb']\n", result.stderr
