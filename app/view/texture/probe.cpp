#include "app/view/texture/probe.hpp"

#include "app/view/hover.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {
namespace {

constexpr std::array<std::string_view, 3> kAxes{"x", "y", "z"};

// The cards, from left to right.
constexpr size_t kCoordinate = 0, kShift = 1, kAddressMode = 2, kTexels = 3, kValue = 4;

std::string shortNumber(double value) { return roundedText(std::round(value * 1e4) / 1e4, 7); }

std::string texelText(const std::optional<int64_t>& texel) {
  return texel ? std::to_string(*texel) : tr("probe.border");
}

// Adds one axis's lines to the first three cards.
void addAxis(std::vector<ProbeStep>& steps, const Texture& texture, size_t axis, double coordinate,
             const AxisLookup& lookup) {
  const std::string_view name = kAxes.at(axis);
  const std::string position = shortNumber(lookup.position);
  steps[kCoordinate].lines.push_back(tr("probe.coordinate", name, shortNumber(coordinate)));
  if (texture.normalizedCoords) steps[kCoordinate].lines.push_back(tr("probe.scaled", texture.size.at(axis), position));

  // The texels that are wanted, before and after the address mode has moved them.
  std::string before = std::to_string(lookup.index);
  std::string after = texelText(lookup.texels[0]);
  if (texture.filter == Filter::Point) {
    steps[kShift].lines.push_back(tr("probe.floor", position, lookup.index));
  } else {
    // The hardware clamps before it shifts. The result is the same, and this order shows what clamping did.
    const int64_t shifted = shiftedFixedPoint(lookup.position);
    const int64_t index = floorDivide(shifted, kFullWeight);
    steps[kShift].lines.push_back(tr("probe.shift", position));
    steps[kShift].lines.push_back(tr("probe.split", index, floorModulo(shifted, kFullWeight)));
    before = std::to_string(index);
    if (shifted % kFullWeight != 0) before += ", " + std::to_string(index + 1);
    if (lookup.fraction != 0) after += ", " + texelText(lookup.texels[1]);
  }
  const AddressMode asked = texture.addressModes.at(axis);
  steps[kAddressMode].lines.push_back(asked == lookup.mode ? tr("probe.mode", name, addressModeName(asked))
                                                           : tr("probe.mode_overridden", name, addressModeName(asked)));
  steps[kAddressMode].lines.push_back(before == after ? tr("probe.unmoved", before) : tr("probe.moved", before, after));
}

// Linear memory is fetched by an integer index, with no filter and no address mode.
void addLinearMemory(std::vector<ProbeStep>& steps, const Subject& subject, const Footprint& footprint) {
  const Coordinate& probe = subject.probe;
  steps[kCoordinate].lines = {
      tr("probe.index", floorToInteger(probe[1]), subject.panes.front().matrix().columns, floorToInteger(probe[0])),
      tr("probe.index_value", footprint.axes[0].index)};
  steps[kShift].lines = {tr("probe.no_shift")};
  steps[kAddressMode].lines = {footprint.storage[0].offset ? tr("probe.no_mode") : tr("probe.outside_is_zero")};
}

// One texel with its weight, such as " 64/256 × 5  src[6][11]".
std::string tapText(const Subject& subject, const Texture& texture, const Tap& tap, Radix radix) {
  std::string weight = std::to_string(tap.weight);
  weight.insert(0, 3 - weight.size(), ' ');
  if (!tap.offset)
    return tr("hover.weighted", weight, texture.resource == ResourceType::Linear ? "0" : tr("probe.border"));
  const std::string value = cellValue(subject.contents(texture.buffer), texture.texel, *tap.offset, radix, 5);
  return tr("probe.tap", tr("hover.weighted", weight, value), cellName(subject.panes.front(), *tap.offset));
}

}  // namespace

std::vector<ProbeStep> probeSteps(const Subject& subject, Radix radix) {
  if (!subject.probeStep || !subject.texture) return {};
  const Texture& texture = subject.plan().textures[*subject.texture];
  const auto& fetch = std::get<Fetch>(subject.plan().steps[*subject.probeStep].operation);
  const Coordinate& at = fetch.at.items().front();
  const Footprint footprint = footprintOf(texture, at);
  std::vector<ProbeStep> steps{{tr("probe.heading_coordinate"), {}},
                               {tr("probe.heading_shift"), {}},
                               {tr("probe.heading_mode"), {}},
                               {tr("probe.heading_texels"), {}},
                               {tr("probe.heading_value"), {}}};
  if (texture.resource == ResourceType::Linear) {
    addLinearMemory(steps, subject, footprint);
  } else {
    for (size_t axis = 0; std::cmp_less(axis, texture.dimensions); ++axis)
      addAxis(steps, texture, axis, at.at(axis), footprint.axes.at(axis));
    if (texture.filter == Filter::Point) steps[kShift].lines.push_back(tr("probe.no_shift"));
  }
  for (const Tap& tap : footprint.taps()) {
    if (tap.weight != 0) steps[kTexels].lines.push_back(tapText(subject, texture, tap, radix));
  }
  if (texture.readMode == ReadMode::NormalizedFloat) {
    steps[kTexels].heading = tr("probe.heading_normalized", exactText(largestInteger(texture.texel.scalar)));
  }
  const ElementType channel{texture.resultType().scalar};
  for (int i = 0; i < texture.texel.channels; ++i) {
    steps[kValue].lines.push_back(cellValue(subject.contents(fetch.result), channel, channel.size() * i, radix));
  }
  return steps;
}

void drawProbeSteps(Picture& picture, const Subject& subject, const Box& strip, Radix radix) {
  constexpr std::array kShares{0.18, 0.2, 0.2, 0.28, 0.14};
  // The argument that each card explains.
  constexpr std::array kRoles{Role::Normalized, Role::Filter, Role::AddressMode, Role::Border, Role::ReadMode};
  constexpr double kGap = 8;
  const std::vector<ProbeStep> steps = probeSteps(subject, radix);
  // A strip that is high enough for two rows has the texels and the value in the second.
  constexpr std::array kSharesInTwoRows{0.32, 0.34, 0.34, 0.66, 0.34};
  const bool hasTwoRows = strip.height() > 200;
  Box row = strip;
  if (hasTwoRows) row.bottom = std::round(strip.centre().y - 3);
  for (size_t i = 0; i < steps.size(); ++i) {
    if (hasTwoRows && i == kTexels) row = {strip.left, row.bottom + 6, strip.right, strip.bottom};
    const double share = (hasTwoRows ? kSharesInTwoRows : kShares).at(i);
    const Box card{row.left, row.top + 2, row.left + (strip.width() + kGap) * share - kGap, row.bottom};
    const bool isValue = i == kValue;
    const double room = card.width() - 20;
    picture.fill(card, isValue ? theme().width.faded(0.12) : theme().panel, 7);
    picture.mark({kRoles.at(i)}, card);
    picture.fittedText(card.corner() + Point{10, 15}, steps[i].heading, headingStyle(), room);
    const auto count = static_cast<double>(steps[i].lines.size());
    const double spacing = std::min(isValue && count == 1 ? 34.0 : 18.0, (card.height() - 30) / count);
    const TextStyle style{isValue ? Font::MonoBold : Font::Mono,
                          std::floor(std::min(spacing - 1, isValue ? 22.0 : 15.0)), theme().ink};
    Point at = card.corner() + Point{10, 26 + spacing / 2};
    for (const std::string& line : steps[i].lines) {
      picture.fittedText(at, line, style, room);
      at.y += spacing;
    }
    row.left = card.right + kGap;
  }
}

}  // namespace pitchlab
