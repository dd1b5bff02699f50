"""`lightsout play`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from lightsout.cli.workspace import levels_to_read
from lightsout.errors import InputError
from lightsout.formats.settings import DEFAULT_PORT, Settings
from lightsout.serve.options import Options, parse_address, parse_base_url, parse_origin

_hosting = partial(typer.Option, rich_help_panel="Hosting")
_portal = partial(typer.Option, rich_help_panel="PlayMesa")
_design = partial(typer.Option, rich_help_panel="For designers")

_SHARE_HELP = "The address in the links that players copy. Without it, a frame offers no link."
ShareUrl = Annotated[str | None, _portal(metavar="URL", help=_SHARE_HELP)]


def play(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="0 takes any free port.")
    ] = DEFAULT_PORT,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    host: Annotated[str, _hosting(help="Address to listen on.")] = "127.0.0.1",
    base_url: Annotated[str, _hosting(help="Path under which a proxy serves the game.")] = "/",
    max_players: Annotated[int, _hosting(min=1, help="Further visitors wait their turn.")] = 100,
    idle_minutes: Annotated[
        float, _hosting(min=0.01, help="Free an idle player's seat after this.")
    ] = 10,
    premium: Annotated[
        bool, _hosting("--premium", help="Open every campaign pack to all.")
    ] = False,
    frame_ancestor: Annotated[
        list[str] | None, _portal(metavar="ORIGIN", help="Let this origin frame the game.")
    ] = None,
    portal: Annotated[bool, _portal("--portal", help="Also run the stand-in portal.")] = False,
    portal_port: Annotated[
        int | None, _portal(min=0, max=65535, help="By default the port after the game's.")
    ] = None,
    portal_database: Annotated[Path, _portal(help="The portal's SQLite file.")] = Path(
        "portal.sqlite"
    ),
    record: Annotated[
        Path | None, _design(metavar="DIR", help="Log attempts for playtests.")
    ] = None,
    unlocked: Annotated[
        bool, _design("--unlocked", help="Open every classic level and pack to testers.")
    ] = False,
    bundles: Annotated[Path | None, _design(metavar="DIR", help="Race these bundles.")] = None,
    share_url: ShareUrl = None,
    exported: Annotated[
        Path | None, _portal("--zip", help="Serve this export instead, to try it.")
    ] = None,
) -> None:
    """Serve the game."""
    from lightsout.serve.run import serve

    if portal and portal_port is None:
        portal_port = port and (port + 1) % 65536
    if exported and any((record, bundles, premium, unlocked, share_url, frame_ancestor)):
        raise InputError("--zip serves the zip as it was exported; leave out the game's flags")
    settings = Settings(
        levels=None if exported else str(levels_to_read()),
        bundles=str(bundles.resolve()) if bundles else None,
        record=_log_folder(record) if record else None,
        premium=premium,
        unlocked=unlocked,
        share_url=parse_address(share_url, "--share-url"),
    )
    options = Options(
        host=host,
        port=port,
        # A zip's service worker must not take over the address of the game's own server.
        base_url=parse_base_url("/zip/" if exported and base_url == "/" else base_url),
        frame_ancestors=tuple(map(parse_origin, frame_ancestor or ())),
        max_players=max_players,
        idle_seconds=60 * idle_minutes,
        portal_port=portal_port,
        portal_database=portal_database,
        open_browser=browser,
        zip=exported,
        settings=settings,
    )
    serve(options, typer.echo)


def _log_folder(record: Path) -> str:
    try:
        record.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{record}: cannot hold the logs: {error.strerror}") from None
    return str(record.resolve())
