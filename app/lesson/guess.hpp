#pragma once

#include "app/lesson/lesson.hpp"

// What a learner types for a prediction: a number for each channel, or ? for a cell that is not written.
namespace pitchlab {

// 3 for an RGB cell. Throws InputError.
int channelsAskedFor(const Prediction& prediction, const Trace& trace);
// Why the text is no guess at all, with an example of one. Empty if it is one, or is blank.
std::string complaintAbout(std::string_view typed, int channels);
// Throws InputError.
bool isRightGuessOf(std::string_view typed, const Prediction& prediction, const Subject& subject,
                    const InsideView& inside);

}  // namespace pitchlab
