"""Builds tpad for the scripts that run it."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build() -> Path:
    """Builds it as a release does: static, which also starts faster."""
    path = ROOT / ".build" / "tpad"
    subprocess.run(
        ["go", "build", "-o", path, "./cmd/tpad"], cwd=ROOT, env=os.environ | {"CGO_ENABLED": "0"}, check=True
    )
    return path
