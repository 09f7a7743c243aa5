#pragma once

#include "core/engine/memory/contents.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {

// How much of what a step read had never been written. Padding is left out: nobody expects a value there.
struct UnwrittenReads {
  // In bytes for a copy, and in samples for a fetch.
  int64_t total = 0;
  int64_t unwritten = 0;
  // The first few runs of such bytes.
  std::vector<Region> places;
  // Of a routine of cuBLAS only this is known: the input that had such bytes.
  std::optional<Slot> argument = {};
};

// `source` is the memory before the copy, laid out as `layout`.
UnwrittenReads unwrittenReadsOf(const Region& read, const Contents& source, const Layout& layout);
UnwrittenReads unwrittenReadsOf(const Fetch& fetch, const Texture& texture, const Contents& texels,
                                const Contents& results);

}  // namespace pitchlab
