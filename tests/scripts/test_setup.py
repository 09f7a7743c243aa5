"""./start on a machine that has nothing yet, with stand-ins for the installer and a local download server."""

import hashlib
import http.server
import re
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BASIC_TOOLS = (
    "bash cat chmod curl cut dirname env flock grep mkdir mktemp mv readlink rm sed sha256sum touch uname wget"
).split()

# Logs its arguments, and installs a cmake and a ninja that "build" a program which prints its own.
INSTALLER = rb"""#!/usr/bin/env bash
echo "${0##*/} $*" >>"$HOME/log"
[ ! -e "$HOME/fail" ] || exit 1
mkdir -p "$4/bin"
echo 'echo cmake >>"$HOME/log"' >"$4/bin/cmake"
cat >"$4/bin/ninja" <<'END'
if [ -e build/pitchlab ]; then echo "ninja: no work to do."; exit; fi
echo ninja >>"$HOME/log"
echo "building"
echo 'printf "[%s]" "$PWD" "$@"' >build/pitchlab
chmod +x build/pitchlab
END
chmod +x "$4"/bin/*
"""


class Release(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(200 if self.path == "/micromamba" else 404)
        self.end_headers()
        self.wfile.write(INSTALLER)

    def log_message(self, *_):
        pass


class Start(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="pitchlab test ")
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()
        shutil.copytree(ROOT / "tools", self.home / "checkout/tools")
        shutil.copy(ROOT / "start", self.home / "checkout")
        (self.home / "bin").mkdir()
        for tool in filter(shutil.which, BASIC_TOOLS):
            (self.home / "bin" / tool).symlink_to(shutil.which(tool))
        (self.home / "log").touch()

        self.server = http.server.HTTPServer(("127.0.0.1", 0), Release)
        self.server.requests = 0
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def start(self, *arguments, answer="", path="/micromamba", content=INSTALLER):
        environment = {
            "HOME": str(self.home),
            "PATH": str(self.home / "bin"),
            "PITCHLAB_MICROMAMBA_URL": f"http://127.0.0.1:{self.server.server_port}{path}",
            "PITCHLAB_MICROMAMBA_SHA256": hashlib.sha256(content).hexdigest(),
        }
        command = [self.home / "checkout/start", *arguments]
        return subprocess.run(
            command, input=answer, env=environment, cwd=self.home, capture_output=True, text=True, check=False
        )

    def provide(self, name):
        (self.home / "bin" / name).write_bytes(INSTALLER)
        (self.home / "bin" / name).chmod(0o755)

    def log(self):
        return [line.split()[0] for line in (self.home / "log").read_text().splitlines()]

    def downloads(self):
        return [path.name for path in self.home.glob(".cache/pitchlab/bin/*")]

    def test_fetches_micromamba_when_allowed_and_passes_the_arguments_on(self):
        result = self.start("run", "a b.json", answer="y\n")
        self.assertEqual(result.stdout, f"[{self.home}][run][a b.json]", result.stderr)
        self.assertEqual(self.downloads(), ["micromamba"])

    def test_a_second_start_installs_and_builds_nothing(self):
        self.start(answer="y\n")
        result = self.start("--version")
        self.assertEqual((result.stdout, result.stderr), (f"[{self.home}][--version]", ""))
        self.assertEqual((self.log(), self.server.requests), (["micromamba", "micromamba", "cmake", "ninja"], 1))

    def test_downloads_nothing_without_a_yes(self):
        for answer in ["n\n", "\n", ""]:
            result = self.start(answer=answer)
            self.assertEqual((result.returncode, self.server.requests), (1, 0))
            self.assertIn("nothing was downloaded", result.stderr)

    def test_a_wrong_checksum_is_never_kept_or_run(self):
        result = self.start(answer="y\n", content=b"something else")
        self.assertIn("checksum", result.stderr)
        self.assertEqual((result.returncode, self.downloads(), self.log()), (1, [], []))

    def test_a_failed_download_says_so(self):
        result = self.start(answer="y\n", path="/missing")
        self.assertIn("could not download", result.stderr)
        self.assertEqual((result.returncode, self.downloads()), (1, []))

    def test_uses_whichever_installer_is_there_with_conda_forge_alone(self):
        for name in ["conda", "mamba", "micromamba"]:
            self.provide(name)
            shutil.rmtree(self.home / ".cache", ignore_errors=True)
            self.assertEqual(self.start().returncode, 0)
            self.assertEqual(self.log().count(name), 2)
        self.assertIn("--override-channels --channel conda-forge cuda-version=", (self.home / "log").read_text())
        self.assertEqual(self.server.requests, 0)

    def test_a_failed_install_is_tried_again(self):
        self.provide("mamba")
        (self.home / "fail").touch()
        self.assertIn("mamba could not install", self.start().stderr)
        (self.home / "fail").unlink()
        self.assertEqual(self.start().returncode, 0)

    def test_every_package_is_pinned(self):
        lines = [line for path in ROOT.glob("tools/packages/*.txt") for line in path.read_text().splitlines()]
        self.assertGreater(len(lines), 20)
        # By a version, or by a checksum.
        self.assertEqual([line for line in lines if not re.search(r"^#|^--|=| [0-9a-f]{64}$", line)], [])


if __name__ == "__main__":
    unittest.main()
