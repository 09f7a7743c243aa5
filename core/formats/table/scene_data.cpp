#include "core/formats/table/scene_data.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/files.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/bench.hpp"
#include "core/edit/sampling_grid.hpp"
#include "core/edit/step_writing.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/rules/rules.hpp"

namespace pitchlab {
namespace {

// Up to this many values are a readable list in the scene file. More are packed.
constexpr size_t kMostListed = 4096;

Values valuesOf(const Table& table) {
  if (table.scalarCount() > kMostListed) return Values::packed(table.bytes, table.type.scalar);
  std::vector<double> scalars(table.scalarCount());
  for (size_t n = 0; n < scalars.size(); ++n) {
    scalars[n] = table.scalar(n);
    // So that the file has 0.1 rather than 0.10000000149011612.
    if (table.type.scalar == Scalar::Float && std::isfinite(scalars[n])) scalars[n] = asShortFloat(scalars[n]);
  }
  return Values::of(std::move(scalars));
}

Table tableOf(const Drawing& drawing) {
  Table table = Table::sized(drawing.type.scalar, drawing.type.channels, drawing.width, drawing.height);
  const size_t size = sizeOf(drawing.type.scalar).asSize();
  for (size_t n = 0, count = table.scalarCount(); n < count; ++n)
    storeScalar(drawing.type.scalar, drawing.values.scalar(n), &table.bytes[n * size]);
  return table;
}

// An array or a texture has no format of three channels, so those get a fourth. Nor has it one of 64 bits.
Drawing withChannelFormat(const Drawing& drawing) {
  if (hasChannelFormat(drawing.type)) return drawing;
  ElementType type = drawing.type;
  if (type.channels == 3) type.channels = 4;
  if (!hasChannelFormat(type)) type.scalar = Scalar::Float;
  if (drawing.values.form == Values::Form::Unwritten) return {type, drawing.width, drawing.height, {}};
  return {type, drawing.width, drawing.height, valuesOf(converted(tableOf(drawing), type))};
}

// The mean of red, green and blue, or else the first channel.
Drawing inGrey(const Drawing& drawing) {
  const Table colours = tableOf(drawing);
  Table grey = Table::sized(drawing.type.scalar, 1, drawing.width, drawing.height);
  const auto channels = static_cast<size_t>(drawing.type.channels);
  const size_t size = sizeOf(grey.type.scalar).asSize();
  for (size_t n = 0, count = grey.scalarCount(); n < count; ++n) {
    const auto channel = [&](size_t index) { return colours.scalar(n * channels + index); };
    storeScalar(grey.type.scalar, channels >= 3 ? (channel(0) + channel(1) + channel(2)) / 3 : channel(0),
                &grey.bytes[n * size]);
  }
  return {grey.type, drawing.width, drawing.height, valuesOf(grey)};
}

// A picture that is larger than the texture's sampling grid gets a finer one of its own proportions. With a prime
// number of points, they do not all land on the corners of texels, which would be a finding.
Scene withGridForPicture(Scene scene, const Drawing& picture) {
  constexpr int64_t kPoints = 89;
  const Plan plan = required(planScene(scene));
  const size_t fetch = scene.steps.size() - 1;
  SamplingGrid grid = samplingGridOf(scene, plan, fetch).value_or(SamplingGrid());
  if (picture.width <= grid.columns && picture.height <= grid.rows) return scene;
  const int64_t longer = std::max(picture.width, picture.height);
  grid.columns = std::max<int64_t>(kPoints * picture.width / longer, 1);
  grid.rows = std::max<int64_t>(kPoints * picture.height / longer, 1);
  return withSamplingGrid(std::move(scene), plan, fetch, grid);
}

// The drawing takes the nearest type that the scene can work with. Throws InputError.
Scene withDrawing(const Drawing& drawing, const Scene& scene, const Plan& plan, std::optional<Bench> bench) {
  if (!bench) {
    const auto own = kernelDrawingOf(scene, plan);
    if (own && own->type.channels == drawing.type.channels) return withKernelDrawing(scene, drawing);
    if (own && own->type.channels == 1) return withKernelDrawing(scene, inGrey(drawing));
    throw InputError(tr("bench.other_shape"));
  }
  const bool needsFormat =
      !bench->destination || bench->destination->home == Home::Array || bench->source.home == Home::Array;
  const Drawing suited = needsFormat ? withChannelFormat(drawing) : drawing;
  const bool isResized = suited.width != bench->source.width || suited.height != bench->source.height;
  bench->type = suited.type;
  bench->source.width = suited.width;
  bench->source.height = suited.height;
  Scene rebuilt = required(rebuildBench(scene, plan, *bench, suited.values));
  return isResized && !bench->destination ? withGridForPicture(std::move(rebuilt), suited) : rebuilt;
}

bool isNpyFile(const std::string& path) { return startOfFile(path).starts_with("\x93NUMPY"); }

// Whether it has nothing but numbers and commas, as a saved buffer does. A sheet with headers or labels is somebody's
// own, and is not replaced.
bool isPlainCsvFile(const std::string& path) {
  return startOfFile(path).find_first_not_of("0123456789+-.e,\"\ninfa") == std::string::npos;
}

constexpr FileKind kNpyFile{"file.a_buffer", isNpyFile};
constexpr FileKind kCsvFile{"file.a_buffer", isPlainCsvFile};

}  // namespace

Scene sceneWith(const Table& table, const std::string& title) {
  const bool isVolume = table.depth > 1;
  Scene scene;
  scene.title = title;
  scene.defines = {{"W", std::to_string(table.width)}, {"H", std::to_string(table.height)}};
  if (isVolume) scene.define("D", std::to_string(table.depth));
  const std::string row = timesSizeof("W", table.type);
  const BufferText source{"src", Space::Host, table.type, "W", row, row, "H", isVolume ? "D" : "1"};
  BufferText destination = source;
  destination.pointer = "dst";
  destination.space = Space::Device;
  destination.pitch = "dstPitch";
  scene.steps = {
      allocationStep(CallId::Malloc, source),
      allocationStep(isVolume ? CallId::CudaMalloc3D : CallId::CudaMallocPitch, destination),
      copyStep(isVolume ? CallId::CudaMemcpy3D : CallId::CudaMemcpy2D, source, destination, {row, "H", source.depth})};
  scene.steps.front().values = valuesOf(table);
  return scene;
}

std::optional<Scene> benchWith(const Table& table, const Scene& scene, const Plan& plan) {
  if (table.depth > 1) return std::nullopt;
  auto bench = readBench(scene, plan);
  if (bench && bench->destination) bench->destination = {bench->destination->home, table.width, table.height, {}};
  if (bench) bench->source.pitch = {};
  const Drawing drawing{table.type, table.width, table.height, valuesOf(table)};
  auto rebuilt = catchInputError([&] { return withDrawing(drawing, scene, plan, bench); });
  return rebuilt && planScene(*rebuilt) ? std::optional(std::move(*rebuilt)) : std::nullopt;
}

Result<Scene> benchWith(const Drawing& drawing, const Scene& scene, const Plan& plan) {
  return catchLackOfMemory([&] { return withDrawing(drawing, scene, plan, readBench(scene, plan)); });
}

std::string summaryOf(const Table& table) {
  std::string size = std::to_string(table.width) + " × " + std::to_string(table.height);
  if (table.depth > 1) size += " × " + std::to_string(table.depth);
  std::vector<std::string> texts{tr("table.read", size, table.type.name())};
  texts.insert(texts.end(), table.remarks.begin(), table.remarks.end());
  return sentences(texts);
}

Result<int64_t> saveBuffer(const Trace& trace, BufferId id, const std::string& path) try {
  const bool isNpy = extensionOf(path) == ".npy";
  if (!isNpy && extensionOf(path) != ".csv") return Failure{tr("table.extension")};
  const Contents& contents = trace.buffers[id].contents;
  const Layout rows = drawingLayout(trace, id);
  ElementType type = trace.plan.buffers[id].type;
  // Rows that hold no whole number of elements are saved as bytes.
  if (!(rows.rowBytes % type.size()).isZero()) type = {};
  const int64_t width = rows.rowBytes / type.size();
  if (contents.size().isZero()) return Failure{tr("table.empty")};
  // The numbers, and their text.
  requireMemory(rows.rowBytes * rows.rowCount() * (isNpy ? 4 : 8));

  // Gathers the rows without their padding.
  Table table{type, width, rows.height, rows.depth, std::vector<uint8_t>((rows.rowBytes * rows.rowCount()).asSize())};
  std::vector<bool> isDefined(table.scalarCount());
  const Bytes scalar = sizeOf(type.scalar);
  const auto inRow = static_cast<size_t>(width * type.channels);
  for (size_t n = 0; n < isDefined.size(); ++n) {
    const Bytes at = rows.pitch * static_cast<int64_t>(n / inRow) + scalar * static_cast<int64_t>(n % inRow);
    isDefined[n] = at + scalar <= contents.size() && contents.isWritten(at, scalar);
    if (isDefined[n]) std::copy_n(contents.at(at), scalar.count, &table.bytes[n * scalar.asSize()]);
  }

  const std::string file = isNpy ? npyOf(table, isDefined) : csvOf(table, isDefined);
  const auto saved = writeFileAtomically(path, file, isNpy ? kNpyFile : kCsvFile);
  if (!saved) return Failure{saved.error()};
  return std::ranges::count(isDefined, false);
} catch (const std::bad_alloc& error) {
  return Failure{messageOf(error)};
}

}  // namespace pitchlab
