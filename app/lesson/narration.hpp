#pragma once

#include "app/lesson/lesson.hpp"

// A lesson's text states each number with what it stands for, as in "{512=dstPitch}". The learner reads the 512, and
// `pitchlab lesson` checks it against a run, so that a text cannot drift away from its scene.
namespace pitchlab {

// A run of a lesson's text: plain words, `code`, or one such statement.
struct Phrase {
  std::string text;
  bool isCode = false;
  // What `text` is stated to be the value of, if anything.
  std::string expression = {};
};
// Braces that hold no statement, and those in code, are text.
std::vector<Phrase> phrasesOf(std::string_view text);
std::string plainTextOf(const LessonText& text);

// The value that a statement has after the subject's step, written as it is stated. `inside` has the block and
// the moment of a page that looks inside one. Throws InputError.
std::string valueOf(const Phrase& statement, const Subject& subject, const InsideView& inside = {});

// These look at the last buffer of that name, in the rows that it is drawn with. They throw InputError.
Matrix matrixNamed(const Trace& trace, std::string_view name);
// Of "d[1][2]". Empty if it is not written.
std::optional<double> valueOfCell(const Trace& trace, std::string_view cell, int channel = 0);
std::vector<ByteAddress> cellsAskedFor(const Prediction& prediction, const Trace& trace);
// Whether a typed number is the value to as many digits as it has, and not too coarse to tell.
bool isRightGuess(std::string_view typed, std::optional<double> value);

}  // namespace pitchlab
