#pragma once

#include "core/analysis/findings/traffic/source_outline.hpp"
#include "core/analysis/traffic/traffic_text.hpp"
#include "core/edit/change.hpp"

// Edits of a kernel's text that may lower its traffic. They have not been tried.
namespace pitchlab {

// Makes the rows of the array longer that the line's conflicts are in, by as much as helps the launch most.
std::optional<Change> paddingFix(const SourceOutline& outline, const RequestPlaces& places,
                                 const LaunchTraffic& traffic, const LineTraffic& line);

// Lets threadIdx.x and threadIdx.y change places throughout a kernel. In a square block, that only gives each thread's
// work to another.
std::optional<Change> swappingFix(const SourceOutline& outline, const std::string& kernel);

}  // namespace pitchlab
