#include "core/engine/memory/contents.hpp"

#include <cstring>

#include "core/base/free_memory.hpp"
#include "core/base/turns.hpp"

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
  same.isBorrowed_ = isBorrowed_;
  same.written_ = written_.share();
  same.uncertainty_ = {uncertainty_[0].share(), uncertainty_[1].share()};
  return same;
}

void Contents::borrow(const std::shared_ptr<const uint8_t>& bytes) {
  bytes_ = ZeroedArray<uint8_t>(bytes);
  isBorrowed_ = true;
}

void Contents::borrowLike(const Contents& other) {
  bytes_ = other.bytes_.share();
  isBorrowed_ = true;
}

void Contents::stopBorrowing() {
  requireMemory(size_);
  ZeroedArray<uint8_t> own(size_.asSize());
  std::memcpy(own.data(), bytes_.data(), size_.asSize());
  bytes_ = std::move(own);
  isBorrowed_ = false;
}

void Contents::setWritten(Bytes offset, Bytes count, bool written) {
  written_.set(offset, count, written);
  for (ByteFlags& flags : uncertainty_) {
    if (flags.exists()) flags.set(offset, count, false);
  }
}

ByteFlags& Contents::uncertaintyFlags(size_t which) {
  ByteFlags& flags = uncertainty_.at(which);
  if (!flags.exists()) flags = ByteFlags(size_);
  return flags;
}

Uncertainty Contents::uncertaintyIn(Bytes offset, Bytes count) const {
  const auto has = [&](const ByteFlags& flags) { return flags.exists() && !flags.count(offset, count).isZero(); };
  return {has(uncertainty_[0]), has(uncertainty_[1])};
}

void Contents::addUncertainty(Bytes offset, Bytes count, Uncertainty uncertainty) {
  if (uncertainty.isApproximate) uncertaintyFlags(0).set(offset, count, true);
  if (uncertainty.isVarying) uncertaintyFlags(1).set(offset, count, true);
}

void Contents::copyFrom(const Contents& source, Bytes from, Bytes to, Bytes count) {
  MemoryTurns().inPieces(count.asSize(),
                         [&](size_t done, size_t size) { std::memcpy(at(to) + done, source.at(from) + done, size); });
  written_.copyFrom(source.written_, from, to, count);
  for (size_t which = 0; which < uncertainty_.size(); ++which) {
    if (source.uncertainty_.at(which).exists()) {
      uncertaintyFlags(which).copyFrom(source.uncertainty_.at(which), from, to, count);
    } else if (uncertainty_.at(which).exists()) {
      uncertainty_.at(which).set(to, count, false);
    }
  }
}

}  // namespace pitchlab
