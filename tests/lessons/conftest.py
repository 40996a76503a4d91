from tests.gui.conftest import launch, pytest_itemcollected  # noqa: F401
