import shutil

import pytest

from lightsout.paths import project_folder


@pytest.fixture
def levels(tmp_path):
    """A `levels` folder with only the campaign in it."""
    shutil.copytree(project_folder("levels") / "campaign", tmp_path / "campaign")
    shutil.copy(project_folder("levels") / "economy.toml", tmp_path)
    return tmp_path
