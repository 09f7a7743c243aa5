"""Programs from old books and from Windows tutorials run, and each outdated line gets a note with today's form.

A line that ends in `// -> TEXT` must have a note with that text, and no other line may have one. A line that ends in
`// <- KIND` must have that warning or error, and no other line may have one.
"""

import json
import re
import unittest

from program import ProgramTest, pitchlab

TEXTURES = r"""
#include <cstdio>
const int W = 4, H = 2;
texture<float, 2, cudaReadModeElementType> image, ramp;  // -> cudaTextureObject_t image, ramp
static texture<int> numbers;  // -> cudaTextureObject_t numbers
typedef texture<uchar4, cudaTextureType3D, cudaReadModeNormalizedFloat> Volume;
Volume colours;  // -> cudaTextureObject_t colours
__device__ __noinline__ float at(texture<float, 2> from, float x) {
  return tex2D(from, x, 1.5f);  // -> tex2D<float>(from, x, 1.5f)
}
__global__ void sample(float* out) {
  out[0] = at(image, 1.5f);
  out[1] = tex2D(ramp, 0.75f, 0.5f);  // -> tex2D<float>(ramp, 0.75f, 0.5f)
  out[2] = tex3D(colours, 1, 0, 1).y;  // -> tex3D<float4>(colours, 1, 0, 1)
}
__global__ void fetch(float* out, int skip) { *out = tex1Dfetch(numbers, skip + 1); }  // -> tex1Dfetch<int>(numbers
int main() {
  float h[W * H] = {0, 4, 8, 12, 16, 20, 24, 28}, *d, *out, got[6];
  int whole[8] = {10, 11, 12, 13, 14, 15, 16, 17}, *n;
  size_t pitch, offset;
  cudaMalloc(&out, sizeof got);
  cudaMallocPitch(&d, &pitch, W * sizeof(float), H);
  cudaMemcpy2D(d, pitch, h, W * sizeof(float), W * sizeof(float), H, cudaMemcpyHostToDevice);
  cudaBindTexture2D(0, image, d, W, H, pitch);  // -> pitch2D.height = H; resource.res.pitch2D.pitchInBytes = pitch;
  cudaArray *rows, *box;
  cudaMallocArray(&rows, &ramp.channelDesc, W, H);
  cudaMemcpy2DToArray(rows, 0, 0, h, W * sizeof(float), W * sizeof(float), H, cudaMemcpyHostToDevice);
  cudaBindTextureToArray(ramp, rows);  // -> sampler.filterMode = cudaFilterModeLinear; cudaCreateTextureObject(&ramp,
  ramp.filterMode = cudaFilterModeLinear;
  uchar4 texels[4] = {{0, 0}, {0, 0}, {0, 0}, {0, 255}};
  cudaMalloc3DArray(&box, &colours.channelDesc, make_cudaExtent(2, 1, 2));
  cudaMemcpy3DParms copy = {0};
  copy.srcPtr = make_cudaPitchedPtr(texels, 2 * sizeof(uchar4), 2, 1);
  copy.dstArray = box;
  copy.extent = make_cudaExtent(2, 1, 2);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaBindTextureToArray(&colours, box, &colours.channelDesc);  // -> readMode = cudaReadModeNormalizedFloat
  sample<<<1, 1>>>(out);

  // A launch keeps its bindings, so binding anew needs no wait.
  cudaMalloc(&n, sizeof whole);
  cudaMemcpy(n, whole, sizeof whole, cudaMemcpyHostToDevice);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  cudaBindTexture(NULL, numbers, n);  // -> resource.res.linear.devPtr = n;
  fetch<<<1, 1, 0, stream>>>(out + 3, 0);
  cudaBindTexture(&offset, numbers, n + 4, 4 * sizeof(int));  // -> sizeInBytes = 4*sizeof(int);
  fetch<<<1, 1>>>(out + 4, offset / sizeof(int));
  fetch<<<1, 1>>>(out + 5, 6);
  cudaDeviceSynchronize();
  cudaUnbindTexture(numbers);  // -> cudaDestroyTextureObject(numbers);
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  for (float value : got) printf("%g ", value);
}
"""

