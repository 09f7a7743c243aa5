"""The program's commands, exit statuses and output, as a script sees them."""

import json
import unittest

from program import ProgramTest, pitchlab

HOST = {"call": "malloc", "name": "h", "type": "short", "shape": [2], "values": "index"}
DEVICE = {"call": "cudaMallocPitch", "name": "d", "type": "short", "pitch": "p", "width": 4, "height": 1}


def copy(count, destination="d"):
    return {"call": "cudaMemcpy", "dst": destination, "src": "h", "count": count, "kind": "cudaMemcpyHostToDevice"}


class CommandLine(ProgramTest):
    def test_text_follows_the_locale_and_json_only_the_option(self):
        path = self.scene(HOST, DEVICE, copy(9999))
        self.assertIn("位元組", pitchlab("run", path, locale="zh_TW.UTF-8").stdout)
        self.assertIn("字节", pitchlab("run", path, "--lang", "zh-Hans", "--json").stdout)
        self.assertEqual(pitchlab("run", "--json", path, locale="zh_CN").stdout, pitchlab("run", "--json", path).stdout)

    def test_lesson_gives_a_status_for_each_outcome(self):
        for text, status in [("{4=size h}", 0), ("{5=size h}", 1), (None, 2)]:
            lesson = {"title": "t", "question": "q", "pages": [{"step": 1, "text": text}]}
            self.assertEqual(pitchlab("lesson", self.scene(HOST, lesson=lesson)).returncode, status)

    def test_json_result(self):
        path = self.scene(HOST, DEVICE, copy(3))
        result = pitchlab("run", "--json", path)
        self.assertEqual(result.returncode, 0)
        expected = {
            "file": str(path),
            "backend": "model",
            "steps": [{"status": "ok"}, {"status": "cudaSuccess"}, {"status": "cudaSuccess"}],
            "buffers": {"h": {"bytes": "00000100"}, "d": {"pitch": 512, "bytes": "000001" + "??" * 509}},
            "findings": [],
            "stdout": "",
        }
        self.assertEqual(json.loads(result.stdout), expected)

    def test_a_large_buffer_has_a_size_and_a_freed_one_is_gone(self):
        large = {"call": "cudaMalloc", "name": "big", "type": "int", "size": 2**20 + 1}
        result = pitchlab("run", "--json", self.scene(DEVICE, large, {"call": "cudaFree", "devPtr": "d"}))
        self.assertEqual(json.loads(result.stdout)["buffers"], {"big": {"size": 2**20 + 1}})

    def test_a_failed_call_or_undefined_behaviour_exits_with_1(self):
        for step, expected in [
            (copy(4, "d + 255"), {"status": "cudaErrorInvalidValue"}),
            (copy(5), {"status": "cudaSuccess", "undefined": True}),
        ]:
            result = pitchlab("run", "--json", self.scene(HOST, DEVICE, step))
            report = json.loads(result.stdout)
            self.assertEqual((result.returncode, report["steps"][2]), (1, expected))
            finding = report["findings"][0]
            self.assertEqual((finding["kind"], finding["severity"], finding["step"]), ("out-of-bounds", "error", 3))

    def test_a_bad_file_exits_with_2_and_the_others_still_run(self):
        result = pitchlab("run", "--json", self.folder / "missing.json", self.folder, self.scene(HOST))
        missing, folder, good = map(json.loads, result.stdout.splitlines())
        self.assertEqual(result.returncode, 2)
        self.assertIn("No such file", missing["error"])
        self.assertIn("Is a directory", folder["error"])
        self.assertEqual(good["steps"], [{"status": "ok"}])

    def test_limits_are_refused_before_anything_is_allocated(self):
        largest = [{**HOST, "name": f"h{i}", "shape": [2**32]} for i in range(5)]
        huge = self.folder / "huge.json"
        with huge.open("wb") as file:
            file.truncate(2**30 + 1)
        for path, cause in [(self.scene(*largest), "32 GiB a scene"), (huge, "1024 MiB")]:
            result = pitchlab("run", path, memory=100 * 2**20)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)

    def test_too_little_memory_is_an_error_and_no_crash(self):
        result = pitchlab("run", self.scene({**HOST, "shape": [2**29]}), memory=100 * 2**20)
        self.assertEqual(result.returncode, 2)
        self.assertIn("too little free memory", result.stderr)

    def test_the_report_for_people_keeps_users_text_harmless(self):
        result = pitchlab("run", self.scene(HOST, DEVICE, copy(3), title="矩阵\x1b[2J{0}"))
        self.assertIn("3  cudaMemcpy h → d: cudaSuccess", result.stdout)
        self.assertIn("d: device · short · 2 × 1 · pitch 512 B\n    0 ?", result.stdout)
        self.assertIn("矩阵 [2J{0}", result.stdout)

    def launch(self, body, block=1):
        source = ["__device__ float x[2] = {258};", "__global__ void k() {", body, "}"]
        return self.scene({"call": "launch", "kernel": "k", "grid": [1], "block": [block]}, source=source)

    def test_a_kernel_prints_and_its_results_are_marked(self):
        result = json.loads(pitchlab("run", "--json", self.launch('printf("%g\\n", *x); x[1] = __expf(*x);')).stdout)
        self.assertEqual(result["stdout"], "258\n")
        self.assertEqual(result["buffers"]["x"], {"bytes": "000081430000807f", "approximate": [[4, 8]]})

    def test_a_kernels_finding_has_its_line_thread_and_cells(self):
        run = pitchlab("run", "--json", self.launch("x[threadIdx.x] = 1;", block=3))
        (finding,) = json.loads(run.stdout)["findings"]
        self.assertEqual((run.returncode, finding["line"], finding["threadIdx"]), (1, 3, [2, 0, 0]))
        self.assertEqual([(c["buffer"], c["offset"], c["extent"]) for c in finding["cells"]], [("x", 8, [4, 1, 1])])

    def test_a_kernel_that_does_not_compile_is_a_bad_file(self):
        run = pitchlab("run", "--json", self.launch("oops;"))
        self.assertEqual(run.returncode, 2)
        self.assertIn("line 3: ", json.loads(run.stdout)["error"])

    def test_a_finding_names_its_argument_and_fix(self):
        path = self.scene(HOST, DEVICE, copy(4) | {"kind": "cudaMemcpyDeviceToHost"})
        (finding,) = json.loads(pitchlab("run", "--json", path).stdout)["findings"]
        self.assertEqual((finding["kind"], finding["argument"]), ("wrong-direction", "kind"))
        self.assertIn("cudaMemcpyHostToDevice", finding["fix"])

    def test_export_writes_a_program_and_a_cmake_project(self):
        path = self.scene(HOST, DEVICE, copy(4))
        self.assertEqual(pitchlab("export", path, "-o", self.folder / "矩阵 1.cu", "--cmake").returncode, 0)
        self.assertIn("cudaMemcpy(d, h, 4, cudaMemcpyHostToDevice)", (self.folder / "矩阵 1.cu").read_text())
        self.assertIn("矩阵 1.cu", (self.folder / "CMakeLists.txt").read_text())

    def test_export_replaces_neither_the_scene_nor_a_strangers_cmake_file(self):
        path = self.scene(HOST)
        (self.folder / "CMakeLists.txt").write_text("mine")
        before = {file: file.read_text() for file in self.folder.iterdir()}
        for arguments in ([path], [self.folder / "a.cu", "--cmake"], [self.folder / "missing/a.cu"]):
            result = pitchlab("export", path, "-o", *arguments)
            self.assertEqual((result.returncode, bool(result.stderr)), (2, True), arguments)
        self.assertEqual({file: file.read_text() for file in self.folder.iterdir()}, before)

    def test_verify_needs_a_gpu(self):
        result = pitchlab("verify", "--count", 1)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("GPU", result.stderr)

    def test_asking_for_a_missing_gpu_does_not_run_the_model(self):
        result = pitchlab("run", "--json", "--backend", "gpu", self.scene(HOST))
        self.assertEqual((result.returncode, list(json.loads(result.stdout))), (2, ["file", "error"]))

    def test_doctor_says_why(self):
        result = pitchlab("doctor")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"GPU: no\. .*NVIDIA driver")
        self.assertIn("Window: no. There is no display", result.stdout)
        self.assertIn("Scenes run on the CPU model.", result.stdout)

    def test_the_window_is_not_opened_for_a_bad_file(self):
        result = pitchlab(self.scene(HOST, define={"A": "A"}))
        self.assertEqual(result.returncode, 2)
        self.assertIn("circular", result.stderr)

    def test_usage(self):
        self.assertRegex(pitchlab("--version").stdout, r"^pitchlab \d+\.\d+\.\d+\n$")
        self.assertIn("doctor", pitchlab("--help").stdout)
        for arguments in [["run"], ["--nonsense"], ["run", "--backend", "tpu", "x"], ["--scale", "0"], []]:
            self.assertEqual(pitchlab(*arguments).returncode, 2, arguments)


if __name__ == "__main__":
    unittest.main()
