from tests.cli.conftest import bpviz, project_file  # noqa: F401
from tests.gui.conftest import launch  # noqa: F401
