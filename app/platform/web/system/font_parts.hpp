#pragma once

#include <string_view>

namespace pitchlab {

// The page has fetched a part of the Chinese font, or has failed to.
void noteFontPart(std::string_view name, bool hasArrived);
// Lets parts that failed be asked for again.
void forgetFontFailures();
bool isFontOnItsWay();

}  // namespace pitchlab
