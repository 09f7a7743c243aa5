"""Programs that are built as people build them: with flags, libraries' headers and several languages."""

import json
import os
import pty
import select
import shutil
import subprocess
import time
import unittest

from program import PITCHLAB, ProgramTest, pitchlab

MAKEFILE_FLAGS = (
    "-m64 -O3 -G -g -lineinfo -std=c++14 -arch=sm_20 -gencode arch=compute_35,code=sm_35 -code sm_120 "
    "'-gencode=arch=compute_75,code=\"sm_75,compute_75\"' -Xcompiler -O2,-fomit-frame-pointer,-Wall,-Werror "
    "-Xcompiler '-fno-sanitize=all -g0 -flto' -Xptxas -v,-O3 --use_fast_math --default-stream per-thread -Xlinker -s "
    "-ccbin g++-4.8 -L/nowhere -lcuda -lcudart -lcublas -lcurand -lnvToolsExt -lcudadevrt -lm -o other"
)

SHAPES = """struct Shape { __device__ virtual float area() const = 0; };
    struct Square : Shape { float side; __device__ Square(float s) : side(s) {} __device__ float area() const; };
    extern __device__ int counter;
    extern __constant__ float table[2];
    extern __managed__ int total;
    extern __device__ float (*chosen)(float);
    __device__ float twice(float);
    template <class T> __device__ __noinline__ T next(T x) { return x + 1; }
    template <class T> __global__ void bump(T *p) { *p += 1; }
    void bumpThere(float *p);"""
USES_SHAPES = """#include <cstdio>
    #include "shapes.h"
    static __device__ int mine = 1;
    __global__ void k(float *out) {
      Square square(3);
      Shape *volatile shape = &square;
      *out = twice(table[1]) + shape->area() + chosen(50) + next(mine);
      total += ++counter;
    }
    int main() {
      float *d, h, values[2] = {0, 500};
      cudaMalloc(&d, 4);
    #ifdef ALONE
      k<<<1, 1>>>(d);
    #else
      cudaMemcpyToSymbol(table, values, sizeof values);
      total = 20;
      k<<<1, 1>>>(d);
      bump<<<1, 1>>>(d);
      bumpThere(d);
      cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);
      printf("%g %d", h, total);
    #endif
    }"""
DEFINES_SHAPES = """#include "shapes.h"
    static __device__ int mine = 9999;
    __device__ int counter = 7;
    __constant__ float table[2];
    __managed__ int total;
    __device__ float twice(float x) { return 2 * x; }
    __device__ float (*chosen)(float) = twice;
    __device__ float Square::area() const { return side * side + next(mine); }
    void bumpThere(float *p) { bump<<<1, 1>>>(p); }"""
SHAPES_OUTPUT = "11113 28"


class BuildingTest(ProgramTest):
    def run_json(self, *arguments, **options):
        result = json.loads(pitchlab("run", "--json", *arguments, **options).stdout)
        self.assertNotIn("error", result)
        return result

    def alarms(self, result):
        return [(each["kind"], each.get("line")) for each in result["findings"] if each["severity"] != "note"]


