#pragma once

#include "app/lesson/lesson.hpp"

namespace pitchlab {

// One picture of a lesson with its text. A page with a prediction has two, and so has the challenge.
struct Slide {
  enum class Kind : uint8_t { Page, Question, Answer, Challenge, Solution };

  Kind kind = Kind::Page;
  // Of its page, counting from 0.
  size_t page = 0;
  LessonText text;
  Scene scene;
  // The picture alone, without code or remarks.
  FigureSpec figure;

  // Whether the next slide has the answer, which this one must not give away.
  bool asks() const { return kind == Kind::Question || kind == Kind::Challenge; }
};

// The lesson's scenes must be compiled.
std::vector<Slide> slidesOf(const Lesson& lesson);

// Where a step is about rows, the line of memory says more than the map of buffers.
bool isAboutRows(const Plan& plan, size_t step);

}  // namespace pitchlab
