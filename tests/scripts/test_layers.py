"""Each layer includes only what its CMakeLists.txt lets it stand on."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^#include ["<]([^">]+)[">]', re.MULTILINE)
CUDA = r"cuda|nvrtc|driver_types|vector_types"
SYSTEM = r"unistd\.h|sys/|fcntl\.h|dlfcn\.h|poll\.h|spawn\.h|reproc"
# Headers that only some layers may have, although any could reach them.
RESERVED = {
    CUDA: {"cuda", "nvrtc", "recorder", "desktop"},
    r"imgui|imstb": {"ui", "desktop", "web"},
    r"platform/opengl": {"render", "desktop", "web"},
    r"glad/|plutovg": {"desktop"},
    r"emscripten|GLES3/": {"web"},
    r"GLFW/|EGL/|xcb/": {"desktop"},
}
# The engine touches no process and no file, and the view runs nothing.
FORBIDDEN = {
    "engine": SYSTEM + r"|filesystem|fstream|core/base/(files|installation|interrupt)",
    "view": r"core/engine/run/run_scene",
}


def read_layers():
    """Each layer's folder, and the layers that it stands on directly."""
    folders, below = {}, {}
    for lists in [*ROOT.glob("core/**/CMakeLists.txt"), *ROOT.glob("app/**/CMakeLists.txt")]:
        # Of several calls, the first is that of the full build.
        if call := re.search(r"add_layer\((\w+)(?:\s+ON\s+([a-z\s]+))?", lists.read_text()):
            folders[call[1]] = lists.parent
            below[call[1]] = (call[2] or "").split()
    return folders, below


FOLDERS, BELOW = read_layers()


def layer_of(path):
    return next((name for name, folder in FOLDERS.items() if path.is_relative_to(folder)), None)


def reach_of(layer):
    return {layer}.union(*map(reach_of, BELOW[layer]))


def may_include(layer, header):
    if layer in FORBIDDEN and re.match(FORBIDDEN[layer], header):
        return False
    if header.startswith(("core/", "app/", "tests/")):
        return layer_of(ROOT / header) in reach_of(layer)
    is_relative = header.endswith(".hpp") and not header.startswith(("nlohmann/", "CLI/", "reproc++/", "platform/"))
    return not is_relative and all(layer in owners for names, owners in RESERVED.items() if re.match(names, header))


class Layers(unittest.TestCase):
    sources = [
        path for top in ["core", "app"] for path in (ROOT / top).rglob("*") if path.suffix in {".cpp", ".hpp", ".cu"}
    ]

    def test_every_source_is_in_a_layer(self):
        self.assertEqual([path for path in self.sources if layer_of(path) is None], [])

    def test_no_include_goes_against_the_layers(self):
        wrong = [
            f"{path.relative_to(ROOT)} includes {header}"
            for path in self.sources
            for header in INCLUDE.findall(path.read_text())
            if not may_include(layer_of(path), header)
        ]
        self.assertFalse(wrong, "\n" + "\n".join(wrong))

    def test_only_the_platform_has_conditional_code(self):
        conditional = re.compile(r"^\s*#\s*(if|ifdef|ifndef)\b", re.MULTILINE)
        outside = [path for path in self.sources if layer_of(path) not in {"desktop", "web"}]
        self.assertEqual([path for path in outside if conditional.search(path.read_text())], [])

    def test_the_check_refuses_what_it_should(self):
        self.assertTrue(may_include("analysis", "core/base/text.hpp"))
        self.assertFalse(may_include("engine", "core/backends/cuda/gpu.hpp"))
        self.assertFalse(may_include("engine", "../backends/cuda/gpu.hpp"))
        self.assertFalse(may_include("engine", "core/base/files.hpp"))
        self.assertFalse(may_include("view", "imgui.h"))
        self.assertFalse(may_include("render", "cuda_gl_interop.h"))


if __name__ == "__main__":
    unittest.main()