class Flags(BuildingTest):
    def test_a_makefiles_flags_switch_off_no_check(self):
        self.write("#define FROM_FOLDER 3\n", "my headers/three.h")
        self.write("#define FORCED 4\n", "forced.h")
        source = self.write("""#include <cstdio>
            #include <three.h>
            __global__ void k(int *p) { p[4] = 1; }
            int main() {
              int *h = (int *)malloc(16), *d;
              h[4] = 1;
              cudaMalloc(&d, 16);
              printf("%s %d %d %ld", WORDS, FROM_FOLDER, FORCED, __cplusplus);
              k<<<1, 1>>>(d);
              cudaDeviceSynchronize();
            }""")
        own = f"""-DWORDS='"a $b"' -I "{self.folder}/my headers" -include {self.folder}/forced.h"""
        result = self.run_json(source, "--nvcc-flags", MAKEFILE_FLAGS, "--nvcc-flags", own)
        self.assertEqual(result["stdout"], "a $b 3 4 201402")
        self.assertCountEqual(self.alarms(result), [("out-of-bounds", 3), ("out-of-bounds", 6)])

    def test_bad_flags_are_named(self):
        source = self.write("int main() {}")
        for flags, words in [("-DA='1", "quote is not closed"), ("-I", "-I needs a value"), ("--bogus", "bogus")]:
            run = pitchlab("run", source, "--nvcc-flags", flags)
            self.assertEqual(run.returncode, 2)
            self.assertIn(words, run.stderr)

    def test_libraries_headers_are_there_and_an_unmodelled_function_is_named(self):
        headers = "cstdio cuda_profiler_api.h nvToolsExt.h nvtx3/nvToolsExt.h cublas_v2.h curand.h cufft.h"
        source = self.write(
            "".join(f"#include <{name}>\n" for name in headers.split())
            + """int main() {
              nvtxRangePushA("all");
              printf("%d %d", cudaProfilerStart(), cudaProfilerStop());
              nvtxRangePop();
              cufftHandle plan;
              cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
            }"""
        )
        result = self.run_json(source, "--nvcc-flags", "-lcufft")
        self.assertEqual((result["stdout"], result["program"]["ending"]), ("0 0", "not-modelled"))
        self.assertIn("cufftPlan1d", result["findings"][0]["message"])


class Languages(BuildingTest):
    def test_c_and_cpp_files_run_by_themselves(self):
        calls = """#include <stdio.h>
            #include <cuda_runtime.h>
            int main(void) {
              int *d, h[4] = {1, 2, 3, 4};
              cudaMalloc((void **)&d, 8);
              printf("%d %d", (int)sizeof('a'), cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice));
              return 0;
            }"""
        for name, output in [("my.c", "4 1"), ("my.cpp", "1 1")]:
            result = self.run_json(self.write(calls, name))
            self.assertEqual((result["stdout"], [line for _, line in self.alarms(result)]), (output, [6]))

    def test_openmp_is_switched_on_and_its_order_is_understood(self):
        source = self.write("""#include <omp.h>
            #include <cstdio>
            __global__ void add(int *p) { *p += 1; }
            void addTo(int *p) { add<<<1, 1, 0, cudaStreamPerThread>>>(p); cudaStreamSynchronize(cudaStreamPerThread); }
            int main() {
              int *m;
              cudaMallocManaged(&m, 16 * sizeof(int));
              cudaMemset(m, 0, 16 * sizeof(int));
              cudaDeviceSynchronize();
              omp_lock_t lock;
              omp_init_lock(&lock);
              for (int round = 0; round < 2; ++round) {
                for (int i = 0; i < 3; ++i) addTo(m + i);
                #pragma omp parallel num_threads(3)
                {
                  int me = omp_get_thread_num();
                  addTo(m + me);
                  #ifndef MISTAKE
                  #pragma omp barrier
                  #endif
                  addTo(m + (me + 1) % 3);
                  #pragma omp critical
                  addTo(m + 3);
                  omp_set_lock(&lock); addTo(m + 4); omp_unset_lock(&lock);
                  #pragma omp single
                  addTo(m + 5);
                  #pragma omp for ordered schedule(static, 1)
                  for (int i = 0; i < 3; ++i) {
                    #pragma omp ordered
                    addTo(m + 5);
                  }
                }
                #pragma omp parallel for schedule(dynamic) num_threads(3)
                for (int i = 0; i < 6; ++i) addTo(m + i);
              }
              #pragma omp parallel num_threads(3)
              #pragma omp single
              for (int i = 0; i < 4; ++i) {
                #pragma omp task depend(inout: m)
                addTo(m + 6);
              }
              for (int i = 0; i < 7; ++i) printf("%d ", m[i]);
            }""")
        right = self.run_json(source)
        self.assertEqual((right["stdout"], self.alarms(right)), ("8 8 8 8 8 10 4 ", []))
        self.assertIn(("missing-sync", 4), self.alarms(self.run_json(source, "-DMISTAKE")))

    def test_device_code_of_several_files_is_linked(self):
        self.write(SHAPES, "shapes.h")
        main, other = self.write(USES_SHAPES), self.write(DEFINES_SHAPES, "shapes.cu")
        result = self.run_json(main, "--source", other)
        self.assertEqual((result["stdout"], self.alarms(result)), (SHAPES_OUTPUT, []))
        run = pitchlab("run", main, "--nvcc-flags", "-rdc=true -DALONE")
        self.assertEqual(run.returncode, 2)
        self.assertRegex(run.stderr, "a kernel needs .*, but no file")

    def test_a_device_function_of_another_file_is_found_without_a_flag(self):
        other = self.write("__device__ int twice(int x) { return 2 * x; }", "twice.cu")
        main = self.write("""#include <cstdio>
            __device__ int twice(int);
            __global__ void k() { printf("%d", twice(4)); }
            int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }""")
        self.assertEqual(self.run_json(main, "--source", other)["stdout"], "8")

    def test_nvrtc_hands_over_ptx_for_machine_code(self):
        source = self.write(
            """#include <nvrtc.h>
            #include <cstdio>
            #include <vector>
            int main() {
              nvrtcProgram program;
              const char *option = "--gpu-architecture=sm_90";
              nvrtcCreateProgram(&program, "__global__ void late() {}", "late.cu", 0, 0, 0);
              size_t size = nvrtcCompileProgram(program, 1, &option);
              nvrtcGetCUBINSize(program, &size);
              std::vector<char> code(size);
              nvrtcGetCUBIN(program, code.data());
              puts(code.data());
            }""",
            "my.cpp",
        )
        self.assertIn(".entry _Z4latev", self.run_json(source, "--nvcc-flags", "-lnvrtc")["stdout"])


