#include "core/engine/memory/tile_on_cpu.hpp"

#include <algorithm>

#include "platform/processor.hpp"

namespace pitchlab {
namespace {

// The sums for this many columns stay in the cache, and this many rows cannot overflow them.
constexpr int kColumnsAtOnce = 4096;
constexpr int kRowsAtOnce = 1 << 20;
// A partly written run of no more cells than this is taken cell by cell.
constexpr int kShortestRun = 16;

// With the stride known, the compiler can take eight cells at once. A Stride of 0 stands for the size of a cell.
template <class Native, size_t Stride>
void addLevelsAt(const Tile& tile, const uint8_t* __restrict from, size_t count, uint32_t* __restrict sums,
                 uint32_t* __restrict flags) {
  const size_t stride = Stride != 0 ? Stride : static_cast<size_t>(tile.cellSize());
  const auto [low, high, gain] = std::tuple(tile.low, tile.high, tile.gain);
  for (size_t i = 0; i < count; ++i) {
    const float value = scalarAt<Native>(from + i * stride);
    sums[i] += levelOf(value, low, high, gain);
    if constexpr (!std::is_integral_v<Native>) flags[i] |= std::isnan(value) ? Tally::kNotANumber : 0;
  }
}

PITCHLAB_WIDE_LOOPS void addLevels(const Tile& tile, const uint8_t* from, size_t count, uint32_t* sums,
                                   uint32_t* flags) {
  withScalarType(tile.kind, [&]<class Native>(Native /*type*/) {
    if (tile.channels == 1) return addLevelsAt<Native, sizeof(Native)>(tile, from, count, sums, flags);
    addLevelsAt<Native, 0>(tile, from, count, sums, flags);
  });
}

// Sums the rows under one row of texels column by column. That is far quicker than cell by cell, since a run of
// written cells then takes one vectorized loop. The result is the same as that of tallyCell.
class Columns {
 public:
  Columns(const Tile& tile, const Contents& contents) : tile_(tile), contents_(contents) {}

  // Begins afresh, with the columns from `first` up to `end`.
  void start(int first, int end) {
    first_ = first;
    end_ = end;
    wholeRows_ = 0;
    for (std::vector<uint32_t>* each : {&red_, &green_, &blue_, &values_, &flags_}) each->assign(indexOf(end), 0);
  }

  void addRow(int y) { addRun(first_, end_, y); }

  void addTo(Tally& tally, int from, int to) const {
    for (size_t i = indexOf(std::max(from, first_)); i < indexOf(std::min(to, end_)); ++i) {
      tally.red += red_[i];
      tally.green += green_[i];
      tally.blue += blue_[i];
      tally.values += values_[i] + wholeRows_;
      tally.flags |= flags_[i];
    }
  }

 private:
  size_t indexOf(int column) const { return static_cast<size_t>(column - first_); }

  // A run that is wholly written or wholly unwritten is taken at once, and any other is halved.
  void addRun(int from, int to, int y) {
    const int64_t size = tile_.cellSize();
    const Bytes offset(tile_.origin + tile_.pitch * y + size * from);
    const Bytes length(size * (to - from));
    if (offset >= contents_.size()) return;
    const bool isInside = size * to <= tile_.rowEnd && offset + length <= contents_.size();
    if (isInside && contents_.isWritten(offset, length)) return addValues(from, to, offset);
    if (isInside && contents_.isUnwritten(offset, length)) {
      for (int x = from; x < to && size * x < tile_.rowBytes; ++x) flags_[indexOf(x)] |= Tally::kEmpty;
    } else if (to - from <= kShortestRun) {
      for (int x = from; x < to; ++x) addCell(x, y);
    } else {
      addRun(from, (from + to) / 2, y);
      addRun((from + to) / 2, to, y);
    }
  }

