#pragma once

#include <optional>

namespace pitchlab {

// The value of an optional that the code around it has made sure of, in a way that the linter cannot follow.
template <class T>
const T& present(const std::optional<T>& value) {
  if (!value) throw std::bad_optional_access();
  return *value;
}

}  // namespace pitchlab
