"""`lightsout play`."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from lightsout.cli.console import refusing_bad_input
from lightsout.cli.export import ShareUrl
from lightsout.cli.workspace import levels_to_read
from lightsout.errors import InputError
from lightsout.formats.settings import DEFAULT_PORT, Settings
from lightsout.serve.options import Options, parse_address, parse_base_url, parse_origin

_HOSTING, _PORTAL, _DESIGN = "Hosting", "PlayMesa", "For designers"


def play(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="0 takes any free port.")
    ] = DEFAULT_PORT,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    host: Annotated[
        str, typer.Option(help="Address to listen on.", rich_help_panel=_HOSTING)
    ] = "127.0.0.1",
    base_url: Annotated[
        str,
        typer.Option(help="Path under which a proxy serves the game.", rich_help_panel=_HOSTING),
    ] = "/",
    max_players: Annotated[
        int, typer.Option(min=1, help="Further visitors wait their turn.", rich_help_panel=_HOSTING)
    ] = 100,
    idle_minutes: Annotated[
        float,
        typer.Option(
            min=0.01, help="Free an idle player's seat after this.", rich_help_panel=_HOSTING
        ),
    ] = 10,
    premium: Annotated[
        bool,
        typer.Option(
            "--premium", help="Open every campaign pack to all.", rich_help_panel=_HOSTING
        ),
    ] = False,
    frame_ancestor: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ORIGIN", help="Let this origin frame the game.", rich_help_panel=_PORTAL
        ),
    ] = None,
    portal: Annotated[
        bool,
        typer.Option("--portal", help="Also run the stand-in portal.", rich_help_panel=_PORTAL),
    ] = False,
    portal_port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="By default the port after the game's.", rich_help_panel=_PORTAL
        ),
    ] = None,
    portal_database: Annotated[
        Path, typer.Option(help="The portal's SQLite file.", rich_help_panel=_PORTAL)
    ] = Path("portal.sqlite"),
    record: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Log attempts for playtests.", rich_help_panel=_DESIGN),
    ] = None,
    unlocked: Annotated[
        bool,
        typer.Option(
            "--unlocked",
            help="Open every classic level and pack to testers.",
            rich_help_panel=_DESIGN,
        ),
    ] = False,
    bundles: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Race these bundles.", rich_help_panel=_DESIGN),
    ] = None,
    share_url: ShareUrl = None,
    exported: Annotated[
        Path | None,
        typer.Option(
            "--zip", help="Serve this export instead, to try it.", rich_help_panel=_PORTAL
        ),
    ] = None,
) -> None:
    """Serve the game."""
    from lightsout.serve.run import serve

    if portal and portal_port is None:
        portal_port = port and (port + 1) % 65536
    with refusing_bad_input():
        if exported and any((record, bundles, premium, unlocked, share_url, frame_ancestor)):
            raise InputError("--zip serves the zip as it was exported; leave out the game's flags")
        settings = (
            Settings()
            if exported
            else _game_settings(record, bundles, premium=premium, unlocked=unlocked)
        )
        # A zip's service worker must not take over the address of the game's own server.
        base_url = "/zip/" if exported and base_url == "/" else base_url
        options = Options(
            host=host,
            port=port,
            base_url=parse_base_url(base_url),
            frame_ancestors=tuple(map(parse_origin, frame_ancestor or ())),
            max_players=max_players,
            idle_seconds=60 * idle_minutes,
            portal_port=portal_port,
            portal_database=str(portal_database),
            open_browser=browser,
            zip=str(exported) if exported else None,
            settings=replace(settings, share_url=parse_address(share_url, "--share-url")),
        )
        serve(options, typer.echo)


def _game_settings(
    record: Path | None, bundles: Path | None, *, premium: bool, unlocked: bool
) -> Settings:
    levels = levels_to_read()
    if record:
        try:
            record.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{record}: cannot hold the logs: {error.strerror}") from None
    return Settings(
        levels=str(levels),
        bundles=str(bundles.resolve()) if bundles else None,
        record=str(record.resolve()) if record else None,
        premium=premium,
        unlocked=unlocked,
    )
