#pragma once

#include <string>
#include <vector>

#include "core/engine/run/trace.hpp"

// Short texts that the window and the command line share.
namespace pitchlab {

enum class Radix : uint8_t { Decimal, Hex };

// The name in the pointer or array on one side of a call, or "NULL".
std::string objectName(const Step& step, Side side);

// The value that a memset repeats, in hex digits.
std::string fillText(const PlannedStep& planned);
// Whether the step only keeps what a program's host code did between its calls. No line of the program spells it.
bool isHostCode(const Step& step);
// "cudaMemcpy2D src → dst"
std::string stepTitle(const Step& step);

// The step's status, saying so if its behaviour is undefined or it was kept off the GPU.
std::string outcomeText(const Trace& trace, size_t step);

// "device · float · 8 × 8 · pitch 512 B"
std::string bufferSummary(const Trace& trace, BufferId id, const Layout& layout);

// "src[4][5]", row first as in C.
std::string cellName(const std::string& buffer, const ElementType& type, const Layout& layout, Bytes offset);

// In decimal a float gets all the digits it needs, or `significantDigits` if that is not 0.
// Hex shows the bits of any type.
std::string scalarText(Scalar scalar, const uint8_t* memory, Radix radix, int significantDigits = 0);
std::vector<std::string> channelTexts(const ElementType& type, const uint8_t* memory, Radix radix,
                                      int significantDigits = 0);

}  // namespace pitchlab
