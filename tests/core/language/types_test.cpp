#include <array>
#include <bit>
#include <cstring>

#include "core/edit/painting.hpp"
#include "core/formats/table/table.hpp"
#include "core/language/expression.hpp"
#include "core/language/sizeofs.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

std::string storedText(Scalar scalar, ExactNumber value) {
  std::array<uint8_t, 8> memory{};
  storeScalar(scalar, value, memory.data());
  return exactScalarText(scalar, memory.data());
}

uint16_t halfBits(double value) {
  std::array<uint8_t, 2> memory{};
  storeScalar(Scalar::Half, value, memory.data());
  return std::bit_cast<uint16_t>(memory);
}

TEST(Types, EachHasOneNameAndTheSizeOfItsCppType) {
  for (const ElementType& type : knownElementTypes()) {
    EXPECT_EQ(parseElementType(type.name()), type) << type.name();
    EXPECT_EQ(sizeOf(type.scalar).asSize(), withScalarType(type.scalar, [](auto native) { return sizeof native; }));
  }
  EXPECT_EQ(must(parseElementType("long  long unsigned int")).name(), "unsigned long long");
  EXPECT_EQ(must(parseElementType("__half2")).name(), "half2");
  EXPECT_EQ(must(parseCommonTypedef("int64_t")).name(), "long long");
  for (const char* name : {"", "half3", "long double", "uint8_t"}) EXPECT_FALSE(parseElementType(name)) << name;
}

TEST(Types, OnlyTheBasicOnesAreOfferedOrBarredAsNames) {
  ASSERT_EQ(basicElementTypes().size(), 41);
  EXPECT_EQ(basicElementTypes()[0].name() + ", " + basicElementTypes()[8].name() + ", " + basicElementTypes()[9].name(),
            "char, double, char1");
  for (const char* name : {"half", "half2", "long", "longlong2", "uchar", "size_t"})
    EXPECT_TRUE(isUsableName(name)) << name;
  for (const char* name : {"int", "unsigned", "uchar3", "a b", " a", "1a", ""})
    EXPECT_FALSE(isUsableName(name)) << name;
}

TEST(Scalars, WideIntegersAreExactAndWrap) {
  EXPECT_EQ(storedText(Scalar::LongLong, 9007199254740993.0L), "9007199254740993");
  EXPECT_EQ(storedText(Scalar::LongLong, -9007199254740993.0L), "-9007199254740993");
  EXPECT_EQ(storedText(Scalar::LongLong, 0x1p63L), "-9223372036854775808");
  EXPECT_EQ(storedText(Scalar::UnsignedLongLong, -1.5), "18446744073709551615");
  EXPECT_EQ(storedText(Scalar::UnsignedLongLong, 0x1p64L + 4096), "4096");
  EXPECT_EQ(storedText(Scalar::Int, -9007199254740993.0L), "-1");
}

TEST(Scalars, AHalfIsRoundedToTheNearestEven) {
  const std::vector<std::pair<double, uint16_t>> cases{
      {1, 0x3C00},     {0.1, 0x2E66},    {-0.0, 0x8000}, {2049, 0x6800}, {2051, 0x6802}, {65519, 0x7BFF},
      {65520, 0x7C00}, {-1e300, 0xFC00}, {0x1p-25, 0},   {0x1.8p-25, 1}, {NAN, 0x7FFF}};
  for (const auto& [value, bits] : cases) EXPECT_EQ(halfBits(value), bits) << value;
  for (uint16_t bits = 0; bits <= 0x7C00; ++bits) ASSERT_EQ(halfBits(static_cast<double>(Float16{bits})), bits);
}

TEST(Scalars, ABfloat16IsTheRoundedUpperHalfOfAFloat) {
  const std::vector<std::pair<double, double>> cases{
      {1, 1}, {257, 256}, {259, 260}, {-0.1, -0.10009765625}, {0x1.8p-134, 0x1p-133}, {0x1.ffp127, INFINITY}};
  for (const auto& [value, rounded] : cases) EXPECT_EQ(convertedTo(Scalar::Bfloat16, value), rounded) << value;
  EXPECT_EQ(must(parseElementType("__nv_bfloat162")).name(), "nv_bfloat162");
}

