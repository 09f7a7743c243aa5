#pragma once

#include <set>

#include "app/view/inside/inside_view.hpp"
#include "core/analysis/stepping/places.hpp"

namespace pitchlab {

// A value's trail in words, and the cells along it. It is worked out once for a question, and not for each step.
struct ToldTrail {
  struct Row {
    int depth = 0;
    // "line 19 read 16 cells", and "As[0][0], As[0][1] … As[0][15]"
    std::string deed;
    std::string cells;
    bool isFaulty = false;
    // Where stepping shows the row's first access.
    size_t moment = 0;
    int thread = 0;
  };

  InsideView::Question question;
  std::vector<Row> rows = {};
  // Why there are no rows, or not all.
  std::string remark = {};
  // By whether they are shared, and their array or buffer: the first bytes of the cells that were read.
  std::map<std::pair<bool, size_t>, std::set<Bytes>> cells = {};
};

ToldTrail tellTrail(const Places& places, const InsideView::Question& question);

}  // namespace pitchlab
