#include <random>

#include "core/engine/kernel/order/vector_clock.hpp"
#include "tests/support/kernel_scenes.hpp"

// The rules by which a kernel's accesses are ordered. Most tests try one kernel with a right and a wrong piece.
namespace pitchlab {
namespace {

using testing::Not;
using testing::StartsWith;

// A kernel on 84 zeros, which are `a` and, as volatile, `v`. It has a shared array s, and t is threadIdx.x.
struct TestKernel {
  std::string gridAndBlock;
  std::string body;

  // With `piece` in the place of each $. The body starts on line 2.
  Scene with(const std::string& piece) const {
    std::string text = body;
    for (size_t at = text.find('$'); at != std::string::npos; at = text.find('$')) text.replace(at, 1, piece);
    const std::string start = "__shared__ int s[128]; volatile int* v = a; const int t = threadIdx.x;";
    return kernelScene("int* a", start + text, gridAndBlock + "; ints");
  }
  // Each as "error race: Line 3: ...", on a line of its own.
  std::string findings(const std::string& piece = "") const {
    const Scene scene = with(piece);
    const Trace trace = traceOf(scene);
    lastReport(trace);
    std::string all;
    for (const Finding& each : findingsOf(scene, trace)) {
      // The kernels use as much of `a` as they need.
      if (each.kind == FindingKind::GridTooSmall) continue;
      all +=
          std::string(severityName(each.severity)) + " " + std::string(nameOf(each.kind)) + ": " + each.message + "\n";
    }
    return all;
  }
};

auto isOnly(const std::string& start, const std::string& says) {
  return AllOf(StartsWith(start), HasSubstr(says), Not(testing::ContainsRegex("\n.")));
}
auto isRace(const std::string& says = "") { return isOnly("error race", says); }
auto isDivergent(const std::string& says) { return isOnly("error divergent-barrier", says); }

constexpr const char* kFence = "__threadfence();";
constexpr const char* kBlockFence = "__threadfence_block();";
constexpr const char* kBarrier = "__syncthreads();";

TEST(Races, AreFoundWhateverElseTheKernelSynchronizes) {
  const TestKernel kernel{"1; 64", "$ s[t] = t;\na[t] = s[63 - t];"};
  for (const char* other : {"atomicCAS(a + 80, 0, 1);", "atomicExch(a + 80, t);", kFence})
    EXPECT_THAT(kernel.findings(other), isRace("Put __syncthreads()")) << other;
}

TEST(Races, AreFoundWithAnyOfSeveralReaders) {
  // The first warp reads, waits for the second to read too, and then orders only its own lanes.
  const TestKernel warps{
      "1; 64",
      "a[8 + t] = v[0]; if (t == 32) atomicExch(a + 1, 1); while (t < 32 && atomicAdd(a + 1, 0) == 0) {}"
      "$\nif (t == 0) a[0] = 5;"};
  EXPECT_THAT(warps.findings("__syncwarp();"), isRace());
  EXPECT_EQ(warps.findings(kBarrier), "");
  // Every block reads, and one in the middle does not hand that over.
  const TestKernel blocks{"9; 1", "a[8 + x] = a[0]; if ($) __threadfence();\nif (atomicAdd(a + 1, 1) == 8) a[0] = 5;"};
  EXPECT_THAT(blocks.findings("x != 4"), isRace("of block 4 reads"));
  EXPECT_EQ(blocks.findings("true"), "");
}

TEST(Races, SpareEqualValuesButNotAReaderThatWroteNone) {
  const TestKernel kernel{"1; 64", "volatile int* f = s; if (t == 0) *f = 0; __syncthreads(); $\na[t] = *f;"};
  EXPECT_EQ(kernel.findings("*f = 1;"), "");
  EXPECT_EQ(kernel.findings("if (t % 5 == 0) *f = 1; __syncthreads();"), "");
  EXPECT_THAT(kernel.findings("if (t < 5) *f = 1;"), HasSubstr("error race"));
  EXPECT_EQ((TestKernel{"2; 32", "if (t == 0) a[70] = 3; __syncthreads(); a[x] = a[70];"}.findings()), "");
}

TEST(Atomics, RaceWithPlainAccesses) {
  const std::string counting = "if (x == 0) *a = 7; __syncthreads();\natomicAdd(a, 1);";
  EXPECT_THAT((TestKernel{"3; 32", counting}.findings()), isRace("the access on line 2 is none"));
  EXPECT_EQ((TestKernel{"1; 96", counting}.findings()), "");
  const TestKernel guarded{"3; 32", "$\natomicMax(a, x);"};
  EXPECT_THAT(guarded.findings("if (*a < x)"), isRace("line 2 is none"));
  EXPECT_EQ(guarded.findings("if (*v < x)"), "");
  const TestKernel total{"1; 64", "atomicAdd(a, 1); $\nif (t == 63) a[1] = *a;"};
  EXPECT_THAT(total.findings(), isRace("line 3 is none"));
  EXPECT_EQ(total.findings(kBarrier), "");
}

TEST(Atomics, OfABlockDoNotReachOtherBlocks) {
  const TestKernel kernel{"3; 32", "atomicAdd_block(a + $, 1);"};
  EXPECT_THAT(kernel.findings("0"), isRace("only within its own block"));
  EXPECT_EQ(kernel.findings("blockIdx.x"), "");
}

TEST(Atomics, MayStartFromAPlainGuess) {
  const TestKernel kernel{
      "3; 40", "int old = *a, guess; do { guess = old; old = atomicCAS(a, guess, guess + 2); } while (old != guess);"};
  EXPECT_EQ(kernel.findings(), "");
  EXPECT_THAT(rowOf(traceOf(kernel.with("")), "ints", 0), StartsWith("240 "));
}

TEST(Tickets, LetOnlyTheLastThreadResetTheCount) {
  const TestKernel kernel{"3; 32", "if (atomicAdd(a, 1) == $)\n*a = 0;"};
  EXPECT_EQ(kernel.findings("95"), "");
  EXPECT_THAT(kernel.findings("40"), isRace());
}

TestKernel locking(const std::string& gridAndBlock, const std::string& guarded) {
  return {gridAndBlock, "for (bool done = false; !done;) if (atomicCAS(a, 0, 1) == 0) {\n" + guarded +
                            "\natomicExch(a, 0); done = true; }"};
}

TEST(Locks, NeedTheirFences) {
  const TestKernel both = locking("3; 40", "$ a[1] += 1; $");
  EXPECT_EQ(both.findings(kFence), "");
  EXPECT_THAT(rowOf(traceOf(both.with(kFence)), "ints", 0), StartsWith("0 120 "));
  EXPECT_THAT(both.findings(), isRace("on line 2 is meant to order them, it needs fences"));
  EXPECT_THAT(both.findings(kBlockFence), isRace("only for its own block"));
  EXPECT_EQ(locking("1; 40", "$ a[1] += 1; $").findings(kBlockFence), "");
  EXPECT_THAT(locking("3; 1", "$ v[1] += 1;").findings(kFence), isRace("needs fences"));
  // Without a fence after the wait, only a volatile read is sure to miss the cache.
  EXPECT_EQ(locking("3; 40", "v[1] += 1; $").findings(kFence), "");
  EXPECT_THAT(locking("3; 40", "a[1] += 1; $").findings(kFence), isRace("after the wait on line 2"));
}

TEST(Locks, OrderOnlyThoseWhoTakeTheSameOne) {
  const TestKernel kernel{"4; 1",
                          "int* lock = a + $; while (atomicCAS(lock, 0, 1) != 0) {}"
                          "__threadfence(); a[8] += 1; __threadfence(); atomicExch(lock, 0);"};
  EXPECT_EQ(kernel.findings("0"), "");
  EXPECT_THAT(kernel.findings("x % 2"), isRace());
}

TEST(Locks, AreOpenedByAnAtomicOrVolatileWrite) {
  const TestKernel kernel{"4; 1",
                          "while (atomicCAS(a, 0, 1) != 0) {} __threadfence(); a[8] += 1; __threadfence();\n$ = 0;"};
  EXPECT_EQ(kernel.findings("*v"), "");
  EXPECT_THAT(kernel.findings("*a"), isRace("line 3 is none"));
}

TEST(Locks, InSharedMemoryStartAfreshInEachBlock) {
  const TestKernel kernel{
      "2; 40",
      "if (t == 0) *s = 0; __syncthreads(); for (bool done = false; !done;) if (atomicCAS(s, 0, 1) == 0) {"
      "__threadfence(); a[$] += 1; __threadfence(); atomicExch(s, 0); done = true; }"};
  EXPECT_EQ(kernel.findings("blockIdx.x"), "");
  EXPECT_THAT(kernel.findings("0"), isRace());
}

// `parts` writes a[8 + x], and then the block that ends last reads what all have written.
TestKernel lastBlock(const std::string& parts) {
  return {"4; 16", parts +
                       "\nif (t == 0) *s = atomicInc((unsigned*)a, 9) == 3; __syncthreads(); if (!*s) return;"
                       "\nint sum = 0; for (int b = 0; b < 4; ++b) sum += a[8 + 16*b + t];"
                       "atomicAdd(a + 1, sum); if (t == 0) *a = 0;"};
}

TEST(LastBlock, SeesWhatWasFencedBeforeTheTicket) {
  for (const char* right : {"__threadfence(); __syncthreads();", "__syncthreads(); if (t == 0) __threadfence();",
                            "__syncwarp(); __threadfence();"})
    EXPECT_EQ(lastBlock("a[8 + x] = x + 1; $").findings(right), "") << right;
  for (const char* wrong : {kBarrier, kFence, "__threadfence_block(); __syncthreads();"})
    EXPECT_THAT(lastBlock("a[8 + x] = x + 1; $").findings(wrong), isRace()) << wrong;
  EXPECT_THAT(lastBlock("__threadfence(); a[8 + x] = x + 1; __syncthreads();").findings(), isRace());
}

TEST(LastBlock, IsNotKnownToAThreadThatIgnoresItsTicket) {
  const TestKernel kernel{
      "4; 1", "a[8 + x] = 1; __threadfence(); int n = atomicAdd(a, 1); __threadfence();\nif ($ == 3) a[1] = a[8];"};
  EXPECT_EQ(kernel.findings("n"), "");
  EXPECT_THAT(kernel.findings("x"), isRace());
}

TEST(Flags, HandOverWhatWasFencedBeforeThem) {
  const std::string body =
      "if (x == 0) { a[1] = 5; $ *v = 1; }\nif (x == 40) { while (*v == 0) {} $ a[2] = v[1]; *v = 0; }";
  for (const char* gridAndBlock : {"1; 64", "2; 32"}) {
    EXPECT_EQ((TestKernel{gridAndBlock, body}.findings(kFence)), "");
    EXPECT_THAT((TestKernel{gridAndBlock, body}.findings()), isRace("flag on line 3"));
  }
  EXPECT_EQ((TestKernel{"1; 64", body}.findings(kBlockFence)), "");
  EXPECT_THAT((TestKernel{"2; 32", body}.findings(kBlockFence)), isRace("only for its own block"));
}

TEST(Flags, AreToldFromVolatileData) {
  const TestKernel kernel{"2; 1", "if (x == 0) { $ }\nelse if (*v != 0) { __threadfence(); if (v[1] == 5) a[2] = 1; }"};
  EXPECT_EQ(kernel.findings("v[1] = 5; __threadfence(); *v = 1;"), "");
  EXPECT_THAT(kernel.findings("v[1] = 5; *v = 1; __threadfence();"), isRace("ints[1]"));
}

TEST(Flags, PassOrderOnFromBlockToBlock) {
  const TestKernel kernel{"8; 1",
                          "if (x > 0) while (v[x - 1] == 0) {} __threadfence(); a[8 + x] = a[8] + 1; $ v[x] = 1;"};
  EXPECT_EQ(kernel.findings(kFence), "");
  EXPECT_THAT(kernel.findings(), isRace());
}

TEST(Flags, TakeReleaseAndAcquireWithTheirScopes) {
  const auto handOver = [](const std::string& gridAndBlock, const std::string& store, const std::string& load) {
    return TestKernel{gridAndBlock,
                      "if (x == 0) { a[1] = 5; asm volatile(\"st." + store +
                          R"(.b32 [%0], 1;" :: "l"(a) : "memory"); })" +
                          "\nif (x == 40) { int f; do asm volatile(\"ld." + load +
                          R"(.b32 %0, [%1];" : "=r"(f) : "l"(a) : "memory"); while (f == 0); a[2] = a[1]; })"}
        .findings();
  };
  EXPECT_EQ(handOver("2; 32", "release.gpu", "acquire.gpu"), "");
  EXPECT_EQ(handOver("1; 64", "release.cta", "acquire.cta"), "");
  EXPECT_THAT(handOver("2; 32", "relaxed.gpu", "acquire.gpu"), isRace("needs fences"));
  EXPECT_THAT(handOver("2; 32", "release.cta", "acquire.cta"), isRace("only within its own block"));
}