class Input(BuildingTest):
    SOURCE = """#include <cstdio>
        int main() {
          int n, *d;
          printf("How many? ");
          scanf("%d", &n);
          printf("%s", cudaGetErrorName(cudaMalloc(&d, n == 5 ? 20 : ~0ul)));
          getchar();
        }"""

    def test_input_is_passed_on_and_not_saved_and_its_lack_is_not_blamed(self):
        source, saved = self.write(self.SOURCE), self.folder / "saved.json"
        result = self.run_json(source, "-o", saved, stdin="5 my secret")
        self.assertEqual((result["stdout"], result["findings"]), ("How many? cudaSuccess", []))
        self.assertNotIn("secret", saved.read_text())
        self.assertEqual(self.alarms(self.run_json(source, "-o", saved)), [("no-input", 5)])
        self.assertEqual(self.alarms(self.run_json(saved)), [("no-input", 5)])
        # With some input, the mistake may be the program's own.
        kinds = [each["kind"] for each in self.run_json(source, stdin="\n")["findings"]]
        self.assertEqual((kinds[0], len(kinds)), ("no-input", 2))

    def test_a_terminal_sees_the_prompt_and_may_take_longer_than_the_limit(self):
        child, terminal = pty.fork()
        if child == 0:
            os.execv(PITCHLAB, [PITCHLAB, "run", "--backend", "model", "--time-limit", "1", self.write(self.SOURCE)])
        self.addCleanup(os.waitpid, child, 0)
        self.addCleanup(os.close, terminal)

        def expect(words):
            seen = b""
            while words not in seen:
                self.assertTrue(select.select([terminal], [], [], 100)[0], seen)
                seen += os.read(terminal, 4096)

        expect(b"How many? ")
        time.sleep(2.5)
        os.write(terminal, b"5\n")
        expect(b"my.cu:6: cudaMalloc d: cudaSuccess")


