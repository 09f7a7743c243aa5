#include "core/analysis/subject/value_range.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlab {

ValueRange colourRangeOf(std::string_view low, std::string_view high) {
  const ValueRange range{parseReal(trimmed(low)).value_or(NAN), parseReal(trimmed(high)).value_or(NAN)};
  // The shader has floats.
  const float span = static_cast<float>(range.high) - static_cast<float>(range.low);
  if (!std::isnormal(span) || span < 0) throw InputError(tr("range.bad"));
  return range;
}

ValueRange valueRangeOf(const Matrix& matrix, const ElementType& type, const Contents& contents) {
  constexpr int64_t kSampledCells = 65536;
  ValueRange range{0, 0};
  const int64_t cells = matrix.columns * matrix.rows;
  // An odd stride does not fall into step with stripes or checks.
  const int64_t stride = cells <= kSampledCells ? 1 : cells / kSampledCells / 2 * 2 + 1;
  for (int64_t n = cells - 1; n >= 0; n -= stride) {
    const Region cell{matrix.offsetOf({n % matrix.columns, n / matrix.columns}), type.size()};
    if (!cell.fitsIn(contents.size()) || !contents.isWritten(cell.offset, cell.width)) continue;
    // Colours go by the first three channels, and anything else by the first.
    for (int channel = 0; channel < (type.channels >= 3 ? 3 : 1); ++channel) {
      const double value = loadScalar(type.scalar, contents.at(cell.offset + sizeOf(type.scalar) * channel));
      if (std::abs(value) < 1e37) range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  if (range.high - range.low < 1e-30) range.high = range.low + 1;
  return range;
}

}  // namespace pitchlab
