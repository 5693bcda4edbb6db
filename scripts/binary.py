"""Builds tpad for the scripts that run it."""

import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build(tag: str = "") -> Path:
    """A build with a tag has its own folder."""
    return compile_into(ROOT / ".build" / tag / "tpad", ROOT, tag)


def earlier(name: str) -> Path:
    """The binary at a path, or else that of a commit."""
    if Path(name).is_file():
        return Path(name).resolve()
    commit = subprocess.check_output(["git", "rev-parse", "--verify", name + "^{commit}"], cwd=ROOT, text=True).strip()
    with tempfile.TemporaryDirectory() as source:
        files = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", source], input=files, check=True)
        return compile_into(ROOT / ".build" / "commits" / commit / "tpad", Path(source))


def compile_into(path: Path, source: Path, tag: str = "") -> Path:
    """Builds as a release does: static, which also starts faster."""
    command: list[str | Path] = ["go", "build", "-tags", tag, "-o", path, "./cmd/tpad"]
    subprocess.run(command, cwd=source, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return path
