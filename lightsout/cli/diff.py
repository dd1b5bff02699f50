"""`lightsout levels diff`."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from lightsout.cli.console import console, printable, refusing_bad_input
from lightsout.cli.workspace import levels_to_read
from lightsout.errors import InputError, warn
from lightsout.formats.files import check_writable, write_atomically

_PLAYED = re.compile(r"(classic|packs|campaign)/[^/\\]+\.json|economy\.toml")
_SOURCE = re.compile(r"(curves|packs/[^/]+)\.toml")


def diff(
    revision: Annotated[
        str, typer.Argument(metavar="[REV]", help="A commit, branch or tag to compare with.")
    ] = "HEAD",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.html", help="Also write a page with boards."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(help="A levels folder. The default is this workspace's.")
    ] = None,
) -> None:
    """Print Markdown for a reviewer: each level that differs from a commit, and any new cliff."""
    folder = folder or levels_to_read()
    with refusing_bad_input(), TemporaryDirectory() as earlier:
        if output and output.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{output}: the page's name must end in .html")
        if output:
            check_writable(output.parent)
        commit = _check_out(folder, revision, Path(earlier))
        _warn_of_unbuilt(folder, commit)

        from lightsout.design.differences import folder_differences
        from lightsout.design.players.weights_file import read_weights
        from lightsout.design.plots.review import diff_html, diff_markdown

        weights = read_weights(folder)
        try:
            sets = list(folder_differences(Path(earlier), folder, weights))
        except InputError as error:
            raise InputError(str(error).replace(earlier + os.sep, f"{revision}:")) from None
        short = commit[:7]
        title = f"Levels since {short if commit.startswith(revision) else f'{revision} ({short})'}"
        if output:
            write_atomically({output: diff_html(title, sets, weights)})
        console().print(printable(diff_markdown(title, sets, weights)))
    if output:
        console(stderr=True).print(printable(f"The page with the boards is in {output}"))


def _check_out(folder: Path, revision: str, target: Path) -> str:
    """Copy to `target` the files that the game read from `folder` at a revision; its commit."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder")
    outside = f"{folder} is not in a git repository, so there is no commit to compare it with"
    _git(folder, "rev-parse", "--git-dir", problem=outside)
    wanted = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    commit = _git(folder, *wanted, problem=f"git knows no commit {revision!r}").decode().strip()
    listing = _names(folder, "ls-tree", "-r", "-z", "--name-only", commit)
    if not (names := list(filter(_PLAYED.fullmatch, listing))):
        raise InputError(f"{revision} has no built levels in {folder}; commit them first")
    for name in names:
        (target / name).parent.mkdir(exist_ok=True)
        (target / name).write_bytes(_git(folder, "cat-file", "blob", f"{commit}:./{name}"))
    return commit


def _warn_of_unbuilt(folder: Path, commit: str) -> None:
    """Only built levels are compared, so a source that was edited by hand could go unnoticed."""
    changed = _names(folder, "diff", "-z", "--name-only", "--relative", commit, "--")
    changed += _names(folder, "ls-files", "-z", "--others", "--exclude-standard")
    for name in filter(_SOURCE.fullmatch, changed):
        built = "classic/" if name == "curves.toml" else name.removesuffix("toml") + "json"
        if not any(each.startswith(built) for each in changed):
            warn(f"{name} differs, but its levels do not; you may need: lightsout levels build")


def _names(folder: Path, *arguments: str) -> list[str]:
    return os.fsdecode(_git(folder, *arguments)).split("\0")


def _git(folder: Path, *arguments: str, problem: str = "git failed") -> bytes:
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, check=True
        ).stdout
    except FileNotFoundError:
        raise InputError("this command needs git, which is not installed") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"{problem} (git: {said})" if said else problem) from None
