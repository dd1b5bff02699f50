"""`lightsout export`."""

import shlex
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer
from msgspec.structs import replace

from lightsout.cli import levels as levels_command
from lightsout.cli.console import console
from lightsout.cli.play import ShareUrl
from lightsout.cli.workspace import levels_to_read
from lightsout.errors import InputError
from lightsout.export import downloads
from lightsout.export.game import game_site, level_files, shell_site, zipped
from lightsout.formats.files import write_atomically
from lightsout.formats.settings import Settings
from lightsout.mesa.sdk import sdk_path
from lightsout.serve.options import parse_address


def export(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="By default game.zip, or shell.zip with --hosted."),
    ] = None,
    hosted: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Write only a page that frames the game served at URL."),
    ] = None,
    share_url: ShareUrl = None,
    premium: Annotated[
        bool, typer.Option("--premium", help="Open every campaign pack to all.")
    ] = False,
    playtest: Annotated[
        bool,
        typer.Option("--playtest", help="Log play in the browser, for testers to save as a file."),
    ] = False,
    unlocked: Annotated[
        bool, typer.Option("--unlocked", help="With --playtest, open every classic level and pack.")
    ] = False,
    check: Annotated[
        bool, typer.Option(help="First verify the levels, as `lightsout levels check` does.")
    ] = True,
) -> None:
    """Write the game as a zip of static files, for a portal or any file host."""
    output = output or Path("game.zip" if hosted is None else "shell.zip")
    if output.suffix.lower() != ".zip":
        raise InputError(f"{output}: the name after --output must end in .zip")
    if playtest and hosted is not None:
        raise InputError(
            "--playtest does not go with --hosted; "
            "a hosted game is logged by its server, with lightsout play --record DIR"
        )
    if unlocked and not playtest:
        raise InputError("--unlocked is for testers, so it needs --playtest")
    settings = Settings(
        share_url=parse_address(share_url, "--share-url"),
        premium=premium,
        playtest=playtest,
        unlocked=unlocked,
    )
    if url := parse_address(hosted, "--hosted"):
        _export_shell(output, url, settings)
    else:
        _export_game(output, settings, check=check)


def _export_game(output: Path, settings: Settings, *, check: bool) -> None:
    downloads.find_node()
    folder = levels_to_read()
    levels = level_files(folder)
    if check:
        console().print("Checking the levels")
        levels_command.check(folder)
    with console(stderr=True).status("Fetching Pyodide") as status:
        cache = downloads.download()
        status.update("Compiling the game")
        _write(output, game_site(cache, levels, replace(settings, levels=str(folder))))
    if settings.playtest:
        console().print("This is a playtest build. Testers save their log from its menu.")
    console().print(f"Try it: lightsout play --zip {shlex.quote(str(output))} --portal")


def _export_shell(output: Path, url: str, settings: Settings) -> None:
    parts = urlsplit(url)
    # The shell finds /health beside the game, so the path must read as a folder.
    _write(output, shell_site(parts._replace(path=f"{parts.path.rstrip('/')}/").geturl()))
    flags = ["--base-url", parts.path] if parts.path.strip("/") else []
    flags += ["--share-url", settings.share_url] if settings.share_url else []
    flags += ["--premium"] if settings.premium else []
    serve = shlex.join(["lightsout", "play", "--no-browser", *flags])
    console().print(
        f"The server at {url} must let every window above the game frame it. Start it with the "
        "origin that serves this zip's files, and the portal's:\n"
        f"  {serve} --frame-ancestor https://FILES --frame-ancestor https://PORTAL\n"
        "Until it does, the shell shows the exact flags in place of the game.\n"
        f"Try it: lightsout play --zip {shlex.quote(str(output))} --portal --port 8870\n"
        "For that, the flags are: "
        "--frame-ancestor http://127.0.0.1:8870 --frame-ancestor http://127.0.0.1:8871"
    )
    if parts.scheme == "http":
        console().print("A portal on HTTPS can frame only an https:// address.", style="yellow")


def _write(output: Path, files: dict[str, bytes]) -> None:
    write_atomically({output: (archive := zipped(files))})
    size = f"{len(archive) / 1e6:.2f} MB"
    console().print(f"Wrote {output}: {len(files)} files, {size}, with the SDK {sdk_path()}")
    if sdk_path().name != "mesa-sdk.js":
        console().print(
            "That is this project's own client, not PlayMesa's. It serves for any other site and "
            "for the local portal. To upload to PlayMesa, get mesa-sdk.js from PlayMesa, put it in "
            f"{Path('sdk').absolute()}, and export again.",
            style="yellow",
        )
