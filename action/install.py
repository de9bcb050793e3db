"""Puts witness on the PATH: the released binary of this version or, where there is none, a build."""

from __future__ import annotations

import hashlib
import io
import platform
import re
import shutil
import subprocess
import tarfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from workflow import ActionError, append, setting, temporary

SOURCE = Path(__file__).resolve().parent.parent
SECONDS_TO_ANSWER = 60


def install() -> int:
    if not shutil.which("witness"):
        folder = _download() or _build()
        append("GITHUB_PATH", str(folder))
    return 0


def _download() -> Path | None:
    """Return the folder of the binary, unless none is released for this version and machine."""
    repository = setting("ACTION_REPOSITORY")
    if not repository:
        return None
    tag = "v" + re.findall(r'(?m)^version = "(.+)"', (SOURCE / "Cargo.toml").read_text(encoding="utf-8"))[0]
    name = f"witness-{tag}-{platform.system()}-{platform.machine()}.tar.gz"
    address = f"{setting('GITHUB_SERVER_URL')}/{repository}/releases/download/{tag}/{name}"
    archive = _fetch(address)
    if archive is None:
        return None
    checksum = _fetch(address + ".sha256") or b""
    if checksum.split()[:1] != [hashlib.sha256(archive).hexdigest().encode()]:
        raise ActionError(f"{address} has no checksum, or does not match it; run the job again, or pin another version")

    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        content = files.extractfile("./witness")
        if content is None:
            raise ActionError(f"{address} holds no binary; pin another version")
        binary = temporary("witness-bin") / "witness"
        binary.parent.mkdir(exist_ok=True)
        binary.write_bytes(content.read())
    binary.chmod(0o755)
    return binary.parent


def _fetch(address: str) -> bytes | None:
    try:
        with urlopen(address, timeout=SECONDS_TO_ANSWER) as answer:
            return bytes(answer.read())
    except OSError as error:
        if isinstance(error, HTTPError) and error.code == 404:
            return None
        raise ActionError(f"cannot get {address}: {error}; run the job again") from error


def _build() -> Path:
    """Return the folder of a build of this source. It lies in what is kept between runs."""
    builds = temporary("witness-kept") / "builds"
    root = builds / _source_digest()
    if not (root / "bin/witness").exists():
        if not shutil.which("cargo"):
            raise ActionError("no binary is released for this version and machine; install Rust before this step")
        shutil.rmtree(builds, ignore_errors=True)
        # From there, the toolchain that the project pins does not apply.
        command = ["cargo", "install", "--locked", "--path", ".", "--root", str(root)]
        if subprocess.run(command, cwd=SOURCE).returncode != 0:
            raise ActionError("witness could not be built; the log says why")
    return root / "bin"


def _source_digest() -> str:
    digest = hashlib.sha256()
    for path in [SOURCE / "Cargo.toml", SOURCE / "Cargo.lock", *sorted((SOURCE / "src").rglob("*"))]:
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
