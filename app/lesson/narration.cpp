#include "app/lesson/narration.hpp"

#include "app/figure/inside_step.hpp"
#include "app/lesson/launch_facts.hpp"
#include "core/base/numbers.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/scene/cell_name.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kMostCellsAsked = 1 << 16;

// How far a value may be from a number that it is rounded to: 0.005 for "1.25", and 0 for a whole number.
double halfOfLastDigit(std::string_view number) {
  const size_t point = number.find('.');
  return point == std::string_view::npos ? 0 : 0.5 * std::pow(10.0, -static_cast<double>(number.size() - point - 1));
}

// The nth cell of the matrix, counting row by row.
Region cellAt(const Matrix& matrix, int64_t n) {
  return {matrix.offsetOf({n % matrix.columns, n / matrix.columns}), matrix.cellSize};
}

bool isWritten(const Contents& contents, const Region& cell) {
  return cell.fitsIn(contents.size()) && contents.isWritten(cell.offset, cell.width);
}

// The buffer may end within its last row.
int64_t countCells(const Trace& trace, const Matrix& matrix) {
  const Bytes lastRow = trace.plan.buffers[matrix.buffer].size - matrix.pitch * (matrix.rows - 1);
  return matrix.columns * (matrix.rows - 1) + std::min(matrix.columns, lastRow / matrix.cellSize);
}

// With the scene's defines, and the pitches that CUDA has chosen up to the subject's step.
int64_t evaluate(std::string_view expression, const Subject& subject) {
  const Scene& scene = subject.request.scene;
  Variables variables(scene.defines);
  for (size_t step = 0; step <= subject.request.step; ++step) {
    const std::optional<BufferId> made = effectsOf(subject.plan(), step).makes;
    if (!made || !subject.plan().buffers[*made].isPitched) continue;
    const auto& parameters = scene.steps[step].call->parameters;
    const auto pitch = std::ranges::find(parameters, Kind::PitchVariable, &Parameter::kind);
    if (pitch != parameters.end())
      variables.setPitch(scene.steps[step].field(pitch->path), subject.plan().buffers[*made].layout.pitch);
  }
  return variables.evaluate(expression);
}

// The "status" or the first "finding" of the step with that number, or else of the subject's own.
std::string factOfStep(std::string_view what, std::string_view number, const Subject& subject) {
  const size_t index =
      number.empty() ? subject.request.step : stepIndexOf(parseInteger(number).value_or(0), subject.request.scene);
  if (what == "finding") {
    const std::span<const Finding> findings = subject.diagnosis->findingsAt(index);
    return findings.empty() ? "none" : std::string(nameOf(findings.front().kind));
  }
  // The subject's own run ends at its step.
  const Trace* whole = subject.diagnosis->results.get();
  const Trace& trace = index <= subject.request.step || whole == nullptr ? subject.trace() : *whole;
  return trace.steps.at(index).status;
}

// A text may round the value.
std::string asStated(double value, std::string_view text) {
  const auto stated = parseReal(text);
  if (stated && std::abs(*stated - value) <= halfOfLastDigit(text)) return std::string(text);
  return roundedText(value, value == std::floor(value) ? 15 : 6);
}

// All channels of a cell that is written, for a statement such as "{255, 0, 0=d[1][2]}".
std::string channelsAsStated(const Phrase& statement, const Trace& trace) {
  const BufferId id = matrixNamed(trace, parseCellName(statement.expression).buffer).buffer;
  const std::vector<std::string_view> stated = splitAt(statement.text, ", ");
  std::vector<std::string> values;
  for (int channel = 0; channel < trace.plan.buffers[id].type.channels; ++channel) {
    const std::string_view own = values.size() < stated.size() ? stated[values.size()] : "";
    values.push_back(asStated(valueOfCell(trace, statement.expression, channel).value_or(0), own));
  }
  const bool isAsStated = std::ranges::equal(values, stated);
  return isAsStated ? statement.text : joined(values, ", ");
}

}  // namespace

std::vector<Phrase> phrasesOf(std::string_view text) {
  std::vector<Phrase> phrases(1);
  while (!text.empty()) {
    const size_t end = text.find(text.front() == '`' ? '`' : '}', 1);
    const std::string_view inside = text.substr(1, end - 1);
    const size_t equals = inside.find('=');
    const bool isCode = text.front() == '`';
    const bool isStatement =
        text.front() == '{' && equals != std::string_view::npos && inside.find('{') == std::string_view::npos;
    if (end == std::string_view::npos || (!isCode && !isStatement)) {
      phrases.back().text += text.front();
      text.remove_prefix(1);
      continue;
    }
    const std::string shown(isCode ? inside : inside.substr(0, equals));
    const std::string expression(isCode ? "" : trimmed(inside.substr(equals + 1)));
    phrases.push_back({shown, isCode, expression});
    phrases.emplace_back();
    text.remove_prefix(end + 1);
  }
  return phrases;
}

