"""Builds tpad for the scripts that run it."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build(tag: str = "") -> Path:
    """Builds it as a release does: static, which also starts faster. A build with a tag has its own folder."""
    path = ROOT / ".build" / tag / "tpad"
    command: list[str | Path] = ["go", "build", "-tags", tag, "-o", path, "./cmd/tpad"]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return path
