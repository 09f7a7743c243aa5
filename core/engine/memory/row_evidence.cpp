#include "core/engine/memory/row_evidence.hpp"

#include <algorithm>
#include <cmath>

#include "core/engine/algebra/formula.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

using Source = RowEvidence::Source;

// A loop repeats what its first rounds show, and looking at all of them for each buffer would take long.
constexpr size_t kMostUses = 24;

// The bytes of a matrix in that buffer, if the step is a routine of cuBLAS that has one there.
std::optional<Region> matrixIn(const PlannedStep& step, BufferId id) {
  if (step.as<LinearAlgebra>() == nullptr || step.verdict.problem) return std::nullopt;
  const Formula formula = formulaOf(step.arguments);
  for (const auto& operand : {std::optional(formula.result), formula.first, formula.second, formula.addend}) {
    if (operand && operand->pointer.buffer == id && operand->rows > 1 && operand->columns > 1) return operand->region;
  }
  return std::nullopt;
}

bool isUsedBy(const Plan& plan, const PlannedStep& step, BufferId id) {
  if (matrixIn(step, id)) return true;
  if (const auto* transfer = step.as<Transfer>()) return transfer->from.buffer == id || transfer->to.buffer == id;
  if (const auto* fill = step.as<Fill>()) return fill->to.buffer == id && step.call().id != CallId::HostWrite;
  if (const auto* creation = step.as<TextureCreation>()) return plan.textures[creation->texture].buffer == id;
  const auto* launch = step.as<Launch>();
  return launch != nullptr && std::ranges::any_of(launch->addresses, [&](const PassedAddress& passed) {
           return passed.pointer.buffer == id;
         });
}

std::vector<size_t> firstUsesOf(const Plan& plan, BufferId id) {
  const Buffer& buffer = plan.buffers[id];
  const size_t end = buffer.freedAt.value_or(plan.steps.size());
  std::vector<size_t> uses;
  for (size_t step = buffer.createdAt; step < end && uses.size() < kMostUses; ++step) {
    if (isUsedBy(plan, plan.steps[step], id)) uses.push_back(step);
  }
  return uses;
}

// The width of a matrix of that many cells among a launch's integers: one whose product with its neighbour is the
// count.
std::optional<int64_t> widthAmong(const PlannedStep& step, const Kernel& kernel, int64_t cells) {
  for (size_t i = 0; i + 1 < kernel.parameters.size(); ++i) {
    const int64_t first = step.arguments[kernelArgument(i)].number;
    const int64_t second = step.arguments[kernelArgument(i + 1)].number;
    if (first <= 1 || second <= 1 || saturatingMultiply(first, second) != cells) continue;
    const bool countsRows = kernel.parameters[i].name.find_first_of("hHrR") == 0;
    return countsRows ? second : first;
  }
  return std::nullopt;
}

// A 2D launch with a thread for each cell, or nearly so for a square.
std::optional<int64_t> widthOfGrid(const Launch& launch, int64_t cells) {
  const int64_t across = saturatingMultiply(launch.grid[0], launch.block[0]);
  const int64_t down = saturatingMultiply(launch.grid[1], launch.block[1]);
  if (down <= 1 || across <= 1) return std::nullopt;
  if (saturatingMultiply(across, down) == cells) return across;
  const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(cells)));
  return side > 1 && side * side == cells ? std::optional(side) : std::nullopt;
}

// The threads of a 2D launch step a cell along one axis, and so a row along the other.
std::optional<int64_t> widthOfStrides(const LaunchReport* report, BufferId id, const Buffer& buffer) {
  if (report == nullptr || !report->buffers.contains(id)) return std::nullopt;
  for (const Strides& strides : report->buffers.at(id).strides) {
    const auto [cell, row] = std::minmax({strides.along[0].value_or(Bytes(0)), strides.along[1].value_or(Bytes(0))});
    if (cell == buffer.type.size() && row > cell && (row % cell).isZero() && (buffer.size % row).isZero())
      return row / cell;
  }
  return std::nullopt;
}

