#include "core/engine/kernel/threads/system_calls.hpp"

#include <cstdio>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/engine/kernel/threads/device_runtime.hpp"
#include "core/engine/module/reflection.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

// Of the instruction budget, for each thread.
constexpr int64_t kPrintCost = 64;
constexpr int64_t kOrdinaryLine = 256;
// Anything longer passes the limit on output by itself, which is reported.
constexpr int64_t kWidestField = limits::kKernelOutput.count + 1;
// The GPU's printf takes no more.
constexpr int kMostArguments = 32;
// Beyond this, the GPU's buffer for printf may lose lines.
constexpr size_t kSurelyKept = 16 << 10;

// Ends a call that was handed an address which leads nowhere.
class WildPointer : public std::exception {};

// Reads one thread's memory on its behalf. Throws WildPointer.
class ThreadReader {
 public:
  ThreadReader(KernelMemory& memory, const WarpInstruction& issued, size_t lane)
      : memory_(memory), issued_(issued), lane_(lane) {}

  // All marks of what has been read.
  Marks marks = 0;
  int64_t bytesRead = 0;

  MarkedValue peek(uint64_t address, size_t size) {
    const auto value = memory_.peek(issued_.frame, lane_, address, size);
    if (!value) throw WildPointer();
    bytesRead += static_cast<int64_t>(size);
    return *value;
  }

  // Of one of the call's values: its result, if it has one, and then its arguments.
  uint64_t addressOfValue(size_t index) const {
    const std::vector<ptx::Span>& values = issued_.callSite().values;
    if (index >= values.size()) throw WildPointer();
    return ptx::addressOfCallParameters(issued_.frame.depth) + static_cast<uint64_t>(values[index].offset);
  }

  uint64_t pointerAt(uint64_t address) {
    const MarkedValue pointer = peek(address, 8);
    if (pointer.bits != 0 && (pointer.marks & ptx::kAddress) == 0) throw WildPointer();
    return pointer.bits;
  }

  uint64_t numberAt(uint64_t address, size_t size) {
    const MarkedValue value = peek(address, size);
    marks |= value.marks;
    return value.bits;
  }

  std::string stringAt(uint64_t address) {
    std::string text;
    while (std::ssize(text) < kWidestField) {
      const auto c = static_cast<char>(numberAt(address + text.size(), 1));
      if (c == 0) break;
      text += c;
    }
    return text;
  }

 private:
  KernelMemory& memory_;
  const WarpInstruction& issued_;
  size_t lane_;
};

// Formats one call of printf. The compiler packs its arguments into a buffer, each aligned to its size.
class PrintfFormatter {
 public:
  PrintfFormatter(ThreadReader& reader, uint64_t arguments) : reader_(reader), next_(arguments) {}

  // Of the arguments that were used, which is what the GPU's printf returns.
  int count = 0;
  // The GPU prints something else for what C leaves undefined.
  bool isExact = true;

  std::string print(std::string_view format) {
    std::string text;
    while (!format.empty()) {
      const size_t percent = std::min(format.find('%'), format.size());
      text += format.substr(0, percent);
      format.remove_prefix(percent);
      if (format.empty()) break;
      const size_t end = std::min(format.find_first_not_of("-+ #0123456789.*hlzjtL", 1), format.size() - 1);
      text += convert(format.substr(0, end + 1));
      format.remove_prefix(end + 1);
    }
    return text;
  }

 private:
  // Gives its address.
  uint64_t nextArgument(size_t size) {
    ++count;
    next_ = (next_ + size - 1) / size * size + size;
    return next_ - size;
  }

