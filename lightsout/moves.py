"""Where released modules and names have gone, so that old imports keep working.

A module that no longer exists needs only its row in `MOVES`. A module that still exists, but has
lost a name, also calls `forward_moved_names(__name__)`. Nothing is imported until it is asked for.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# "module" or "module:name", within the package: the released place, then today's.
MOVES = {
    "campaign.views": "ui.screens.campaign.views",
    "campaign.wording": "ui.screens.campaign.wording",
    "campaign:Collectible": "ui.screens.campaign.views:Collectible",
    "campaign:Hint": "ui.screens.campaign.views:Hint",
    "campaign:briefing": "ui.screens.campaign.views:briefing",
    "campaign:collection": "ui.screens.campaign.views:collection",
    "campaign:colour_name": "ui.screens.campaign.wording:colour_name",
    "campaign:find_hint": "ui.screens.campaign.views:find_hint",
    "campaign:lesson_text": "ui.screens.campaign.wording:lesson_text",
    "campaign:loss_text": "ui.screens.campaign.wording:loss_text",
    "campaign:objective_lines": "ui.screens.campaign.views:objective_lines",
    "campaign:piece_name": "ui.screens.campaign.wording:piece_name",
    "campaign:power_up_name": "ui.screens.campaign.wording:power_up_name",
    "campaign:reward_lines": "ui.screens.campaign.wording:reward_lines",
    "campaign:star_lines": "ui.screens.campaign.views:star_lines",
    "campaign:translated": "i18n:level_text",
    "campaign:Level": "campaign.level:CampaignLevel",
    "campaign:Pack": "campaign.level:CampaignPack",
    "design.audit_plots": "design.plots.audit",
    "design.campaign.editor": "design.widgets.campaign_editor",
    "design.campaign.plots": "design.plots.campaign",
    "design.curve_plots": "design.plots.curves",
    "design.curves_file": "design.building.curves_file",
    "design.display:gallery": "design.plots.boards:gallery",
    "design.distribution_plots": "design.plots.distribution",
    "design.features": "design.analysis.features",
    "design.features:features": "design.analysis.features:board_features",
    "design.nearby": "design.building.nearby",
    "design.pack_audit": "design.analysis.audit",
    "design.players:PLAYERS": "design.players.population:PLAYERS",
    "design.players:Trial": "design.players.trials:Trial",
    "design.players:difficulty": "design.players.trials:difficulty",
    "design.players:simulate": "design.players.trials:simulate",
    "design.players:trial": "design.players.trials:trial",
    "design.playtest_plots": "design.plots.playtests",
    "design.simulated_logs": "design.analysis.simulated_logs",
    "design.tuning": "design.building.tuning",
    "gravity:Level": "gravity.level:GravityLevel",
}


def successor(old: str) -> ModuleType:
    """Where a released module is now. A released method that has lost its job calls it there."""
    return import_module(f"lightsout.{MOVES[old]}")


def forward_moved_names(module_name: str) -> None:
    """Let the module hand out the names that it had when released, also to `import *`."""
    module, old = sys.modules[module_name], module_name.removeprefix("lightsout.")

    def find(name: str) -> object:
        if new := MOVES.get(f"{old}:{name}"):
            home, new_name = new.split(":")
            return getattr(import_module(f"lightsout.{home}"), new_name)
        raise AttributeError(f"module {module_name!r} has no attribute {name!r}")

    moved = [key.partition(":")[2] for key in MOVES if key.startswith(f"{old}:")]
    public = [name for name in vars(module) if not name.startswith("_")]
    vars(module).update(__getattr__=find, __all__=[*vars(module).get("__all__", public), *moved])


class MovedModules:
    """The last of Python's importers. It fills an old module with the names of its successor."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.startswith("lightsout.") and name.removeprefix("lightsout.") in MOVES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's own empty module will do."""

    def exec_module(self, module: ModuleType) -> None:
        names = vars(successor(module.__name__.removeprefix("lightsout.")))
        vars(module).update({k: v for k, v in names.items() if not k.startswith("_")})
        forward_moved_names(module.__name__)