TEST(WideIntegers, AreRunAndSavedExactly) {
  const Scene scene = sceneOf(R"(
      {'call': 'malloc', 'name': 'a', 'values': [9007199254740993, -2.5], 'type': 'long long', 'shape': [2]},
      {'call': 'malloc', 'name': 'b', 'type': 'unsigned long long', 'shape': [2], 'values': 18446744073709551614},
      {'call': 'malloc', 'name': 'c', 'type': 'long long', 'shape': [1], 'values': [1152921504606846976]})");
  const Scene again = must(parseScene(sceneToJson(scene)));
  EXPECT_TRUE(again == scene);
  const Trace trace = traceOf(again);
  EXPECT_EQ(hexOf(trace, "a"), "0100000000002000feffffffffffffff");
  EXPECT_EQ(hexOf(trace, "b"), "fefffffffffffffffeffffffffffffff");
  EXPECT_EQ(hexOf(trace, "c"), "0000000000000010");
}

TEST(WideIntegers, AreExportedExactlyAndNeverImportedRounded) {
  Table table = Table::sized(Scalar::LongLong, 1, 1, 1);
  storeScalar(Scalar::LongLong, 9007199254740993.0L, table.bytes.data());
  EXPECT_EQ(csvOf(table, {true}), "9007199254740993\n");
  const std::string npy = npyOf(table, {true});
  EXPECT_THAT(npy, AllOf(HasSubstr("'<i8'"), testing::EndsWith(std::string("\1\0\0\0\0\0\x20\0", 8))));
  EXPECT_EQ(errorOf(readTable(npy)), "9007199254740993 does not fit in double");
}

TEST(WideIntegers, AreShownExactlyAndOutlastDrawing) {
  const Scene scene =
      sceneOf("{'call': 'malloc', 'name': 'a', 'type': 'long long', 'shape': [2], 'values': [9007199254740993, 1]}");
  EXPECT_EQ(rowOf(traceOf(scene), "a", 0), "9007199254740993 1");
  EXPECT_EQ(refitted(scene.steps[0].values, {2, 1, 1, 1}, {3, 1, 1, 1}).scalar(0), 9007199254740993.0L);
  EXPECT_THAT(errorOf(parseCellValue("9007199254740993", {Scalar::LongLong})), HasSubstr("too large to draw exactly"));
}

TEST(Types, BfloatsAndWideIntegersHaveNoChannelFormat) {
  Scene scene = sceneOf(R"(
      {'call': 'cudaMallocArray', 'name': 'a', 'type': 'int', 'width': 4},
      {'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 64},
      {'call': 'cudaCreateTextureObject', 'name': 't', 'resType': 'cudaResourceTypeLinear', 'devPtr': 'd', 'sizeInBytes': 64})");
  for (const char* type : {"nv_bfloat16", "long long"}) {
    scene.steps[0].set("type", type);
    scene.steps[2].set("channelFormat", type);
    const Trace trace = traceOf(scene);
    EXPECT_EQ(trace.steps[0].status, "cudaErrorInvalidChannelDescriptor") << type;
    EXPECT_EQ(trace.steps[2].status, "cudaErrorInvalidChannelDescriptor") << type;
  }
}

TEST(Symbols, MayBeWideIntegers) {
  Scene scene;
  scene.source = {"__device__ int64_t big[2] = {9007199254740993, -1};"};
  const Trace trace = traceOf(compiled(scene));
  EXPECT_EQ(trace.plan.buffers.at(0).type.name(), "long long");
  EXPECT_EQ(hexOf(trace, "big"), "0100000000002000ffffffffffffffff");
}

}  // namespace
}  // namespace pitchlab