SURFACES = r"""
#include <cstdio>
surface<void, 2> canvas;  // -> cudaSurfaceObject_t canvas
texture<float, cudaTextureType2DLayered> layers;  // -> layers
texture<float> table;  // -> table
__global__ void draw(float* out) {
  surf2Dwrite(tex2DLayered(layers, 0, 0, 1), canvas, sizeof(float), 0);  // -> tex2DLayered<float>(layers, 0, 0, 1)
  surf2Dwrite(tex1D(table, 0.5f), canvas, 0, 0);  // -> tex1D<float>(table, 0.5f)
}
__global__ void look(float* out) {
  surf2Dread(&out[0], canvas, 0, 0);
  out[1] = surf2Dread<float>(canvas, sizeof(float), 0);
}
int main() {
  float h[2] = {3, 7}, *out;
  cudaMallocManaged(&out, sizeof h);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray *picture, *stack, *row;
  cudaMallocArray(&picture, &format, 2, 2, cudaArraySurfaceLoadStore);
  cudaMalloc3DArray(&stack, &format, make_cudaExtent(1, 1, 2), cudaArrayLayered);
  cudaMallocArray(&row, &format, 2);
  cudaMemcpyToArray(row, 0, 0, h, sizeof h, cudaMemcpyHostToDevice);
  cudaMemcpy3DParms copy = {0};
  copy.srcPtr = make_cudaPitchedPtr(h, sizeof(float), 1, 1);
  copy.dstArray = stack;
  copy.extent = make_cudaExtent(1, 1, 2);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaBindTextureToArray(layers, stack, format);  // -> &layers
  cudaBindTextureToArray(table, row);  // -> &table
  cudaBindSurfaceToArray(canvas, picture);  // -> array = picture; cudaCreateSurfaceObject(&canvas, &resource);
  draw<<<1, 1>>>(out);
  look<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%g %g", out[0], out[1]);
}
"""

TEXTURE_MISTAKES = r"""
#include <cstdio>
texture<float, 2> image;  // -> image
texture<int, 2> counts;  // -> counts
__global__ void copy(float* out) {
  out[threadIdx.x] = tex2D(image, threadIdx.x, 1);  // -> tex2D<float> // <- half-texel-offset
}
__global__ void count(float* out) { *out = tex2D(counts, 0, 0); }  // -> tex2D<int> // <- bad-argument
int main() {
  float *d, *out;
  size_t pitch;
  cudaMalloc(&out, 8 * sizeof(float));
  cudaMallocPitch(&d, &pitch, 8 * sizeof(float), 2);
  cudaMemset2D(d, pitch, 0, 8 * sizeof(float), 2);
  image.filterMode = counts.filterMode = cudaFilterModeLinear;
  printf("%d ", cudaBindTexture2D(0, image, d + 1, 7, 2, pitch));  // -> &image // <- texture-misaligned
  cudaBindTexture2D(0, image, d, cudaCreateChannelDesc<float>(), 8, 2, pitch);  // -> &image
  copy<<<1, 8>>>(out);
  printf("%d", cudaBindTexture2D(0, counts, d, 8, 2, pitch));  // -> &counts // <- texture-type-mismatch
  count<<<1, 1>>>(out);
}
"""

CALLS = r"""
#include <cuda.h>
#include <cstdio>
struct Clock { int clockRate; };
__device__ inline double __shfl_down(double value, unsigned by, int width = 32) { return 0; }
__global__ void sum(double* out) {
  double value = threadIdx.x;
  for (int by = 16; by > 0; by /= 2) value += __shfl_down(value, by);  // -> __shfl_down_sync(0xffffffff, value, by)
  unsigned odd = 0;
  if (threadIdx.x < 4) odd = __ballot(threadIdx.x % 2);  // -> __ballot_sync(
  if (threadIdx.x == 0) out[0] = value, out[1] = odd;
}
int main() {
  CUcontext context;
  cuInit(0);
  int status = cuCtxCreate(&context, 0, 0);  // -> cuCtxCreate(&context, NULL, 0, 0)
  int device = 0;
  struct cudaDeviceProp prop;
  Clock own = {7};
  cudaGetDeviceProperties(&prop, device);
  printf("%d %d %d ", status, own.clockRate, prop.warpSize);
  printf("%d ", prop.clockRate);  // -> cudaDeviceGetAttribute(&clockRate, cudaDevAttrClockRate, device)
  printf("%d %d ", prop.memoryClockRate, prop.deviceOverlap);  // -> cudaDevAttrGpuOverlap
  cudaSharedMemConfig banks;
  cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte);  // -> deprecated
  cudaDeviceGetSharedMemConfig(&banks);  // -> deprecated
  double* out;
  cudaMallocManaged(&out, 16);
  status = cudaMemAdvise(out, 16, cudaMemAdviseSetAccessedBy, device);  // -> {cudaMemLocationTypeDevice, device})
  status += cudaMemPrefetchAsync(out, 16, device);  // -> (out, 16, {cudaMemLocationTypeDevice, device}, 0)
  sum<<<1, 32>>>(out);
  status += cudaMemPrefetchAsync(out, 16, cudaCpuDeviceId, NULL);  // -> {cudaMemLocationTypeHost}, 0, NULL)
  cudaThreadSynchronize();  // -> cudaDeviceSynchronize()
  printf("%d %d %g %g %d", banks == cudaSharedMemBankSizeFourByte, status, out[0], out[1], __LINE__);
  cudaThreadExit();  // -> cudaDeviceReset()
}
"""

