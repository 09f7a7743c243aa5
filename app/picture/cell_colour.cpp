#include "app/picture/cell_colour.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kSampledCells = 65536;

double channelOf(const ElementType& type, const uint8_t* element, int channel) {
  return loadScalar(type.scalar, element + (sizeOf(type.scalar) * channel).count);
}

uint8_t between(uint8_t low, uint8_t high, double level) {
  return static_cast<uint8_t>(std::lround(low + (high - low) * level));
}

}  // namespace

ValueRange valueRangeOf(const Matrix& matrix, const ElementType& type, const Contents& contents) {
  ValueRange range{0, 0};
  const int64_t cells = matrix.columns * matrix.rows;
  // An odd stride does not fall into step with stripes or checks.
  const int64_t stride = cells <= kSampledCells ? 1 : cells / kSampledCells / 2 * 2 + 1;
  for (int64_t n = cells - 1; n >= 0; n -= stride) {
    const Region cell{matrix.offsetOf({n % matrix.columns, n / matrix.columns}), type.size()};
    if (!cell.fitsIn(contents.size()) || !contents.isWritten(cell.offset, cell.width)) continue;
    for (int channel = 0; channel < (type.channels >= 3 ? 3 : 1); ++channel) {
      const double value = channelOf(type, contents.at(cell.offset), channel);
      if (std::abs(value) < 1e37) range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  if (range.high - range.low < 1e-30) range.high = range.low + 1;
  return range;
}

Colour cellColour(const ElementType& type, const uint8_t* element, const ValueRange& range) {
  std::array<double, 3> levels{};
  for (int channel = 0; channel < 3; ++channel) {
    const double value = channelOf(type, element, type.channels >= 3 ? channel : 0);
    if (std::isnan(value)) return theme().notANumber;
    levels.at(static_cast<size_t>(channel)) = std::clamp((value - range.low) / (range.high - range.low), 0.0, 1.0);
  }
  const Colour low = type.channels >= 3 ? Colour{0, 0, 0} : theme().lowValue;
  const Colour high = type.channels >= 3 ? Colour{255, 255, 255} : theme().highValue;
  return {between(low.red, high.red, levels[0]), between(low.green, high.green, levels[1]),
          between(low.blue, high.blue, levels[2])};
}

Colour readableOn(Colour background) {
  const double brightness = 0.299 * background.red + 0.587 * background.green + 0.114 * background.blue;
  return brightness > 135 ? theme().ink : theme().canvas;
}

}  // namespace pitchlab