TEST(Flags, CannotComeFromALaterBlock) {
  const TestKernel kernel{"2; 32", "if (blockIdx.x == 1) *v = 1; while (*v == 0) {}"};
  EXPECT_THAT(kernel.findings(), isOnly("error unfinished", "one block after another"));
}

TEST(WarpMasks, OrderOnlyTheirLanes) {
  const TestKernel halves{"1; 32", "s[t] = t; __syncwarp(t < 16 ? 0xffff : 0xffff0000);\na[t] = s[t ^ $];"};
  EXPECT_EQ(halves.findings("8"), "");
  EXPECT_THAT(halves.findings("16"), isRace("The __syncwarp() on line 2"));
  const TestKernel ended{"1; 32", "s[t] = t; if (t >= 16) return; __syncwarp($);\na[t] = s[t + 16];"};
  EXPECT_EQ(ended.findings("~0u"), "");
  EXPECT_THAT(ended.findings("0xffff"), isRace());
}

TEST(WarpMasks, PassOrderOn) {
  const TestKernel kernel{"1; 32",
                          "s[t] = t; __syncwarp(3u << (t & 30)); __syncwarp(5u << (t & 29));\na[t] = s[t ^ $];"};
  EXPECT_EQ(kernel.findings("3"), "");
  EXPECT_THAT(kernel.findings("4"), isRace());
}

