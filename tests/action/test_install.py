"""Checks that the Action takes a released binary only with its checksum, and builds where there is none."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import ROOT

# A real build takes minutes. This notes the call, and leaves a file where cargo would.
CARGO = '#!/bin/sh\necho "$*" >> "$RUNNER_TEMP/builds"; mkdir -p "$6/bin"; touch "$6/bin/witness"\n'


@pytest.fixture
def bare_job(job):
    """A job with no witness on its PATH, whose repository has released this version."""
    job.commit({})
    job.check_out()
    tools = job.home / "tools"
    tools.mkdir()
    (tools / "cargo").write_text(CARGO)
    (tools / "cargo").chmod(0o755)
    others = [folder for folder in os.get_exec_path() if not shutil.which("witness", path=folder)]
    job.variables["PATH"] = os.pathsep.join([str(tools), *others])

    tag = "v" + job.shell("witness --version").split()[1]
    job.shell(f"mkdir ../files ../dist; echo released > ../files/witness; '{ROOT}/scripts/pack' ../files ../dist {tag}")
    for file in (job.home / "dist").iterdir():
        job.github.downloads[f"/maker/witness/releases/download/{tag}/{file.name}"] = file.read_bytes()
    return job


def install(job, repository="maker/witness"):
    return job.run(only="Install witness", repository=repository)


def builds(job):
    log = job.home / "temp/builds"
    return len(log.read_text().splitlines()) if log.exists() else 0


def test_a_released_binary_is_installed(bare_job):
    assert install(bare_job) == 0
    binary = Path(bare_job.added_path, "witness")
    assert binary.read_text() == "released\n" and os.access(binary, os.X_OK)
    assert builds(bare_job) == 0


@pytest.mark.parametrize("checksum", [b"0" * 64, None])
def test_a_binary_with_a_wrong_checksum_or_none_is_refused(bare_job, checksum):
    downloads = bare_job.github.downloads
    (path,) = [path for path in downloads if path.endswith(".sha256")]
    del downloads[path]
    if checksum:
        downloads[path] = checksum
    assert install(bare_job) == 2
    assert "checksum" in bare_job.log and not bare_job.added_path and builds(bare_job) == 0


def test_with_no_release_it_is_built_once(bare_job):
    for repository in ("maker/fork", ""):
        assert install(bare_job, repository) == 0
        assert Path(bare_job.added_path, "witness").exists()
    assert builds(bare_job) == 1
