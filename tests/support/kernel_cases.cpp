#include "tests/support/kernel_scenes.hpp"

namespace pitchlab {
namespace {

using enum Severity;

// Has `wrong` in the one scene and `right` in the other, wherever the body, the launch or the texture has a $.
struct Twins {
  std::string parameters;
  std::string body;
  std::string launch;
  std::string wrong;
  std::string right;
  std::string texture = {};

  Scene with(const std::string& text) const {
    const auto filled = [&](std::string pattern) {
      for (size_t at = pattern.find('$'); at != std::string::npos; at = pattern.find('$')) pattern.replace(at, 1, text);
      return pattern;
    };
    return kernelScene(parameters, filled(body), filled(launch), filled(texture));
  }
};

KernelCase twins(FindingKind kind, Severity severity, std::string says, const Twins& pair, bool hasFix = false) {
  return {kind, severity, std::move(says), pair.with(pair.wrong), pair.with(pair.right), hasFix};
}

constexpr const char* kPitched = "float* a, size_t pitch, int w, int h";
constexpr const char* kSampling = "cudaTextureObject_t t, float* a";

std::string guarded(const std::string& statement) { return "if (x >= w || y >= h) return;\n" + statement; }
std::string row(const std::string& offset) { return "((float*)((char*)a + " + offset + "))"; }

std::vector<KernelCase> strideCases() {
  const std::string loops = "for (int r = 0; r < h; ++r) for (int c = 0; c < w; ++c)\n";
  const std::string volume = "float* a, size_t pitch, int rows";
  return {
      twins(FindingKind::PitchInElements, Error, "in rows of 2048 bytes, but its rows are 512 bytes apart",
            {kPitched, guarded("a[y*pitch + x] = 1;"), "2, 2; 8, 4; pout, $, W, H", "p", "p/sizeof(float)"}, true),
      twins(FindingKind::PitchInElements, Warning, "A count of elements is used",
            {kPitched, guarded(row("y*pitch") + "[x] = 1;"), "2, 2; 8, 4; pout, $, W, H", "p/sizeof(float)", "p"},
            true),
      twins(FindingKind::PitchInElements, Error, "The pitch counts bytes",
            {kPitched, loops + "$[c] = 1;", "1; 1; pout, p, W, H", "(a + r*pitch)", row("r*pitch")}, true),
      twins(FindingKind::PitchInElements, Error, "The pitch counts bytes",
            {kPitched, "if (x < h) for (int c = 0; c < w; ++c)\n$[c] = 1;", "1; 32; pout, p, W, H", "(a + x*pitch)",
             row("x*pitch")},
            true),
      twins(FindingKind::PitchInElements, Error, "it has only 336 bytes",
            {kPitched, guarded("a[y*pitch + x] = 1;"), "2, 2; 8, 4; flat, $, W, H", "W*sizeof(float)", "W"}, true),
      twins(FindingKind::PitchInElements, Warning, "in rows of 12 bytes",
            {"const float* a, size_t pitch, int w, int h, float* b", guarded("b[y*w + x] = " + row("y*pitch") + "[x];"),
             "2, 2; 8, 4; in, $, W, H, out", "W", "W*sizeof(float)"},
            true),
      twins(FindingKind::PitchIgnored, Warning, "lands in the padding",
            {kPitched, guarded("$ = 1;"), "2, 2; 8, 4; pout, p, W, H", "a[y*w + x]", row("y*pitch") + "[x]"}),
      twins(FindingKind::PitchIgnored, Warning, "in rows of 48 bytes",
            {"const float* a, size_t pitch, int w, float* b", "if (x < 7*w)\nb[x] = $;", "3; 32; pin, p, W, out",
             "a[x]", row("x/w*pitch") + "[x % w]"}),
      twins(FindingKind::WrongPitch, Error, "another buffer's pitch",
            {"float* a, size_t pitch, int w, int h, float*", guarded(row("y*pitch") + "[x] = 1;"),
             "2, 2; 8, 4; pout, $, W, H, wide", "wp", "p"},
            true),
      twins(FindingKind::WrongPitch, Error, "another buffer's pitch",
            {"float* a, size_t pitch, int w, int h, float*", guarded(row("y*pitch") + "[x] = 1;"),
             "2, 2; 8, 4; out, $, W, H, pin", "p", "W*sizeof(float)"},
            true),
      twins(FindingKind::WrongPitch, Error, "in rows of 28 bytes",
            {"float* a, int w, int h", guarded("a[y*$ + x] = x;"), "2, 2; 8, 4; out, W, H", "h", "w"}),
      twins(FindingKind::WrongPitch, Error, "in rows of 0 bytes",
            {kPitched, guarded(row("y*pitch") + "[x] = y;"), "2, 2; 8, 4; pout, $, W, H", "0", "p"}, true),
      twins(FindingKind::WrongSliceHeight, Error, "in slices of 3072 bytes, but its slices are 2048 bytes apart",
            {volume, "\n" + row("(z*rows + y)*pitch") + "[x] = 1;", "1, 1, 3; 6, 4; vol, vp, $", "6", "4"}, true),
      twins(FindingKind::WrongSliceHeight, Warning, "in slices of 96 bytes",
            {"const float* a, size_t pitch, size_t slice, float* b",
             "\nb[12 + (z*4 + y)*6 + x] = " + row("z*slice + y*pitch") + "[x];", "1; 6, 4, 3; vol, vp, $, flat",
             "6*4*sizeof(float)", "4*vp"},
            true),
      twins(FindingKind::WrongPitch, Warning, "in rows of 0 bytes",
            {"const float* a, size_t pitch, int w, int h, float* b", guarded("b[y*w + x] = " + row("y*pitch") + "[x];"),
             "2, 2; 8, 4; pin, $, W, H, out", "0", "p"},
            true),
      twins(FindingKind::WrongSliceHeight, Error, "in slices of 1536 bytes",
            {volume, "\n" + row("(z*rows + y)*pitch") + "[x] = z;", "1; 6, 4, 3; vol, vp, $", "3", "4"}, true),
      twins(FindingKind::WrongSliceHeight, Error, "in slices of 3072 bytes",
            {volume, "for (int s = 0; s < 3; ++s)\n" + row("(s*rows + y)*pitch") + "[x] = 1;", "1; 6, 4; vol, vp, $",
             "6", "4"},
            true)};
}

std::vector<KernelCase> gridCases() {
  const std::string dense = "float* a, int w, int h";
  return {
      twins(FindingKind::GridTooSmall, Warning, "8 threads along x, and out needs 12",
            {dense, guarded("a[y*w + x] = 1;"), "$; 8, 4; out, W, H", "W/8, H/4", "2, 2"}, true),
      twins(FindingKind::GridTooSmall, Warning, "4 threads along y, and pout needs 7",
            {kPitched, guarded(row("y*pitch") + "[x] = 1;"), "2, $; 8, 4; pout, p, W, H", "1", "2"}, true),
      twins(FindingKind::GridTooSmall, Warning, "64 threads along x, and flat needs 84",
            {"float* a, int n", "if (x < n)\na[x] = 1;", "$; 32; flat, N", "N/32", "3"}, true),
      twins(
          FindingKind::GridTooSmall, Warning, "and in needs 84",
          {"const float* a, int* sum, int n", "if (x < n)\natomicAdd(sum, (int)a[x]);", "$; 32; in, ints, N", "2", "3"},
          true),
      twins(FindingKind::GridTooSmall, Warning, "1 thread along y",
            {dense, guarded("a[y*w + x] = 1;"), "1; 16, $; out, W, H", "1", "8"}, true),
      twins(FindingKind::NoBoundsCheck, Error, "96 threads along x, and flat has cells for 84",
            {"float* a, int n", "$\na[x] = 1;", "3; 32; flat, N", ";", "if (x < n)"}),
      twins(FindingKind::NoBoundsCheck, Error, "one thread too many",
            {"float* a, int n", "if (x $ n)\na[x] = 1;", "3; 32; flat, N", "<=", "<"}),
      twins(FindingKind::NoBoundsCheck, Error, "lands outside",
            {"const float* b, float* a, int w, int h", "$\na[y*w + x] = b[y*w + x];", "2, 2; 8, 4; in, out, W, H", ";",
             "if (x < w && y < h)"}),
      twins(FindingKind::NoBoundsCheck, Warning, "lands in the padding",
            {kPitched, "if (y < h $)\n" + row("y*pitch") + "[x] = 1;", "2, 2; 8, 4; pout, p, W, H", "", "&& x < w"}),
      twins(FindingKind::NoBoundsCheck, Error, "The guard lets 90 through",
            {"float* a, int n", "if (x < n)\na[x] = 1;", "3; 32; flat, $", "90", "N"}),
      twins(FindingKind::GridTooSmall, Warning, "first 34 cells of flat, which has 84",
            {"const float* b, float* a, int n", "int i = blockIdx.x $ + threadIdx.x; if (i < n)\na[i] = 2*b[i];",
             "3; 32; in, flat, N", "", "*blockDim.x"}),
      twins(FindingKind::SizeInElements, Error, "so it needs 84*sizeof(float)",
            {"float* a, int n", "if (x < n)\na[x] = 1;", "3; 32; $, N", "few", "flat"}, true),
      twins(FindingKind::BadLaunch, Error, "2048 threads",
            {"float* a", "if (x < 12 && y < 7)\na[y*12 + x] = 1;", "1; $; out", "64, 32", "32, 32"}, true),
      twins(FindingKind::BadLaunch, Error, "gridDim.x is 0",
            {"float* a, int n", "if (x < n)\na[x] = 1;", "$; 128; flat, N", "N/128", "1"}, true),
      twins(FindingKind::BadLaunch, Error, "this one needs 48 bytes",
            {"float* a",
             "extern __shared__ float s[];\ns[x] = x; __syncthreads(); for (int r = 0; r < 7; ++r) a[r*12 + x] = s[11 "
             "- x];",
             "1; W; out; $", "W", "W*sizeof(float)"},
            true)};
}

std::vector<KernelCase> textureCases() {
  const std::string launch = "1; W, H; tex, out";
  const std::string linear = "'filterMode': 'cudaFilterModeLinear'";
  return {twins(FindingKind::HalfTexelOffset, Warning, "x + 0.5f",
                {kSampling, "\na[y*12 + x] = tex2D<float>(t, x + $, y + $);", launch, "0", "0.5f", linear}, true),
          twins(FindingKind::HalfTexelOffset, Warning, "along y, every fetch",
                {kSampling, "\na[y*12 + x] = tex2D<float>(t, x + 0.5f, y + $);", launch, "0", "0.5f", linear}, true),
          twins(FindingKind::WrongAddressMode, Warning, "needs normalized coordinates",
                {kSampling, "\na[y*12 + x] = tex2D<float>(t, x + 3.5f, y + 0.5f);", launch, "Wrap", "Border",
                 "'addressMode': ['cudaAddressMode$']"}),
          twins(FindingKind::WrongAddressMode, Warning, "count texels, up to 11.5",
                {kSampling, "\na[y*12 + x] = tex2D<float>(t, x + 0.5f, y + 0.5f);", launch, "1", "0",
                 "'normalizedCoords': $"},
                true),
          twins(FindingKind::WrongAddressMode, Warning, "run from 0 to 1",
                {kSampling, "\na[y*12 + x] = tex2D<float>(t, (x + 0.5f)/12, (y + 0.5f)/7);", launch, "0", "1",
                 "'normalizedCoords': $"},
                true),
          twins(FindingKind::WrongAddressMode, Note, "35 of 84 fetches lie outside the 7 texels along y",
                {kSampling, "\na[y*12 + x] = tex2D<float>(t, $);", launch, "y, x", "x, y"}),
          twins(FindingKind::TextureTypeMismatch, Error, "fetches floats, but the texture gives unsigned char",
                {kSampling, "\na[y*12 + x] = tex2D<float>(t, x, y);", "1; W, H; texb, out", "ElementType",
                 "NormalizedFloat", "'readMode': 'cudaReadMode$'"},
                true),
          twins(FindingKind::TextureTypeMismatch, Error, "uses 3 channels",
                {kSampling, "\na[y*12 + x] = $;", launch, "tex2D<float4>(t, x, y).z", "tex2D<float>(t, x, y)"}),
          twins(FindingKind::TextureTypeMismatch, Error, "tex1Dfetch",
                {kSampling, "\na[y*12 + x] = $;", launch, "tex1Dfetch<float>(t, x)", "tex2D<float>(t, x, y)"})};
}

std::vector<KernelCase> symptomCases() {
  const std::string two = "const float* b, float* a";
  return {
      twins(FindingKind::DeviceReadsHost, Error, "which is host memory",
            {two, "\na[x] = b[x];", "1; N; $, out", "h", "in"}, true),
      twins(FindingKind::UninitializedRead, Warning, "flat[0], which nothing has written",
            {two, "\na[x] = b[x];", "1; N; $, out", "flat", "in"}, true),
      twins(FindingKind::UninitializedRead, Warning, "nothing has written",
            {"float* a", "\natomicAdd(a, 1);", "1; N; $", "flat", "in"}, true),
      twins(FindingKind::UninitializedRead, Warning, "s[83], which nothing",
            {"float* a", "__shared__ float s[84]; if (x < $) s[x] = x; __syncthreads();\na[x] = s[83 - x];",
             "1; N; out", "64", "84"}),
      twins(FindingKind::UninitializedRead, Warning, "takes no part",
            {"float* a", "\na[x] = __shfl_down_sync(__activemask(), 1.f*x, 1, $);", "1; N; flat", "32", "4"}),
      twins(FindingKind::OutOfBounds, Error, "reads in[84], but in has only 336 bytes",
            {two, "\na[x] = b[$];", "1; N; in, out", "x + 1", "min(x + 1, 83)"}),
      twins(FindingKind::OutOfBounds, Error, "before its start",
            {two, "\na[x] = b[$];", "1; N; in, out", "x - 1", "max(x - 1, 0)"}),
      twins(FindingKind::OutOfBounds, Error, "writes tile[64]",
            {"float* a", "__shared__ float tile[$];\ntile[x] = x; __syncthreads(); a[x] = tile[0];", "1; N; out", "64",
             "84"}),
      twins(FindingKind::OutOfBounds, Error, "its local arrays",
            {two, "float own[4] = {b[1], b[2], b[3], b[4]};\na[x] = own[x % $];", "1; N; in, out", "5", "4"}),
      twins(FindingKind::OutOfBounds, Error, "null pointer", {two, "\na[x] = b[x];", "1; N; $, out", "NULL", "in"}),
      twins(
          FindingKind::Race, Error, "Put __syncthreads()",
          {two, "__shared__ float s[84]; s[x] = b[x]; $\na[x] = s[83 - x];", "1; N; in, out", "", "__syncthreads();"}),
      twins(FindingKind::Race, Error, "Put __syncthreads()",
            {two,
             "__shared__ float s[84]; s[x] = b[x]; __syncthreads(); float v = s[83 - x]; $\ns[x] = 2*v; "
             "__syncthreads(); a[x] = s[x/2];",
             "1; N; in, out", "", "__syncthreads();"}),
      twins(FindingKind::Race, Error, "atomicAdd", {"int* a", "\n$;", "3; 28; ints", "a[0] += x", "atomicAdd(a, x)"}),
      twins(FindingKind::Race, Error, "second buffer",
            {"float* b, float* a", "\na[x] = b[(x + 28) % 84];", "3; 28; in, $", "in", "out"}),
      twins(FindingKind::DivergentBarrier, Error, "skips this __syncthreads()",
            {two, "__shared__ float s[84]; s[x] = b[x];\nif (x < $) __syncthreads(); a[x] = s[83 - x];",
             "1; N; in, out", "64", "84"}),
      twins(FindingKind::DivergentBarrier, Error, "since it leaves on line 2",
            {two, "__shared__ float s[96]; $\ns[x] = x < 84 ? b[x] : 0; __syncthreads(); if (x < 84) a[x] = s[x + 12];",
             "1; 96; in, out", "if (x >= 84) return;", ""}),
      twins(FindingKind::MisalignedAccess, Error, "multiple of 4",
            {two, "\na[x] = *b;", "1; N; (char*)in + $, out", "2", "4"}),
      twins(FindingKind::Assertion, Error, "assert(x < n) fails in thread 80 of block 0. 4 threads",
            {"int n", "\nassert(x < n);", "1; N; $", "80", "N"})};
}

}  // namespace

const std::vector<KernelCase>& kernelCases() {
  static const std::vector<KernelCase> all = [] {
    std::vector<KernelCase> cases;
    for (const auto family : {strideCases, gridCases, textureCases, symptomCases})
      std::ranges::move(family(), std::back_inserter(cases));
    return cases;
  }();
  return all;
}

std::vector<Scene> correctKernels() {
  const std::string two = "const float* b, float* a";
  return {
      kernelScene("float* a, int n", "for (int i = x; i < n; i += gridDim.x*blockDim.x) a[i] = i;", "2; 8; flat, N"),
      kernelScene("float* a, int n", "if (x < n) a[x] = 1;", "2; 32; flat, 64"),
      kernelScene("float* a, int n", "if (x < n) a[x] = 1;", "2; 32; flat, 50"),
      kernelScene("float* a", "a[0] = 2 + 7;", "1; 1; flat"),
      kernelScene("int* a", "if (x % 5 == 0) a[0] = 1;", "3; 64; ints"),
      kernelScene("float* a", "a[x] = 0;", "H; 128; pout"),
      kernelScene("float* a, int n", "if (x < n && y < 7) a[y*n + x] = 0;", "4, 2; 32, 4; pout, p/sizeof(float)"),
      kernelScene(kPitched, "if (x < w && 2*y < h) " + row("2*y*pitch") + "[x] = 1;", "1; 16, 4; pin, p, W, H"),
      kernelScene(kPitched, "if (x < w && y < h && y % 2 == 0) " + row("y*pitch") + "[x] = 1;",
                  "1, 2; 16, 4; pin, p, W, H"),
      // A step of Floyd and Warshall's: row 0 and column 0 are read, and written with the values that they have.
      kernelScene("float* a", "a[y*12 + x] = fminf(a[y*12 + x], a[y*12] + a[x]);", "2; 6, 7; in"),
      kernelScene(two, "if (x < 12 && y < 7) a[x*7 + y] = b[y*12 + x];", "1; 16, 16; in, flat"),
      kernelScene(two, "if (x < 12 && y < 7) a[x*7 + y] = b[y*12 + x];", "1; 16, 16; in, out"),
      kernelScene(two, "if (x > 0 && x < 11 && y > 0 && y < 6) a[y*12 + x] = b[y*12 + x - 1] + b[y*12 + x + 12];",
                  "2, 2; 8, 4; in, out"),
      kernelScene(two, "a[y*6 + x] = b[2*y*12 + 2*x];", "1; 6, 4; in, flat + 60"),
      kernelScene(two, "float sum = 0; for (int c = 0; c < 12; ++c) sum += b[x*12 + c]; a[x] = sum;",
                  "1; H; in, flat + 77"),
      kernelScene(kPitched, "if (x < w) for (int r = 0; r < h; ++r) " + row("r*pitch") + "[x] = r;",
                  "1; 32; pout, p, W, H"),
      kernelScene("float* a, int n",
                  "int i = (blockIdx.y*gridDim.x + blockIdx.x)*32 + threadIdx.y*8 + threadIdx.x; if (i < n) a[i] = 1;",
                  "2, 2; 8, 4; out, N"),
      kernelScene(
          two,
          "__shared__ float s[128]; s[x] = x < 84 ? b[x] : 0; __syncthreads();"
          "for (int d = 64; d > 0; d /= 2) { if (x < d) s[x] += s[x + d]; __syncthreads(); } if (x == 0) a[0] = s[0];",
          "1; 128; in, flat"),
      kernelScene(
          two, "float v = b[x]; for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d); if (x == 0) *a = v;",
          "1; 32; in, flat"),
      kernelScene("const float* b, int* a", "if (b[x] > 40) a[1 + atomicAdd(a, 1)] = x;", "3; 28; in, ints"),
      kernelScene(kSampling, "a[y*6 + x] = tex2D<float>(t, 2*x + 1, 2*y + 1);", "1; 6, 3; tex, flat + 66",
                  "'filterMode': 'cudaFilterModeLinear'")};
}

}  // namespace pitchlab
