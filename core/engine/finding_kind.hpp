#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace pitchlab {

// What a finding is about. A rule's Problem has one too.
//
// To add a kind, name it here, give it a row in finding_kind.cpp and in docs/findings.md, raise it from a suspicion in
// core/analysis/findings, and add a case to tests/support/finding_cases.cpp or kernel_cases.cpp.
enum class FindingKind : uint8_t {
  WidthInElements,
  SizeInElements,
  ExtentInBytes,
  WrongSizeof,
  TypeMismatch,
  PitchInElements,
  PitchIgnored,
  WrongPitch,
  WrongStride,
  WrongSliceHeight,
  CopyFieldsUnset,
  WrongDirection,
  WrongDevice,
  AddressOfPointer,
  RowsNotContiguous,
  ArrayAsPointer,
  NotASymbol,
  MemsetValue,
  HostReadsDevice,
  DeviceReadsHost,
  TextureMisaligned,
  TextureTypeMismatch,
  HalfTexelOffset,
  WrongAddressMode,
  GridTooSmall,
  NoBoundsCheck,
  DroppedCells,
  WrongResult,
  BadLaunch,
  Race,
  DivergentBarrier,
  MissingSync,
  MisalignedAccess,
  StackOverflow,
  Assertion,
  Unfinished,
  OutputCut,
  OutOfBounds,
  UninitializedRead,
  UseAfterFree,
  BadFree,
  ShallowCopy,
  Overlap,
  BadArgument,
  BadSource,
  StridedAccess,
  BankConflict,
  NotPortable,
  Outdated,
  NotModelled,
  ProgramEnded,
  NoInput,
  UnknownField,
  // Not a kind: how many there are.
  Count,
};

// A ranking, with the worst first.
enum class Severity : uint8_t { Error, Warning, Note };

struct FindingKindInfo {
  FindingKind kind;
  // As JSON results, figures and lessons spell it.
  std::string_view name;
  // What a finding of this kind has, unless the place that raises it knows better.
  Severity severity;
  // The mistake in one line, as the manual has it.
  std::string_view help;
};

std::span<const FindingKindInfo> allFindingKinds();
std::string_view nameOf(FindingKind kind);
Severity usualSeverityOf(FindingKind kind);

// As the JSON result has it, and in the user's language.
std::string_view severityName(Severity severity);
std::string severityText(Severity severity);

}  // namespace pitchlab