WINDOWS = r"""
#include "stdafx.h"  // -> Visual C++
#include <Windows.h>  // -> steady_clock
#include <conio.h>  // -> getchar
#include "device_functions.h"
void main() {  // -> int main
  LARGE_INTEGER rate, start, end;
  QueryPerformanceFrequency(&rate);
  QueryPerformanceCounter(&start);
  const DWORD ticks = GetTickCount();
  Sleep(20);
  QueryPerformanceCounter(&end);
  printf("%d %d ", (end.QuadPart - start.QuadPart) * 1000 / rate.QuadPart >= 20, GetTickCount() - ticks >= 19);
  char word[4], letter, text[32];
  int number;
  sscanf_s("x abc 12", "%c %s %d", &letter, 1, word, sizeof word, &number);  // -> sscanf
  sprintf_s(text, "%c %s %d", letter, word, number);  // -> snprintf
  strcat_s(text, sizeof text, "!");  // -> strcat
  unsigned __int64 large = 1ULL << 40;  // -> long long
  printf("%s %I64u ", text, large);  // -> %lld
  FILE* file;
  printf("%d ", fopen_s(&file, "missing/file", "r") != 0);  // -> fopen
  printf("%d", scanf_s("%d", &number));  // -> scanf
  while (!_kbhit()) {}
  system("cls");  // -> "cls"
  system("PAUSE");  // -> "PAUSE"
  getch();
  return;
}
"""

# It has the old names, but only as its own or for other systems.
MODERN = r"""
#include <cstdio>
#if defined(_WIN32) || defined(_WIN64)
#include <windows.h>
#define SCAN(x) scanf_s("%d", x)
#elif CUDART_VERSION < 12000
texture<float, 2> old;
#else
#define cudaThreadSynchronize cudaDeviceSynchronize
#endif
template <class T> struct texture { T value; };
texture<int> own;
int strcpy_s(int a) { return a; }
struct Game { void main() { return; } };
int main() {
  int clockRate, surface = 1;
  float* d;
  cudaDeviceProp prop;
  cudaMemLocation place = {cudaMemLocationTypeDevice, 0};
  cudaMallocManaged(&d, 4);
  cudaMemPrefetchAsync(d, 4, place, 0);
  cudaDeviceGetAttribute(&clockRate, cudaDevAttrClockRate, 0);
  cudaThreadSynchronize();  // system("pause");
  own.value = strcpy_s(surface < 2);
  printf("%d", own.value);
}
"""


class Outdated(ProgramTest):
    def run_tagged(self, text):
        result = json.loads(pitchlab("run", "--json", self.write(text), "-o", self.folder / "saved.json").stdout)
        lines = list(enumerate(text.splitlines(), 1))
        notes = {each["line"]: each for each in result["findings"] if each["kind"] == "outdated"}
        wanted = {n: found[1] for n, line in lines if (found := re.search(r"// -> (.*?)( // <-|$)", line))}
        self.assertEqual(sorted(notes), sorted(wanted))
        for line, part in wanted.items():
            self.assertIn(part, notes[line]["message"])
            self.assertEqual(notes[line]["severity"], "note")
        self.assertCountEqual(
            [(each["line"], each["kind"]) for each in result["findings"] if each["severity"] != "note"],
            [(n, line.partition("// <- ")[2]) for n, line in lines if "// <- " in line],
        )
        return result

    def test_texture_references(self):
        result = self.run_tagged(TEXTURES)
        self.assertEqual(result["stdout"], "20 1 1 11 15 17 ")
        self.assertIn(("cudaBindTexture2D", 24), [(step["call"], step.get("line")) for step in result["steps"]])
        saved = json.loads(pitchlab("run", "--json", self.folder / "saved.json").stdout)
        self.assertEqual(*([(f["line"], f["message"]) for f in each["findings"]] for each in (saved, result)))

    def test_surface_references_and_other_shapes(self):
        self.assertEqual(self.run_tagged(SURFACES)["stdout"], "3 7")

    def test_mistakes_are_found_through_references(self):
        self.assertEqual(self.run_tagged(TEXTURE_MISTAKES)["stdout"], "1 26")

    def test_removed_calls_and_properties(self):
        self.assertEqual(self.run_tagged(CALLS)["stdout"], "0 7 32 1980000 2619000 1 1 0 496 10 34")

    def test_a_windows_tutorial(self):
        result = self.run_tagged(WINDOWS)
        self.assertEqual(result["stdout"], "1 1 x abc 12! 1099511627776 1 -1")
        self.assertEqual((result["program"]["exitStatus"], result["program"]["stderr"]), (0, ""))

    def test_a_modern_program_is_left_alone(self):
        self.assertEqual(self.run_tagged(MODERN)["stdout"], "1")

    def test_the_rest_of_windows_is_named(self):
        run = pitchlab("run", self.write("#include <windows.h>\nint main() {\n  Beep(440, 100);\n}\n"))
        self.assertEqual(run.returncode, 2)
        self.assertRegex(run.stderr, r"my\.cu:3: .*Beep.*only the timers and Sleep")


if __name__ == "__main__":
    unittest.main()
