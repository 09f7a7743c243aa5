"""Programs that do not compile, do not end well, or come in the forms that users keep them in."""

import json
import unittest

from program import ProgramTest, pitchlab

# Three lines, and one step that must survive whatever follows.
START = "#include <cstdio>\n#include <cstdlib>\nint main(int argc, char **argv) { int *d; cudaMalloc(&d, 16);\n"


class ProgramInput(ProgramTest):
    def ends(self, line_4, *options, ending, kind, line=None):
        """Gives the message of the last finding."""
        run = pitchlab("run", "--json", self.write(f"{START}{line_4}\n}}\n"), *options)
        result = json.loads(run.stdout)
        self.assertEqual(result["program"]["ending"], ending)
        self.assertIn(
            {"status": "cudaSuccess", "call": "cudaMalloc", "line": 3},
            [{key: step.get(key) for key in ("status", "call", "line")} for step in result["steps"]],
        )
        finding = result["findings"][-1]
        self.assertEqual(finding["kind"], kind)
        self.assertEqual(run.returncode, int(finding["severity"] == "error"))
        if line:
            self.assertEqual(finding["line"], line)
        return finding["message"]

    def errors(self, text):
        run = pitchlab("run", self.write(text))
        self.assertEqual(run.returncode, 2)
        return run.stderr

    def test_a_compiler_error_is_on_its_line(self):
        self.assertRegex(self.errors(START + "int n = undeclared;\n}\n"), r"my\.cu:4: error: .*undeclared")

    def test_outdated_code_that_does_not_run_is_told_what_replaced_it(self):
        errors = self.errors(
            "texture<float, 2> t;\nint main() {\ncudaBindTextureToMipmappedArray(t, 0);\ncudaConfigureCall(1, 1);\n}\n"
        )
        self.assertRegex(errors, r"my\.cu:3: .*cudaCreateTextureObject")
        self.assertRegex(errors, r"my\.cu:4: .*cudaLaunchKernel")

    def test_a_crash(self):
        message = self.ends("*(volatile int *)8 = 1;", ending="crash", kind="program-ended", line=4)
        self.assertIn("crashed", message)

    def test_a_host_read_of_device_memory(self):
        message = self.ends('printf("%d", d[2]);', ending="device-read", kind="host-reads-device", line=4)
        self.assertIn("byte 8 of d", message)

    def test_an_early_exit(self):
        self.assertIn("exit(3)", self.ends("exit(3);", ending="exit", kind="program-ended", line=4))

    def test_an_endless_loop(self):
        message = self.ends("for (volatile int i = 0;;) i = 1;", "--time-limit=1", ending="time", kind="program-ended")
        self.assertIn("--time-limit", message)

    def test_too_many_calls(self):
        self.ends("for (;;) cudaMemset(d, 0, 16);", ending="calls", kind="program-ended", line=4)

    def test_too_much_output(self):
        self.ends('for (;;) puts("again and again");', ending="output", kind="program-ended")

    def test_too_much_memory(self):
        self.ends("for (;;) *(volatile char *)malloc(3L << 30) = 1;", ending="memory", kind="program-ended")

    def test_a_run_that_does_not_fit_ends_with_a_message(self):
        program = self.write(
            f"{START}size_t size = 200 << 20; cudaMalloc(&d, size);\n"
            "for (;;) cudaMemcpy(d, calloc(size, 1), size, cudaMemcpyHostToDevice);\n}\n"
        )
        run = pitchlab("run", program, memory=2**30)
        self.assertIn(run.returncode, [1, 2])
        self.assertIn("too little free memory", run.stdout + run.stderr)

    def test_a_call_that_is_not_modelled_stops_the_run(self):
        message = self.ends("cudaIpcCloseMemHandle(nullptr);", ending="not-modelled", kind="not-modelled", line=4)
        self.assertIn("cudaIpcCloseMemHandle", message)

    def test_files_as_editors_on_windows_save_them(self):
        text = (START + "// 拷贝回主机\nint h[2]; cudaMemcpy(h, d, 16, cudaMemcpyDeviceToHost);\n}\n").replace(
            "\n", "\r\n"
        )
        for encoding in ["utf-8-sig", "gbk"]:
            with self.subTest(encoding):
                report = pitchlab(
                    "run", self.write(text, "我的 作业/第 1 题.cu", encoding), "-o", self.folder / "s.json"
                )
                self.assertRegex(report.stdout, r"我的 作业/第 1 题\.cu:5: error: .*\[out-of-bounds\]")
                self.assertIn("// 拷贝回主机", json.loads((self.folder / "s.json").read_text())["source"])

    def test_includes_defines_sources_and_arguments(self):
        self.write("void clear(int *d);\n", "my headers/clear.h")
        other = self.write('#include "clear.h"\nvoid clear(int *d) { cudaMemset(d, 0, SIZE); }\n', "clear.cu")
        main = self.write(f'#include "clear.h"\n{START}clear(d); printf("%d %s", argc, argv[2]);\n}}\n')
        options = ["-I", self.folder / "my headers", "-DSIZE=20", "--source", other, "--arg", "1", "--arg", "$(a b)"]
        result = json.loads(pitchlab("run", "--json", main, *options).stdout)
        self.assertEqual(result["stdout"], "3 $(a b)")
        self.assertIn((str(other), 2), [(finding["file"], finding["line"]) for finding in result["findings"]])

    def test_a_recorded_scene_renders_and_never_replaces_the_program(self):
        text = START + "cudaMemset(d, 1, 16);\n}\n"
        program = self.write(text)
        self.assertEqual(pitchlab("run", program, "-o", program).returncode, 2)
        self.assertEqual(program.read_text(), text)
        self.assertEqual(pitchlab("render", program, "-o", self.folder / "my.svg").returncode, 0)
        self.assertIn("16843009", (self.folder / "my.svg").read_text())


if __name__ == "__main__":
    unittest.main()