class StandIn(BuildingTest):
    def shell(self, command, status=0, stdin=""):
        """Has `nvcc` stand for Pitchlab's."""
        if not (self.folder / "bin").exists():
            (self.folder / "bin").mkdir()
            (self.folder / "bin/nvcc").symlink_to(PITCHLAB)
        variables = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "LC_ALL": "C", "CUDA_VISIBLE_DEVICES": ""}
        run = subprocess.run(
            ["sh", "-c", command, PITCHLAB],
            cwd=self.folder,
            env=os.environ | variables,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def test_an_executable_has_its_own_streams_and_status_and_can_be_opened(self):
        self.write("""#include <cstdio>
            __global__ void k(int *p, int i) { p[i] = 1; }
            int main(int, char **argv) {
              int n, *d;
              scanf("%d", &n);
              cudaMalloc(&d, 16);
              k<<<1, 1>>>(d, n);
              printf("%s %s %d", argv[0], argv[1], n);
              return 7;
            }""")
        self.shell('"$0" nvcc -O3 -arch=sm_35 my.cu && rm my.cu')
        right = self.shell("./a.out --help", 7, "3")
        self.assertEqual((right.stdout, right.stderr), ("./a.out --help 3", ""))
        self.assertRegex(self.shell("./a.out x", 7, "4").stderr, r"my.cu:2: error: .*\[out-of-bounds\]\n.*p\[i\]")
        result = self.run_json(self.folder / "a.out", "--arg", "x", stdin="4")
        self.assertEqual(self.alarms(result), [("out-of-bounds", 2)])

        # Neither another program nor one that is named like a scene is run.
        self.assertIn("not built with pitchlab nvcc", pitchlab("run", shutil.which("true")).stderr)
        self.assertEqual(pitchlab("run", (self.folder / "a.out").rename(self.folder / "a.json")).returncode, 2)

    def test_objects_libraries_dependencies_and_modules(self):
        self.write(SHAPES, "shapes.h")
        self.write(USES_SHAPES)
        self.write(DEFINES_SHAPES, "shapes.cu")
        self.shell("nvcc -dc -MD my.cu shapes.cu && nvcc -lib shapes.o -o libshapes.a && nvcc -dlink my.o shapes.o")
        self.assertEqual((self.folder / "my.d").read_text().replace("\\", "").split(), "my.o : my.cu shapes.h".split())
        self.assertEqual(self.shell("nvcc my.o -L. -lshapes -lcudadevrt -o my && ./my").stdout, SHAPES_OUTPUT)
        self.write('extern "C" __global__ void alone() {}', "module.cu")
        self.shell("nvcc -cubin -arch=sm_50 module.cu")
        self.assertIn(b".entry alone", (self.folder / "module.cubin").read_bytes())
        self.write("\nint main() { oops; }", "bad.cu")
        self.assertIn("bad.cu(2): error", self.shell("nvcc -c bad.cu", 1).stderr)
        self.assertFalse((self.folder / "bad.o").exists())
        self.shell("nvcc -c module.cu -o module.cu", 2)
        self.assertIn("release 13", self.shell("nvcc --version").stdout)

    @unittest.skipUnless(shutil.which("cmake") and shutil.which("g++") and shutil.which("make"), "needs CMake and GCC")
    def test_cmake_links_with_the_hosts_compiler(self):
        self.write(
            """cmake_minimum_required(VERSION 3.18)
            project(My LANGUAGES CXX CUDA)
            add_executable(my main.cpp fill.cu)
            target_include_directories(my PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})""",
            "CMakeLists.txt",
        )
        self.write(
            """#include <cuda_runtime.h>
            #include <iostream>
            int *fill();
            int main() { int h; cudaMemcpy(&h, fill(), 4, cudaMemcpyDeviceToHost); std::cout << h; }""",
            "main.cpp",
        )
        self.write(
            """__global__ void k(int *p) { p[threadIdx.x] = 42; }
            int *answer;
            int *fill() { cudaMalloc(&answer, 4); k<<<1, 2>>>(answer); return answer; }""",
            "fill.cu",
        )
        self.shell("cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_CUDA_COMPILER=$PWD/bin/nvcc && make -C build")
        run = self.shell("build/my")
        self.assertEqual(run.stdout, "42")
        self.assertRegex(run.stderr, "fill.cu:1: error: .*answer")


if __name__ == "__main__":
    unittest.main()
