"""A set of files as a zip, whose bytes depend on those files alone."""

import hashlib
import io
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lightsout.mesa.sdk import sdk_source

SDK_PATH = "sdk/mesa-sdk.js"  # PlayMesa asks for this very name


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


class Site(dict[str, bytes]):
    """Files by their paths. It starts with the SDK, which `sdk` addresses."""

    def __init__(self) -> None:
        super().__init__({SDK_PATH: sdk_source().encode()})
        self.sdk = f"{SDK_PATH}?v={version_of(self[SDK_PATH])}"

    def add_versioned(self, name: str, content: str | bytes) -> str:
        """Give the file a name that changes with its content, since a CDN caches by name."""
        data, path = content.encode() if isinstance(content, str) else content, PurePosixPath(name)
        versioned = str(path.with_stem(f"{path.stem}-{version_of(data)}"))
        self[versioned] = data
        return versioned


def files_under(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def zipped(files: Mapping[str, bytes], compression: int = ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # Unix, readable by all
            archive.writestr(entry, files[name], compression)
    return buffer.getvalue()