// What a kernel fills often has the shape of its other matrices.
std::optional<int64_t> widthOfOtherMatrix(const Plan& plan, const Launch& launch, int64_t cells) {
  for (const PassedAddress& passed : launch.addresses) {
    const auto id = passed.texture ? plan.textures[*passed.texture].buffer : passed.pointer.buffer;
    if (!id) continue;
    const Layout& rows = plan.buffers[*id].layout;
    const int64_t columns = rows.rowBytes / plan.buffers[*id].type.size();
    if (rows.height > 1 && saturatingMultiply(columns, rows.rowCount()) == cells) return columns;
  }
  return std::nullopt;
}

RowEvidence evidenceOfLaunch(const Plan& plan, const PlannedStep& step, const LaunchReport* report, BufferId id) {
  const auto& launch = std::get<Launch>(step.operation);
  const Buffer& buffer = plan.buffers[id];
  const int64_t cells = buffer.type.elementsIn(buffer.size).count;
  if (const auto width = widthOfStrides(report, id, buffer)) return {Source::Strides, denseRows(buffer, *width)};

  std::optional<int64_t> width = widthOfOtherMatrix(plan, launch, cells);
  if (!width) width = widthAmong(step, *launch.kernel, cells);
  if (!width) width = widthOfGrid(launch, cells);
  return width ? RowEvidence{Source::LaunchShape, denseRows(buffer, *width)} : RowEvidence();
}

// `hasPitch` is whether the call was given one for this side.
RowEvidence evidenceOfRegion(const Buffer& buffer, const Region& region, bool hasPitch) {
  if (region.isEmpty() || region.pitch < region.width || region.pitch > buffer.size) return {};
  const Layout rows{region.pitch, region.pitch, region.depth > 1 ? region.slicePitch / region.pitch : 0};
  if (region.rowCount() > 1 || (hasPitch && region.pitch < buffer.size)) return {Source::Pitch, rows};
  const bool partsEvenly = (buffer.size % region.pitch).isZero() && (region.pitch % buffer.type.size()).isZero() &&
                           region.pitch > buffer.type.size();
  return partsEvenly ? RowEvidence{Source::FlatCall, rows} : RowEvidence();
}

RowEvidence evidenceOfStep(const Plan& plan, const PlannedStep& step, const LaunchReport* report, BufferId id) {
  const Buffer& buffer = plan.buffers[id];
  if (step.as<Launch>() != nullptr) return evidenceOfLaunch(plan, step, report, id);
  if (const auto matrix = matrixIn(step, id)) {
    // One buffer often serves for matrices of several sizes.
    const bool fillsIt = matrix->pitch * matrix->height == buffer.size;
    RowEvidence evidence = evidenceOfRegion(buffer, *matrix, true);
    if (!fillsIt) evidence.source = std::min(evidence.source, Source::LaunchShape);
    return evidence;
  }
  if (const auto* creation = step.as<TextureCreation>()) {
    const Texture& texture = plan.textures[creation->texture];
    return evidenceOfRegion(buffer, texture.region(), texture.resource == ResourceType::Pitch2D);
  }
  const Side side = step.access(Side::Destination)->buffer == id ? Side::Destination : Side::Source;
  return evidenceOfRegion(buffer, step.access(side)->region, step.arguments.number(Role::Pitch, side) > 0);
}

}  // namespace

Layout denseRows(const Buffer& buffer, int64_t columns) {
  const Bytes row = buffer.type.size() * columns;
  return {row, row, 0};
}

RowEvidence evidenceOfCalls(const Plan& plan, BufferId id, const LaunchReports& launches) {
  RowEvidence best;
  for (const size_t step : firstUsesOf(plan, id)) {
    const RowEvidence found = evidenceOfStep(plan, plan.steps[step], launches.at(step), id);
    if (found.source > best.source) best = {found.source, found.layout, step};
  }
  return best;
}

std::vector<Twin> twinsOf(const Plan& plan, BufferId id) {
  std::vector<Twin> twins;
  for (const size_t step : firstUsesOf(plan, id)) {
    const auto* copy = plan.steps[step].as<Transfer>();
    if (copy == nullptr || copy->from.region.rowCount() > 1 || copy->to.region.rowCount() > 1) continue;
    const auto other = copy->from.buffer == id ? copy->to.buffer : copy->from.buffer;
    if (other && plan.buffers[*other].size == plan.buffers[id].size) twins.push_back({*other, step});
  }
  return twins;
}

}  // namespace pitchlab
