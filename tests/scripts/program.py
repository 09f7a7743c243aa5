"""Runs the program as a script would."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

PITCHLAB = os.environ["PITCHLAB"]


def pitchlab(*arguments, memory=None, file_size=None, locale="C", stdin="", **variables):
    """Runs with no display and no GPU in sight."""
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")}

    def set_limits():
        for kind, limit in [(resource.RLIMIT_DATA, memory), (resource.RLIMIT_FSIZE, file_size)]:
            if limit:
                resource.setrlimit(kind, (limit, limit))

    return subprocess.run(
        [PITCHLAB, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        env=environment | {"CUDA_VISIBLE_DEVICES": "", "LC_ALL": locale, "LANGUAGE": ""} | variables,
        preexec_fn=set_limits,
        timeout=120,
        check=False,
    )


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def scene(self, *steps, name="scene.json", **fields):
        path = self.folder / name
        path.write_text(json.dumps({"format": 1, "steps": steps, **fields}))
        return path

    def write(self, text, name="my.cu", encoding="utf-8"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path