std::string plainTextOf(const LessonText& text) {
  std::string plain;
  for (const Phrase& phrase : phrasesOf(text.get())) plain += phrase.text;
  return plain;
}

Matrix matrixNamed(const Trace& trace, std::string_view name) {
  for (BufferId id = trace.plan.buffers.size(); id-- > 0;) {
    const Buffer& buffer = trace.plan.buffers[id];
    if (buffer.name != name || !trace.isAlive(id)) continue;
    const Layout rows = drawingLayout(trace, id);
    const int64_t columns = std::max<int64_t>(rows.rowBytes / buffer.type.size(), 1);
    return {id, {}, rows.pitch, buffer.type.size(), columns, rows.rowCount()};
  }
  throw InputError(tr("lesson.no_buffer", excerpt(name)));
}

std::optional<double> valueOfCell(const Trace& trace, std::string_view cell, int channel) {
  auto [buffer, indices] = parseCellName(cell);
  const Matrix matrix = matrixNamed(trace, buffer);
  indices.insert(indices.begin(), 3 - indices.size(), 0);
  const int64_t row =
      saturatingAdd(saturatingMultiply(indices[0], drawingLayout(trace, matrix.buffer).height), indices[1]);
  const Region place{matrix.offsetOf({indices[2], row}), matrix.cellSize};
  const Contents& contents = trace.buffers[matrix.buffer].contents;
  if (!place.fitsIn(contents.size()))
    throw InputError(tr("figure.cell_outside", excerpt(cell), matrix.rows, matrix.columns));
  if (!contents.isWritten(place.offset, place.width)) return std::nullopt;
  const Scalar scalar = trace.plan.buffers[matrix.buffer].type.scalar;
  return loadScalar(scalar, contents.at(place.offset + sizeOf(scalar) * channel));
}

std::string valueOf(const Phrase& statement, const Subject& subject, const InsideView& inside) {
  const std::string_view expression = statement.expression;
  const std::string_view word = expression.substr(0, expression.find(' '));
  const std::string_view rest = trimmed(expression.substr(word.size()));
  const Trace& trace = subject.trace();
  // An expression is a fact of a step, of a buffer or of a launch, an integer expression, or a cell.
  if (word == "status" || word == "finding") return factOfStep(word, rest, subject);
  if (!rest.empty() && (word == "written" || word == "unwritten" || word == "size")) {
    const Matrix matrix = matrixNamed(trace, rest);
    if (word == "size") return std::to_string(trace.plan.buffers[matrix.buffer].size.count);
    int64_t written = 0;
    for (int64_t n = 0; n < matrix.rows * matrix.columns; ++n)
      if (isWritten(trace.buffers[matrix.buffer].contents, cellAt(matrix, n))) ++written;
    return std::to_string(word == "written" ? written : countCells(trace, matrix) - written);
  }
  if (const auto fact = factOfLaunch(expression, subject, inside)) return std::to_string(*fact);
  if (!expression.ends_with(']')) return std::to_string(evaluate(expression, subject));
  const bool isBuffer = std::ranges::count(trace.plan.buffers, parseCellName(expression).buffer, &Buffer::name) > 0;
  const auto shared = isBuffer ? std::nullopt : sharedCellNamed(subject, inside, expression);
  const auto value = shared ? valueOfSharedCell(*shared, subject, inside) : valueOfCell(trace, expression);
  if (!value) return "?";
  const bool statesChannels = !shared && statement.text.find(',') != std::string::npos;
  return statesChannels ? channelsAsStated(statement, trace) : asStated(*value, statement.text);
}

std::vector<ByteAddress> cellsAskedFor(const Prediction& prediction, const Trace& trace) {
  const Matrix matrix = matrixNamed(trace, prediction.buffer);
  if (matrix.rows * matrix.columns > kMostCellsAsked) throw InputError(tr("lesson.too_many_cells", kMostCellsAsked));
  const Contents& contents = trace.buffers[matrix.buffer].contents;
  std::vector<ByteAddress> cells;
  for (int64_t n = 0; n < countCells(trace, matrix); ++n) {
    const Region cell = cellAt(matrix, n);
    if (!isWritten(contents, cell)) continue;
    const double value = loadScalar(trace.plan.buffers[matrix.buffer].type.scalar, contents.at(cell.offset));
    if (!prediction.equal || value == *prediction.equal) cells.push_back({matrix.buffer, cell.offset});
  }
  return cells;
}

bool isRightGuess(std::string_view typed, std::optional<double> value) {
  typed = trimmed(typed);
  if (!value) return typed == "?" || typed == "？";
  const auto guess = parseReal(typed);
  // The second term forgives a float's own rounding, except in a whole number.
  const double tolerance = std::min(halfOfLastDigit(typed), 0.005) + 1e-7 * std::abs(*value - std::round(*value));
  return guess && std::abs(*guess - *value) <= tolerance;
}

}  // namespace pitchlab
