#pragma once

#include <string>
#include <string_view>

#include "core/base/result.hpp"

namespace pitchlab {

// Refuses more than limits::kFile, by the file's size where it has one, so before reading.
Result<std::string> readFile(const std::string& path);

// After a failure or a crash, `path` holds all of its old contents or all of the new.
// Writes through a symbolic link and keeps the file's permissions.
Result<Done> writeFileAtomically(const std::string& path, std::string_view contents);

}  // namespace pitchlab