  void addValues(int from, int to, Bytes offset) {
    const std::array sums{&red_, &green_, &blue_};
    for (int channel = 0; channel < tile_.levels(); ++channel) {
      addLevels(tile_, contents_.at(offset + Bytes(tile_.scalarSize) * channel), indexOf(to) - indexOf(from),
                &(*sums.at(static_cast<size_t>(channel)))[indexOf(from)], &flags_[indexOf(from)]);
    }
    if (from == first_ && to == end_) {
      ++wholeRows_;
      return;
    }
    for (size_t i = indexOf(from); i < indexOf(to); ++i) ++values_[i];
  }

  void addCell(int x, int y) {
    Tally cell;
    withScalarType(tile_.kind, [&]<class Native>(Native /*type*/) {
      tallyCell<Native>(cell, tile_, contents_.bytes().data(), contents_.writtenBits().data(), x, y);
    });
    const size_t i = indexOf(x);
    red_[i] += static_cast<uint32_t>(cell.red);
    green_[i] += static_cast<uint32_t>(cell.green);
    blue_[i] += static_cast<uint32_t>(cell.blue);
    values_[i] += static_cast<uint32_t>(cell.values);
    flags_[i] |= cell.flags;
  }

  const Tile& tile_;
  const Contents& contents_;
  int first_ = 0;
  int end_ = 0;
  // Rows that have a value in every column are counted here once, and not in `values_`.
  uint32_t wholeRows_ = 0;
  std::vector<uint32_t> red_, green_, blue_, values_, flags_;
};

std::vector<Tally> talliesOfRow(const Tile& tile, Columns& columns, int row) {
  std::vector<Tally> tallies(static_cast<size_t>(tile.x.count));
  const int end = tile.x.end(tile.x.count - 1);
  for (int top = tile.y.start(row); top < tile.y.end(row); top += kRowsAtOnce) {
    int first = 0;
    for (int left = tile.x.start(0); left < end; left += kColumnsAtOnce) {
      const int right = std::min(left + kColumnsAtOnce, end);
      columns.start(left, right);
      for (int y = top; y < std::min(top + kRowsAtOnce, tile.y.end(row)); ++y) columns.addRow(y);
      // Each texel that overlaps these columns gets its share.
      while (tile.x.end(first) <= left) ++first;
      for (int x = first; x < tile.x.count && tile.x.start(x) < right; ++x)
        columns.addTo(tallies[static_cast<size_t>(x)], tile.x.start(x), tile.x.end(x));
    }
  }
  return tallies;
}

}  // namespace

std::vector<Texel> texelsOf(const Tile& tile, const Contents& contents) {
  std::vector<Texel> texels;
  texels.reserve(static_cast<size_t>(tile.texels()));
  Columns columns(tile, contents);
  for (int row = 0; row < tile.y.count && tile.x.count > 0; ++row) {
    if (!tile.isCellByCell()) {
      for (const Tally& tally : talliesOfRow(tile, columns, row)) texels.push_back(tally.texel());
      continue;
    }
    withScalarType(tile.kind, [&]<class Native>(Native /*type*/) {
      for (int x = 0; x < tile.x.count; ++x) {
        Tally cell;
        tallyCell<Native>(cell, tile, contents.bytes().data(), contents.writtenBits().data(), tile.x.start(x),
                          tile.y.start(row));
        texels.push_back(cell.texel());
      }
    });
  }
  return texels;
}

void updateTexels(std::vector<Texel>& texels, const Tile& tile, const Contents& contents,
                  std::span<const Region> changed) {
  for (int row = 0; row < tile.y.count; ++row) {
    const Bytes from(tile.origin + tile.pitch * tile.y.start(row));
    const Bytes to(tile.origin + tile.pitch * tile.y.end(row));
    if (std::ranges::none_of(changed, [&](const Region& region) { return region.offset < to && region.end() > from; }))
      continue;
    Tile line = tile;
    line.y.first += row;
    line.y.count = 1;
    std::ranges::copy(texelsOf(line, contents), texels.begin() + ptrdiff_t{row} * tile.x.count);
  }
}

}  // namespace pitchlab
