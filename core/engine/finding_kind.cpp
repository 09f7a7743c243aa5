#include "core/engine/finding_kind.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

using enum FindingKind;
using enum Severity;

constexpr auto kKinds = std::to_array<FindingKindInfo>({
    {WidthInElements, "width-in-elements", Warning, "A width or an x offset lacks its `sizeof`"},
    {SizeInElements, "size-in-elements", Warning, "A flat count or an allocation's size lacks its `sizeof`"},
    {ExtentInBytes, "extent-in-bytes", Warning, "An array's extent or a texture's width has a `sizeof` too many"},
    {WrongSizeof, "wrong-sizeof", Warning,
     "A size has the `sizeof` of a pointer, or of another type than the memory's"},
    {TypeMismatch, "type-mismatch", Note,
     "A copy between integers and reals, or floats and doubles, which converts nothing"},
    {PitchInElements, "pitch-in-elements", Warning, "A pitch counts elements, or bytes are added to a typed pointer"},
    {PitchIgnored, "pitch-ignored", Warning, "Padded rows are treated as dense"},
    {WrongPitch, "wrong-pitch", Warning, "The pitch is 0, below the width, or not this buffer's"},
    {WrongStride, "wrong-stride", Warning, "A kernel indexes with a wrong row length, channel count or texel index"},
    {WrongSliceHeight, "wrong-slice-height", Warning, "`ysize` is not the number of rows in the buffer's slices"},
    {CopyFieldsUnset, "copy-fields-unset", Warning,
     "A struct has members that were never set, or names two objects for one side of a copy"},
    {WrongDirection, "wrong-direction", Warning, "The kind or memory type contradicts the memory"},
    {WrongDevice, "wrong-device", Warning, "A copy, a kernel or a stream is used with the wrong one of two devices"},
    {AddressOfPointer, "address-of-pointer", Error, "`&p` is passed for `p`"},
    {RowsNotContiguous, "rows-not-contiguous", Error, "Rows that were allocated one by one are copied as one block"},
    {ArrayAsPointer, "array-as-pointer", Error, "A `cudaArray_t` is used as a pointer, or the reverse"},
    {NotASymbol, "not-a-symbol", Error, "The symbol argument is not a device variable"},
    {MemsetValue, "memset-value", Warning,
     "A memset is expected to write whole elements, or has its value and count swapped"},
    {HostReadsDevice, "host-reads-device", Error, "Host code is handed device memory"},
    {DeviceReadsHost, "device-reads-host", Error, "The device is handed host memory"},
    {TextureMisaligned, "texture-misaligned", Error, "A texture's pointer or pitch is misaligned"},
    {TextureTypeMismatch, "texture-type-mismatch", Error,
     "Type, read mode, filter and fetch function do not go together"},
    {HalfTexelOffset, "half-texel-offset", Warning, "Linear filtering at whole-number coordinates"},
    {WrongAddressMode, "wrong-address-mode", Warning,
     "The mode cannot take effect, or reads fall outside and are clamped"},
    {GridTooSmall, "grid-too-small", Warning, "A launch's threads do not come to all cells"},
    {NoBoundsCheck, "no-bounds-check", Error, "Surplus threads overrun, for want of a guard or with a wrong one"},
    {DroppedCells, "dropped-cells", Warning, "A reduction leaves some of its cells out"},
    {WrongResult, "wrong-result", Warning,
     "Cells differ from the program's own reference. As an error: from what you compare them with"},
    {BadLaunch, "bad-launch", Error,
     "CUDA refuses the grid, the block or the shared size, or an `extern __shared__` array is too small"},
    {Race, "race", Error, "Two threads touch one cell in no fixed order and one writes"},
    {DivergentBarrier, "divergent-barrier", Error,
     "Part of a block skips a barrier, returns before it, or waits at another one"},
    {MissingSync, "missing-sync", Error,
     "Nothing orders two uses of the same memory by the host or by streams, and one writes"},
    {MisalignedAccess, "misaligned-access", Error,
     "A kernel faults on an address, or a 16- or 32-bit memset is misaligned"},
    {StackOverflow, "stack-overflow", Error, "A kernel's calls need more stack than a thread has"},
    {Assertion, "assertion", Error, "A kernel faults on an `assert`"},
    {Unfinished, "unfinished", Error, "A launch ran out of a budget, or was stopped"},
    {OutputCut, "output-cut", Warning,
     "A launch printed more than is kept, or the GPU's buffer for `printf` lost lines"},
    {OutOfBounds, "out-of-bounds", Error, "Bytes lie outside a buffer, or a size is beyond the device's"},
    {UninitializedRead, "uninitialized-read", Warning, "Memory is read that nothing has written"},
    {UseAfterFree, "use-after-free", Error, "Memory is used after it was freed"},
    {BadFree, "bad-free", Error, "Memory is freed twice or by the wrong call, or the pointer is no allocation's"},
    {ShallowCopy, "shallow-copy", Error,
     "An object is copied with its pointer, and the destructor of the copy frees the memory"},
    {Overlap, "overlap", Error, "A copy's source and destination overlap"},
    {BadArgument, "bad-argument", Error, "Any other unusable argument, such as `NULL`"},
    {BadSource, "bad-source", Error, "The source, a newer draft of it, or a program does not compile"},
    {StridedAccess, "strided-access", Note, "A line moves many times the sectors of global memory that it needs"},
    {BankConflict, "bank-conflict", Note, "A line's lanes wait for each other at the banks of shared memory"},
    {NotPortable, "not-portable", Note,
     "It works on the measured GPUs, but the documentation does not promise it. The fix is the portable form"},
    {Outdated, "outdated", Note,
     "A program has code that today's CUDA lacks, or that only Windows has. The note shows what to write"},
    {NotModelled, "not-modelled", Error,
     "A kernel reaches an instruction that the model lacks, or a program a call. As a note: a program timed the model "
     "with events"},
    {ProgramEnded, "program-ended", Error, "A program crashed, was stopped, or ended with a status other than 0"},
    {NoInput, "no-input", Note,
     "A program wanted input after it had ended. If it got none at all, this stands for the findings that follow"},
    {UnknownField, "unknown-field", Note,
     "A field of the scene file is ignored, and looks like a misspelling of one that is missing"},
});

const FindingKindInfo& infoOf(FindingKind kind) { return *std::ranges::find(kKinds, kind, &FindingKindInfo::kind); }

}  // namespace

std::span<const FindingKindInfo> allFindingKinds() { return kKinds; }

std::string_view nameOf(FindingKind kind) { return infoOf(kind).name; }

Severity usualSeverityOf(FindingKind kind) { return infoOf(kind).severity; }

std::string_view severityName(Severity severity) {
  if (severity == Error) return "error";
  return severity == Warning ? "warning" : "note";
}

std::string severityText(Severity severity) {
  if (severity == Error) return tr("account.error");
  return severity == Warning ? tr("account.warning") : tr("account.note");
}

}  // namespace pitchlab