TEST(WarpMasks, OfAShuffleLeaveOnlyANote) {
  const TestKernel kernel{
      "1; 32", "s[t] = t; a[32 + t] = __shfl_xor_sync(t < 16 ? 0xffff : 0xffff0000, t, 1);\na[t] = s[t ^ $];"};
  EXPECT_THAT(kernel.findings("1"), isOnly("note race", "use __syncwarp()"));
  EXPECT_THAT(kernel.findings("16"), isRace());
}

TEST(Barriers, MustBeTheSameForAllWarps) {
  const TestKernel kernel{
      "2; 64",
      "if ($) { s[t] = 1; __syncthreads(); a[70] = s[63]; }\nelse { s[t] = t; __syncthreads(); atomicAdd(a, s[0]); }"};
  EXPECT_THAT(kernel.findings("t < 32"), isDivergent("waits at the one on line"));
  EXPECT_EQ(kernel.findings("blockIdx.x == 0"), "");
}

TEST(Barriers, MustNotBeSkipped) {
  const TestKernel reduction{
      "1; 64", "s[t] = t; __syncthreads(); for (int d = blockDim.x/2; d > 0; d /= 2) {\n$\n} if (t == 0) *a = *s;"};
  EXPECT_THAT(reduction.findings("if (t < d) { s[t] += s[t + d]; __syncthreads(); }"), isDivergent("Line 3"));
  EXPECT_EQ(reduction.findings("if (t < d) s[t] += s[t + d]; __syncthreads();"), "");
  const TestKernel loop{"1; 64",
                        "int n = 0; for (int i = t; i < $; i += blockDim.x) n += __syncthreads_count(1); a[t] = n;"};
  EXPECT_THAT(loop.findings("100"), isDivergent("skips this"));
  EXPECT_EQ(loop.findings("128"), "");
  // The race that follows is not reported besides.
  EXPECT_THAT((TestKernel{"1; 64", "s[t] = t; if (t < 32) __syncthreads(); a[t] = s[63 - t];"}.findings()),
              isDivergent("skips"));
}

