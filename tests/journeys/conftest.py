from tests.gui.conftest import launch  # noqa: F401
