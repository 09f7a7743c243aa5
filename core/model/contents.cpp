#include "core/model/contents.hpp"

#include <cstring>

#include "core/base/free_memory.hpp"

namespace pitchlab {

Contents Contents::copy() const {
  Contents twin(size_);
  if (isUnwritten(Bytes(0), size_)) return twin;
  requireMemory(size_ + Bytes(size_.count / 8));
  twin.copyFrom(*this, Bytes(0), Bytes(0), size_);
  return twin;
}

Contents Contents::share() const {
  Contents same;
  same.size_ = size_;
  same.bytes_ = bytes_.share();
  same.written_ = written_.share();
  same.doubts_ = {doubts_[0].share(), doubts_[1].share()};
  return same;
}

void Contents::setWritten(Bytes offset, Bytes count, bool written) {
  written_.set(offset, count, written);
  for (ByteFlags& flags : doubts_) {
    if (flags.exists()) flags.set(offset, count, false);
  }
}

ByteFlags& Contents::doubtFlags(size_t which) {
  ByteFlags& flags = doubts_.at(which);
  if (!flags.exists()) flags = ByteFlags(size_);
  return flags;
}

Doubts Contents::doubtsIn(Bytes offset, Bytes count) const {
  const auto has = [&](const ByteFlags& flags) { return flags.exists() && !flags.count(offset, count).isZero(); };
  return {has(doubts_[0]), has(doubts_[1])};
}

void Contents::addDoubts(Bytes offset, Bytes count, Doubts doubts) {
  if (doubts.isApproximate) doubtFlags(0).set(offset, count, true);
  if (doubts.isVarying) doubtFlags(1).set(offset, count, true);
}

void Contents::copyFrom(const Contents& source, Bytes from, Bytes to, Bytes count) {
  std::memcpy(at(to), source.at(from), count.asSize());
  written_.copyFrom(source.written_, from, to, count);
  for (size_t which = 0; which < doubts_.size(); ++which) {
    if (source.doubts_.at(which).exists()) {
      doubtFlags(which).copyFrom(source.doubts_.at(which), from, to, count);
    } else if (doubts_.at(which).exists()) {
      doubts_.at(which).set(to, count, false);
    }
  }
}

}  // namespace pitchlab