  // "%-8.*lld" without its length and letter, with the star filled in and no width beyond reason.
  std::string flagsOf(std::string_view conversion) {
    std::string flags;
    for (size_t at = 0; at + 1 < conversion.size();) {
      const size_t digitsEnd = conversion[at] == '0' ? at : conversion.find_first_not_of("0123456789", at);
      std::optional<int64_t> number;
      if (conversion[at] == '*') number = static_cast<int32_t>(reader_.numberAt(nextArgument(4), 4));
      if (digitsEnd > at) number = parseInteger(conversion.substr(at, digitsEnd - at)).value_or(kWidestField);
      if (number) flags += std::to_string(std::clamp(*number, -kWidestField, kWidestField));
      if (!number && std::string_view("%-+ #0.").find(conversion[at]) != std::string_view::npos)
        flags += conversion[at];
      isExact = isExact && conversion[at] != '*';
      at = std::max(digitsEnd, at + 1);
    }
    return flags;
  }

  template <class Value>
  static std::string formatted(const std::string& conversion, Value value) {
    std::string text(static_cast<size_t>(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0)), '\0');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
  }

  // One conversion, such as "%5.2f", by the host's own printf.
  std::string convert(std::string_view conversion) {
    const char letter = conversion.back();
    const auto isOneOf = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (conversion == "%%") return "%";
    if (!isOneOf("diuoxXcfFeEgGaAsp") || count >= kMostArguments) {
      isExact = false;
      return std::string(conversion);
    }
    const std::string flags = flagsOf(conversion);
    isExact = isExact && conversion.find_first_of("zjtLpF") == std::string_view::npos;
    if (isOneOf("fFeEgGaA"))
      return formatted(flags + letter, std::bit_cast<double>(reader_.numberAt(nextArgument(8), 8)));
    if (letter == 's') {
      const uint64_t address = reader_.pointerAt(nextArgument(8));
      return formatted(flags + letter, (address == 0 ? "(null)" : reader_.stringAt(address)).c_str());
    }
    if (letter == 'p') return "0x" + hexText(reader_.numberAt(nextArgument(8), 8), 1);
    if (letter != 'c' && conversion.find_first_of("lzjt") != std::string_view::npos)
      return formatted(flags + "ll" + letter, static_cast<unsigned long long>(reader_.numberAt(nextArgument(8), 8)));
    const auto shorts = static_cast<size_t>(letter == 'c' ? 0 : std::ranges::count(conversion, 'h'));
    return formatted(flags + std::string(std::min<size_t>(shorts, 2), 'h') + letter,
                     static_cast<unsigned>(reader_.numberAt(nextArgument(4), 4)));
  }

  ThreadReader& reader_;
  uint64_t next_;
};

void giveResult(const WarpInstruction& issued, size_t lane, MarkedValue value) {
  const ptx::Span result = issued.callSite().values.front();
  const size_t at = issued.frame.parameters.indexOf(lane, static_cast<uint64_t>(result.offset));
  for (size_t byte = 0; std::cmp_less(byte, result.size); ++byte, value.bits >>= 8U) {
    issued.frame.parameters.bytes[at + byte] = static_cast<uint8_t>(value.bits);
    issued.frame.parameters.marks[at + byte] = value.marks;
  }
}

// int vprintf(const char* format, void* arguments)
void print(Execution& execution, ThreadReader& reader, const WarpInstruction& issued, size_t lane) {
  const std::string format = reader.stringAt(reader.pointerAt(reader.addressOfValue(1)));
  PrintfFormatter printer(reader, reader.pointerAt(reader.addressOfValue(2)));
  const std::string text = printer.print(format);
  LaunchReport& report = execution.report;
  report.output.append(text, 0, limits::kKernelOutput.asSize() - report.output.size());
  report.printedBytes = report.printedBytes + Bytes(std::ssize(text));
  report.printedLines += std::ranges::count(text, '\n');
  report.isOutputExact = report.isOutputExact && printer.isExact && (reader.marks & ~ptx::kLoaded) == 0 &&
                         report.output.size() < kSurelyKept;
  // kPrintCost covers an ordinary line.
  execution.spend(std::max<int64_t>(reader.bytesRead + std::ssize(text) - kOrdinaryLine, 0), issued);
  if ((reader.marks & ptx::kUndefined) != 0) execution.note(IncidentKind::UndefinedUse, issued, lane);
  giveResult(issued, lane, {static_cast<uint64_t>(printer.count)});
}

