"""What `cmake --install` gives, moved elsewhere and run with an empty environment."""

import configparser
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["PITCHLAB"]).parent
CONDA = re.search(r"^PITCHLAB_CONDA_PREFIX:PATH=(/.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
GLIBC = re.compile(r"(lib(c|m|dl|rt|pthread)|ld-linux[^.]*)\.so\.\d")
PNG = b"\x89PNG"


def has_graphics_driver():
    ldconfig = shutil.which("ldconfig", path="/sbin:/usr/sbin")
    return ldconfig and re.search(rb"libGLX_(mesa|nvidia|amd)", subprocess.check_output([ldconfig, "-p"]))


@unittest.skipUnless(CONDA, "only a build with the pinned packages bundles its libraries")
class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="pitchlab test ")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()
        install = [os.environ["CMAKE"], "--install", BUILD, "--prefix", cls.folder / "first"]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
        cls.prefix = (cls.folder / "first").rename(cls.folder / "移动 moved")
        cls.libraries = cls.prefix / "lib/pitchlab"
        # A link, as one puts in PATH.
        (cls.folder / "pitchlab").symlink_to(cls.prefix / "bin/pitchlab")
        for path in ["assets/scenes/blur.json", "docs/scenes/copy.json", "tests/programs/right/vector-add.cu"]:
            shutil.copy(ROOT / path, cls.folder)

    def pitchlab(self, *arguments, status=0, **environment):
        result = subprocess.run(
            [self.folder / "pitchlab", *arguments],
            env=environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr[-2000:])
        return result

    def loaded(self, *arguments, **environment):
        """The libraries of a run, with those from dlopen. None may even be looked for where the program was built."""
        log = self.pitchlab(*arguments, LD_DEBUG="libs", **environment).stderr
        for place in [CONDA[1], ROOT, BUILD]:
            self.assertEqual(re.findall(f"[=: ]{re.escape(str(Path(place)))}/.*", log), [])
        return {Path(path).name: Path(path).resolve().parent for path in re.findall(r"calling init: (.+)", log)}

    def test_a_kernel_needs_nothing_of_the_system_but_glibc(self):
        loaded = self.loaded("run", "blur.json", "--backend", "model")
        self.assertIn("libnvrtc.so", " ".join(loaded))
        self.assertIn("libnvrtc-builtins.so", " ".join(loaded))
        outside = [name for name, folder in loaded.items() if folder != self.libraries and not GLIBC.fullmatch(name)]
        self.assertEqual(outside, [])

    def test_a_kernel_runs(self):
        result = json.loads(self.pitchlab("run", "blur.json", "--json").stdout)
        self.assertEqual(result["steps"][-1]["status"], "cudaSuccess")
        self.assertTrue(result["buffers"]["out"]["bytes"].startswith("0000803f00000040"))

    def test_no_library_names_the_build_prefix(self):
        prefix = bytes(Path(CONDA[1]))
        self.assertEqual([path.name for path in self.libraries.iterdir() if prefix in path.read_bytes()], [])

    def test_every_lesson_passes(self):
        lessons = sorted(self.prefix.glob("share/pitchlab/lessons/*.json"))
        self.assertEqual([path.name for path in lessons], sorted(os.listdir(ROOT / "assets/lessons")))
        self.pitchlab("lesson", *lessons)

    def test_every_font_is_bundled(self):
        wanted = re.findall(r'"([^"]+\.ttf)"', (ROOT / "app/view/drawing/font_files.hpp").read_text())
        self.assertCountEqual(os.listdir(self.prefix / "share/pitchlab/fonts"), wanted)
        self.assertEqual(self.pitchlab("doctor").stdout.count(f"{self.prefix}/share/pitchlab/fonts/"), 2)

    def test_a_figure_has_chinese_glyphs(self):
        def figure(title):
            self.pitchlab(
                "render", "copy.json", "-o", "figure.png", "--lang", "zh-Hans", "--no-scene", "--title", title
            )
            return (self.folder / "figure.png").read_bytes()

        first, second = figure("行距"), figure("内存")
        self.assertTrue(first.startswith(PNG))
        # Without the font, both titles would be the same two boxes.
        self.assertNotEqual(first, second)

    def test_a_wrong_pitchlab_nvcc_is_named(self):
        result = self.pitchlab("run", "vector-add.cu", status=2, PITCHLAB_NVCC="/no/nvcc")
        self.assertIn('PITCHLAB_NVCC is "/no/nvcc"', result.stderr)

    @unittest.skipIf(Path("/usr/local/cuda/bin/nvcc").exists(), "this system's nvcc cannot be hidden")
    def test_a_program_without_nvcc_says_how_to_get_it(self):
        result = self.pitchlab("run", "vector-add.cu", status=2, PATH=str(self.folder))
        self.assertIn("Install the CUDA Toolkit", result.stderr)

    def test_a_program_is_built_by_the_nvcc_in_path(self):
        (self.folder / "toolkit").mkdir()
        nvcc = self.folder / "toolkit/nvcc"
        compilers = Path(CONDA[1]) / "bin"
        nvcc.write_text(f'#!/bin/sh\n: >"$0.used"\nexec "{compilers}/nvcc" -ccbin "{compilers}"/*-linux-gnu-g++ "$@"\n')
        nvcc.chmod(0o755)
        self.pitchlab("run", "vector-add.cu", PATH=f"{nvcc.parent}:{os.defpath}")
        self.assertTrue(nvcc.with_suffix(".used").exists())

    @unittest.skipUnless(os.environ.get("DISPLAY"), "needs a display")
    def test_the_window_opens(self):
        # The pinned Mesa stands in only where the system has no driver.
        kept = ["DISPLAY", "XAUTHORITY", "__GLX_VENDOR_LIBRARY_NAME"]
        kept += [] if has_graphics_driver() else ["LD_LIBRARY_PATH"]
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        if "XAUTHORITY" not in environment:
            environment["XAUTHORITY"] = str(Path.home() / ".Xauthority")
        loaded = self.loaded("copy.json", "--screenshot", "window.png", HOME=str(self.folder), **environment)
        self.assertTrue((self.folder / "window.png").read_bytes().startswith(PNG))
        self.assertIn("libGLX_", " ".join(name for name, folder in loaded.items() if folder != self.libraries))

    def test_everything_bundled_has_a_licence(self):
        licenses = self.prefix / "share/licenses/pitchlab"
        packages = dict(re.findall(r"^\| (\S+\.\S+) \| (\S+) \|", (licenses / "README.md").read_text(), re.MULTILINE))
        bundled = os.listdir(self.libraries) + os.listdir(self.prefix / "share/pitchlab/fonts")
        self.assertCountEqual(
            packages, [*bundled, "libcudart_static.a", "json.hpp", "CLI.hpp", "utf8.h", "fast_float.h"]
        )
        for package in packages.values():
            texts = [path for path in (licenses / package).rglob("*") if path.is_file()]
            self.assertGreater(sum(path.stat().st_size for path in texts), 500, package)
        self.assertEqual((self.prefix / "share/doc/pitchlab/LICENSE").read_text(), (ROOT / "LICENSE").read_text())

    def test_the_desktop_entry_names_the_program_and_its_icon(self):
        file = configparser.ConfigParser(interpolation=None)
        file.read(self.prefix / "share/applications/pitchlab.desktop", encoding="utf-8")
        entry = file["Desktop Entry"]
        self.assertTrue(os.access(self.prefix / "bin" / entry["Exec"].split()[0], os.X_OK))
        ElementTree.parse(self.prefix / f"share/icons/hicolor/scalable/apps/{entry['Icon']}.svg")

    @unittest.skipUnless((ROOT / "build-web/site").is_dir(), "the browser's build has not been made")
    def test_a_site_is_written_from_the_installed_files(self):
        (self.prefix / "share/pitchlab/web/installed.txt").touch()
        self.pitchlab("site", "blur.json", "-o", "site")
        for name in ["installed.txt", "index.html", "program.pack", "licenses.txt", "fonts/chinese-all.ttf.pack"]:
            self.assertTrue((self.folder / "site" / name).is_file(), name)
        self.assertIn("compiledKernels", json.loads((self.folder / "site/scenes/blur.json").read_text()))

    def test_the_manual_is_there(self):
        manual = self.prefix / "share/doc/pitchlab"
        pages = re.findall(r"\]\((docs/[^)#]+)", (manual / "README.md").read_text())
        self.assertGreater(len(pages), 10)
        self.assertEqual([page for page in pages if not (manual / page).is_file()], [])


if __name__ == "__main__":
    unittest.main()
