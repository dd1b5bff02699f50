"""`lightsout levels`."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from platformdirs import user_cache_path

import lightsout
from lightsout.cli.console import console, print_warning, say
from lightsout.cli.workspace import levels_to_change, levels_to_read
from lightsout.errors import InputError, warn
from lightsout.formats.files import check_writable, write_atomically
from lightsout.formats.pack_file import pack_ids
from lightsout.packs import LEVELS_PER_SET, VARIANTS

FAULTY = 1

_PLAYED = re.compile(r"(classic|packs|campaign)/[^/\\]+\.json|economy\.toml")
_SOURCE = re.compile(r"(curves|packs/[^/]+)\.toml")

Folder = Annotated[
    Path | None,
    typer.Option(
        help="The folder that holds curves.toml, classic/ and packs/. "
        "The default is this workspace's levels, else the shipped ones."
    ),
]

app = typer.Typer(
    help="Build the levels from their design source, and verify them.", no_args_is_help=True
)


@app.command()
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
    with TemporaryDirectory() as earlier:
        if output and output.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{output}: the page's name must end in .html")
        if output:
            check_writable(output.parent)
        commit = _check_out(folder, revision, Path(earlier))
        _warn_of_unbuilt(folder, commit)

        from lightsout.design.differences import diff_html, diff_markdown, folder_differences
        from lightsout.design.players.weights_file import read_weights

        weights = read_weights(folder)
        try:
            sets = list(folder_differences(Path(earlier), folder, weights))
        except InputError as error:
            raise InputError(str(error).replace(earlier + os.sep, f"{revision}:")) from None
        short = commit[:7]
        title = f"Levels since {short if commit.startswith(revision) else f'{revision} ({short})'}"
        if output:
            write_atomically({output: diff_html(title, sets, weights)})
        say(diff_markdown(title, sets, weights))
    if output:
        say(f"The page with the boards is in {output}", stderr=True)


@app.command()
def build(
    folder: Folder = None,
    races: Annotated[
        bool,
        typer.Option("--races", help="Also the races, from races/puzzlegen.cfg. Takes minutes."),
    ] = False,
    afresh: Annotated[
        bool,
        typer.Option("--afresh", help="Choose every unpinned board anew, as after a calibration."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Also overwrite built files that were changed by hand.")
    ] = False,
) -> None:
    """Build the levels whose source has changed, in curves.toml or in packs/ID.toml."""
    from lightsout.design.building.saving import build_folder
    from lightsout.design.words import counted

    folder = folder or levels_to_change()
    if races:
        from lightsout.cli.puzzlegen import generate
        from lightsout.puzzlegen.config import DEFAULT_PATH, read_config

        config = read_config(folder / "races" / DEFAULT_PATH, "lights", print_warning)
    with console(stderr=True).status("Building the levels"):
        files = build_folder(folder, afresh=afresh, force=force)
    for path, is_written in files.items():
        say(f"{path}: {'written' if is_written else 'unchanged'}")
    sets = sum(path.parent.name == "classic" for path in files)
    built = [f"{sets * LEVELS_PER_SET} levels"] * bool(sets)
    built += [counted(len(files) - sets, "pack")] * (len(files) > sets or not sets)
    say(f"Built {' and '.join(built)}.", "green")
    if races:
        generate(replace(config, output_dir=folder / "races").seeded(), verbose=False, replace=True)
    elif (folder / "races").is_dir():
        say("The races are as they were. To build them too, add --races.")


@app.command()
def check(
    folder: Folder = None,
    afresh: Annotated[
        bool,
        typer.Option("--afresh", help="Also choose every unpinned board anew, and compare."),
    ] = False,
) -> None:
    """Verify every level. Exits with 1 on a faulty level, and 2 on an unreadable file."""
    from lightsout.design.building.checks import check_levels, check_races
    from lightsout.design.building.source_files import holds_packs_alone
    from lightsout.design.words import counted

    folder, sound = folder or levels_to_read(), []
    problems = check_levels(folder, afresh=afresh)
    if not holds_packs_alone(folder):
        sound.append(f"All {len(VARIANTS) * LEVELS_PER_SET} levels are sound.")
    if (folder / "packs").is_dir():
        sound.append(f"Every level of {counted(len(pack_ids(folder)), 'pack')} is sound.")
    if problems:
        mend = "lightsout levels build" + " --afresh" * afresh
        problems.append(f"To bring these levels up to date, run: {mend}")
    if (folder / "races").is_dir():
        problems += unless_proved(check_races, folder, "races/*")
        sound.append("Every race has five boards with the right pars.")
    if (folder / "campaign").is_dir():
        problems += unless_proved(_check_campaign, folder, "campaign/*", "economy.toml")
        sound.append("Every campaign level's stored run earns 3 stars.")
    if problems:
        say("\n".join(problems))
        raise typer.Exit(FAULTY)
    say("\n".join(sound), "green")


def _check_campaign(folder: Path) -> list[str]:
    from lightsout.design.campaign import check_campaign

    return check_campaign(folder)


def unless_proved(check: Callable[[Path], list[str]], folder: Path, *reads: str) -> list[str]:
    """The faults that `check` finds in `folder`, where it reads files that match these patterns."""
    proof = user_cache_path("lightsout") / "proofs" / check.__name__
    files = [path for pattern in reads for path in folder.resolve().glob(pattern)]
    stamp = ""
    with suppress(OSError):
        stamp = _stamp([*files, *Path(lightsout.__file__).parent.rglob("*.py")])
        if proof.read_bytes() == stamp.encode():
            return []
    if not (faults := check(folder)) and stamp:
        with suppress(InputError):  # with nowhere to note it, the check is only made again
            write_atomically({proof: stamp})
    return faults


def _stamp(files: Iterable[Path]) -> str:
    """Any write moves a file's `ctime`, even one that puts its size and its `mtime` back."""
    states = ((path, path.stat()) for path in sorted(files))
    seen = [(str(path), now.st_size, now.st_mtime_ns, now.st_ctime_ns) for path, now in states]
    return blake2b(repr((sys.version, seen)).encode()).hexdigest()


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