TEST(Barriers, TolerateAnEarlyReturnThatLeavesNothingUndone) {
  const TestKernel kernel{"1; 64", "if (t >= 50) return;\ns[t] = t; __syncthreads();\na[t] = s[$ - t];"};
  EXPECT_EQ(kernel.findings("49"), "");
  EXPECT_THAT(kernel.findings("63"), isDivergent("Line 3: thread 50 of block 0 never comes to this __syncthreads(), "
                                                 "since it leaves on line 2. On line 4"));
  for (const char* body :
       {"if (t < 50) { s[t] = t; __syncthreads(); a[t] = s[49 - t]; }",
        "if (t >= 50) { a[t] = -1; return; } s[t] = t; __syncthreads(); a[t] = s[49 - t];",
        "s[t] = t; for (int d = blockDim.x/2; d > 0; d /= 2) { __syncthreads(); if (t >= d) return; s[t] += s[t + d]; "
        "} *a = *s;",
        "for (int i = t; i < 80; i += blockDim.x) { s[t] = i; __syncthreads(); a[i] = s[t ^ 1]; __syncthreads(); }"})
    EXPECT_EQ((TestKernel{"1; 64", body}.findings()), "") << body;
}

TEST(Barriers, AreMissedByThreadsThatWereToCopyCounts) {
  const TestKernel kernel{"1; 64",
                          "s[t] = 0; __syncthreads();\nif (t >= 50) return;\n"
                          "atomicAdd(s + 7*t % $, 1); __syncthreads(); atomicAdd(a + t, s[t]);"};
  EXPECT_THAT(kernel.findings("64"), isDivergent("leaves on line 3. The count in s[52] is then never read"));
  EXPECT_EQ(kernel.findings("50"), "");
}

