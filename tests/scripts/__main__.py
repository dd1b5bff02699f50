"""`build` formats the browser's scripts and bundles them; `check` verifies both, and their types.

The bundles are committed, so that neither playing nor installing needs Node.
"""

import os
import subprocess
import sys
from pathlib import Path

from lightsout.export.downloads import find_node

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
BUNDLES = ROOT / "lightsout/ui/bundles"

# Each entry point, and whether it is loaded as a module. The others are in ui/hosts/scripts.
ENTRIES = {"widget": True, "worker": True, "tool": True} | dict.fromkeys(
    ("voila", "exported", "offline", "shell", "words"), False
)
HOMES = {"tool": "design/widgets"}

# These are older than the checks, which leave them alone.
UNCHECKED = {
    *(f"{name}.js" for name in ("aim", "channel", "connection", "device", "forecast")),
    *(f"{name}.js" for name in ("keyboard", "patch", "portal", "services")),
    *(f"{name}.js" for name in ("mesa-client", "mesa-sdk", "speaker", "swipe", "view")),
}


def tool(name, *arguments):
    command = [HERE / "node_modules/.bin" / name, *arguments]
    return subprocess.run(list(map(str, command)), cwd=ROOT, capture_output=True, text=True)


def install():
    node, npm = find_node()
    os.environ["PATH"] = os.pathsep.join([str(Path(node).parent), os.environ["PATH"]])
    lock, marker = HERE / "package-lock.json", HERE / "node_modules/.package-lock.json"
    if not marker.exists() or marker.stat().st_mtime < lock.stat().st_mtime:
        command = [npm, "ci", "--ignore-scripts", "--no-audit", "--silent"]
        subprocess.run(command, cwd=HERE, check=True)


def checked_files():
    found = (path for folder in ("lightsout", "sdk") for path in (ROOT / folder).rglob("*.*js"))
    return sorted(p for p in found if p.name not in UNCHECKED and p.parent != BUNDLES)


def bundle(name):
    kind = "esm" if ENTRIES[name] else "iife"
    source = f"{HOMES.get(name, 'ui/hosts/scripts')}/{name}.js"
    banner = f"// Built from {source.removeprefix('ui/')} by `make scripts`."
    options = [
        "--bundle",
        "--minify",
        "--target=es2020",
        f"--format={kind}",
        f"--banner:js={banner}",
    ]
    done = tool("esbuild", f"lightsout/{source}", *options)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def biome(*options):
    done = tool("biome", "check", "--error-on-warnings", f"--config-path={HERE}", *options)
    return [done.stdout + done.stderr] if done.returncode else []


def type_faults():
    options = ["--checkJs", "--allowJs", "--noEmit", "--strict", "--pretty", "false"]
    options += ["--target", "es2023", "--module", "preserve", "--moduleDetection", "force"]
    done = tool("tsc", *options, *checked_files())
    faults = [line for line in done.stdout.splitlines() if not line.startswith(" ")]
    ours = [line for line in faults if Path(line.partition("(")[0]).name not in UNCHECKED]
    return ours + ([done.stderr] if done.stderr else [])


def build():
    faults = biome("--write", *checked_files())
    for name in ENTRIES:
        (BUNDLES / f"{name}.js").write_text(bundle(name), "utf-8")
    return faults


def check():
    stale = [n for n in ENTRIES if (BUNDLES / f"{n}.js").read_text("utf-8") != bundle(n)]
    advice = [f"The bundle {name}.js is out of date: run `make scripts`." for name in stale]
    return [*biome(*checked_files()), *type_faults(), *advice]


if __name__ == "__main__":
    install()
    sys.exit("\n".join({"build": build, "check": check}[sys.argv[1]]()) or 0)
