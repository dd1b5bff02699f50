from lightsout.cli.lab import fill_workspace
from lightsout.paths import levels_folder


def test_a_workspace_is_filled_once_and_then_found(tmp_path, monkeypatch):
    fill_workspace(tmp_path)
    (tmp_path / "levels/curves.toml").write_text("# mine")
    fill_workspace(tmp_path)
    assert (tmp_path / "levels/curves.toml").read_text() == "# mine"
    monkeypatch.chdir(tmp_path / "notebooks")
    assert levels_folder() == tmp_path / "levels"