// void* malloc(size_t size). Whether the heap is full depends on what other threads hold at the time.
void allocateBlock(Execution& execution, GlobalObjects& objects, ThreadReader& reader, const WarpInstruction& issued,
                   size_t lane) {
  const uint64_t size = reader.numberAt(reader.addressOfValue(1), 8);
  if ((reader.marks & ptx::kUndefined) != 0) execution.note(IncidentKind::UndefinedUse, issued, lane);
  const uint64_t address = objects.allocate(size, issued.instruction.line);
  giveResult(issued, lane, {address, address != 0 ? ptx::kAddress : ptx::kVarying});
}

// void free(void* block)
void freeBlock(Execution& execution, GlobalObjects& objects, ThreadReader& reader, const WarpInstruction& issued,
               size_t lane) {
  const uint64_t address = reader.numberAt(reader.addressOfValue(0), 8);
  if ((reader.marks & ptx::kUndefined) != 0) {
    execution.note(IncidentKind::UndefinedUse, issued, lane);
    return;
  }
  const DeviceHeap::Release outcome = address != 0 ? objects.release(address) : DeviceHeap::Release::Done;
  if (outcome == DeviceHeap::Release::FreedBefore) execution.note(IncidentKind::DoubleFree, issued, lane);
  if (outcome == DeviceHeap::Release::NoBlock) execution.note(IncidentKind::BadFree, issued, lane);
}

void callRuntime(Execution& execution, GlobalObjects& objects, ThreadReader& reader, const WarpInstruction& issued,
                 size_t lane, std::string_view name) {
  if (issued.callSite().values.empty()) throw WildPointer();
  const auto argument = [&](size_t index, size_t offset, size_t size) {
    return reader.numberAt(reader.addressOfValue(index + 1) + offset, size);
  };
  giveResult(issued, lane, callDeviceRuntime(execution, objects, issued, lane, name, argument));
  if ((reader.marks & ptx::kUndefined) != 0) execution.note(IncidentKind::UndefinedUse, issued, lane);
}

}  // namespace

LaneMask callSystem(Execution& execution, KernelMemory& memory, const WarpInstruction& issued,
                    const ptx::Routine& function) {
  const bool isAssertion = function.name == "__assertfail";
  const bool isRuntime = isOfDeviceRuntime(function.name);
  if (!isAssertion && !isRuntime && function.name != "vprintf" && function.name != "malloc" && function.name != "free")
    execution.giveUp(IncidentKind::NotModelled, issued, "call " + demangled(function.name));
  execution.spend(kPrintCost * std::popcount(issued.lanes), issued);
  LaneMask faulted = isAssertion ? issued.lanes : 0;
  forEachLane(issued.lanes, [&](size_t lane) {
    ThreadReader reader(memory, issued, lane);
    try {
      if (isRuntime) return callRuntime(execution, memory.global().objects(), reader, issued, lane, function.name);
      if (function.name == "malloc") return allocateBlock(execution, memory.global().objects(), reader, issued, lane);
      if (function.name == "free") return freeBlock(execution, memory.global().objects(), reader, issued, lane);
      if (!isAssertion) return print(execution, reader, issued, lane);
      const std::string condition = reader.stringAt(reader.pointerAt(reader.addressOfValue(0)));
      Incident& incident = execution.note(IncidentKind::Assertion, issued, lane);
      if (incident.witnesses.size() == 1) incident.name = condition;
    } catch (const WildPointer&) {
      execution.note(IncidentKind::Wild, issued, lane);
      faulted |= ptx::kLaneBits[lane];
    }
  });
  return faulted;
}

}  // namespace pitchlab