TEST(Barriers, WithACountOrderOnlyTheirWarps) {
  const TestKernel pairs{
      "1; 128", R"(s[t] = t; asm volatile("bar.sync %0, 64;" :: "r"(1 + t/64) : "memory"); atomicAdd(a, s[t ^ $]);)"};
  EXPECT_EQ(pairs.findings("32"), "");
  EXPECT_THAT(pairs.findings("64"), isRace());
  const TestKernel producer{
      "1; 64", R"(if (t < 32) { asm volatile("bar.sync 1, 64;" ::: "memory"); a[t] = s[t + 32]; } else { $ })"};
  const std::string arrive = R"(asm volatile("bar.arrive 1, 64;" ::: "memory");)";
  EXPECT_EQ(producer.findings("s[t] = t;" + arrive), "");
  EXPECT_THAT(producer.findings(arrive + "s[t] = t;"), isRace());
  EXPECT_THAT(producer.findings("s[t] = t;"), isDivergent("for 64 threads, and fewer come"));
}

TEST(RaceAdvice, KeepsABarrierOutOfABranch) {
  const TestKernel kernel{"1; 64",
                          "s[t] = t; __syncthreads();\nif (t < $) {\ns[t] = 2*s[t] + 1;\na[t] = s[$ - 1 - t]; }"};
  EXPECT_THAT(kernel.findings("50"), AllOf(isRace("Put __syncthreads()"), HasSubstr("outside the branch on line 3")));
  EXPECT_THAT(kernel.findings("20"), isRace("Put __syncwarp()"));
  EXPECT_THAT((TestKernel{"1; 64", "s[t] = t;\na[t] = s[63 - t];"}.findings()), Not(HasSubstr("branch")));
}

TEST(RaceAdvice, ProposesNoBarrierWhereNoneCanHelp) {
  const auto proposesNone = Not(HasSubstr("__syncthreads"));
  EXPECT_THAT((TestKernel{"2; 32", "a[x] = x + 1;\nif (x == 40) a[70] = a[0];"}.findings()),
              AllOf(isRace("later launch"), proposesNone));
  EXPECT_THAT((TestKernel{"1; 64", "*s = 0; __syncthreads();\n*s += t;\n__syncthreads(); a[t] = *s;"}.findings()),
              AllOf(isRace("atomicAdd"), HasSubstr("writes s,"), proposesNone));
}

TEST(RaceAdvice, TellsNeighboursFromSumsAndSurplusThreads) {
  EXPECT_THAT(
      (TestKernel{"1; 64", "s[t] = t; __syncthreads();\ns[t] += s[(t + 1) % 64];\n__syncthreads(); a[t] = s[t];"}
           .findings()),
      isRace("Put __syncthreads()"));
  EXPECT_THAT((TestKernel{"2; 96", "if (t < 10) a[t] += x;"}.findings()), HasSubstr("error race"));
}

TEST(VectorClock, AgreesWithAPlainTable) {
  constexpr uint64_t kThreads = 64;
  std::mt19937_64 random(1);
  std::array<VectorClock, 6> clocks;
  std::array<std::array<uint32_t, kThreads>, 6> tables{};
  for (uint32_t round = 0; round < 2000; ++round) {
    const size_t to = random() % clocks.size();
    const size_t from = random() % clocks.size();
    if (random() % 2 == 0) {
      const auto level = static_cast<unsigned>(random() % 5);
      const uint64_t first = random() % kThreads >> level << level;
      const auto time = static_cast<uint32_t>(round / 20 + random() % 4);
      clocks.at(from) = VectorClock(first, level, time);
      tables.at(from) = {};
      std::fill_n(&tables.at(from).at(first), 1U << level, time);
    }
    clocks.at(to).join(clocks.at(from));
    for (uint64_t thread = 0; thread < kThreads; ++thread) {
      uint32_t& time = tables.at(to).at(thread);
      time = std::max(time, tables.at(from).at(thread));
      ASSERT_FALSE(clocks.at(to).covers(thread, time));
      ASSERT_TRUE(time == 0 || clocks.at(to).covers(thread, time - 1));
    }
  }
}

}  // namespace
}  // namespace pitchlab
