#pragma once

#include <functional>
#include <string>

namespace pitchlab {

// Offers the programs of assets/gallery. `choose` gets the name of the file, such as "blur.cu", and its text.
void showGallery(const std::function<void(const std::string& name, std::string_view text)>& choose);

}  // namespace pitchlab
