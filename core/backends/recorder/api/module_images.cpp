#include "core/backends/recorder/api/module_images.hpp"

#include <zstd.h>

#include "core/backends/recorder/build/device_linker.hpp"
#include "core/base/files.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr uint32_t kFatBinaryMagic = 0xBA55ED50;
constexpr uint32_t kWrapperMagic = 0x466243B1;
constexpr uint32_t kElfMagic = 0x464C457F;
constexpr uint32_t kModelledTarget = 90;

struct FatBinaryHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t headerSize;
  uint64_t size;
};

// Each is followed by its code.
struct FatBinaryEntry {
  static constexpr uint16_t kPtx = 1;
  static constexpr uint64_t kLz4 = 0x2000;
  static constexpr uint64_t kZstd = 0x8000;

  uint16_t kind;
  uint16_t version;
  uint32_t headerSize;
  uint64_t size;
  uint32_t compressedSize;
  std::array<uint32_t, 2> unused;
  uint32_t target;
  uint64_t name;
  uint64_t flags;
  uint64_t reserved;
  uint64_t plainSize;
};

// What the bytes lack reads as zeros.
template <class Struct>
Struct structAt(std::string_view bytes) {
  Struct value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

std::string codeOf(ApiCall& call, const FatBinaryEntry& entry, std::string_view bytes) {
  if ((entry.flags & FatBinaryEntry::kLz4) != 0) call.stopAsNotModelled(tr("record.lz4_image"));
  if ((entry.flags & FatBinaryEntry::kZstd) == 0) return std::string(bytes);
  if (entry.plainSize > limits::kPtx.asSize()) throw InputError(tr("limit.ptx"));
  std::string plain(entry.plainSize, '\0');
  bytes = bytes.substr(0, entry.compressedSize);
  if (ZSTD_isError(ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size())) != 0)
    throw Refusal(CUDA_ERROR_INVALID_IMAGE);
  return plain;
}

// The newest PTX that the device can take.
std::string ptxInFatBinary(ApiCall& call, std::string_view bytes) {
  const auto header = structAt<FatBinaryHeader>(bytes);
  if (header.headerSize > bytes.size()) throw Refusal(CUDA_ERROR_INVALID_IMAGE);
  std::optional<FatBinaryEntry> best;
  std::string_view code;
  for (bytes = bytes.substr(header.headerSize, header.size); !bytes.empty();) {
    const auto entry = structAt<FatBinaryEntry>(bytes);
    if (entry.headerSize == 0 || entry.headerSize > bytes.size() || entry.size > bytes.size() - entry.headerSize)
      throw Refusal(CUDA_ERROR_INVALID_IMAGE);
    if (entry.kind == FatBinaryEntry::kPtx && entry.target <= kModelledTarget &&
        (!best || entry.target > best->target)) {
      best = entry;
      code = bytes.substr(entry.headerSize, entry.size);
    }
    bytes.remove_prefix(entry.headerSize + entry.size);
  }
  if (!best) call.stopAsNotModelled(tr("record.no_ptx"));
  return codeOf(call, *best, code);
}

std::string ptxIn(ApiCall& call, std::string bytes) {
  const auto magic = structAt<uint32_t>(bytes);
  if (magic == kElfMagic) call.stopAsNotModelled(tr("record.no_ptx"));
  if (magic == kFatBinaryMagic) bytes = ptxInFatBinary(call, bytes);
  bytes.resize(std::min(bytes.find('\0'), bytes.size()));
  if (bytes.size() > limits::kPtx.asSize()) throw InputError(tr("limit.ptx"));
  if (bytes.find(".version") == std::string::npos) throw Refusal(CUDA_ERROR_INVALID_IMAGE);
  return bytes;
}

// The directive and its operands, which commas part. Empty and at the end if there is none outside a comment.
std::string_view directiveIn(std::string_view ptx, std::string_view name) {
  constexpr std::string_view kSpace = " \t\r\n";
  size_t start = ptx.find(name);
  while (start != std::string_view::npos && ptx.substr(0, start).find("//", ptx.rfind('\n', start) + 1) < start)
    start = ptx.find(name, start + 1);
  if (start == std::string_view::npos) return ptx.substr(ptx.size());
  size_t end = start + name.size();
  do {
    end = std::min(ptx.find_first_of(kSpace, ptx.find_first_not_of(kSpace, end)), ptx.size());
  } while (end < ptx.size() && ptx[end - 1] == ',');
  return ptx.substr(start, end - start);
}

std::string withoutHeading(std::string ptx) {
  for (const char* name : {".version", ".target", ".address_size"}) {
    const std::string_view directive = directiveIn(ptx, name);
    ptx.erase(static_cast<size_t>(directive.data() - ptx.data()), directive.size());
  }
  return ptx;
}

// Each input numbers its files and its debug labels from the start, so they would clash.
std::string withoutDebugInformation(const std::string& ptx) {
  std::string text;
  bool isInSection = false;
  for (const std::string_view line : splitAt(ptx, "\n")) {
    const std::vector<std::string_view> words = splitAt(line, " \t\r");
    if (words.empty() || words[0] == ".file" || words[0] == ".loc") continue;
    if (!isInSection && words[0] != ".section") {
      text.append(line).append("\n");
    } else {
      isInSection = words.back() != "}";
    }
  }
  return text;
}

}  // namespace

std::string ptxInProgram(ApiCall& call, Address image) {
  constexpr uint64_t kPiece = 1 << 16;
  RunningProgram& program = call.session.program;
  call.stopIfOnDevice(image, Ending::Reason::DeviceRead);
  if (!program.peek(image, 1)) throw Refusal(cudaErrorInvalidValue);
  if (program.peek(image, 4) == kWrapperMagic) image = program.peek(image + 8).value_or(0);
  std::string bytes;
  const auto readMore = [&](uint64_t size) {
    const std::vector<uint8_t> piece = program.read(image + bytes.size(), size);
    bytes.append(piece.begin(), piece.end());
    return piece.size() == size && std::ranges::count(piece, 0) == 0;
  };
  if (program.peek(image, 4) == kFatBinaryMagic) {
    readMore(sizeof(FatBinaryHeader) + std::min(program.peek(image + 8).value_or(0), limits::kFile.asSize()));
  } else {
    while (bytes.size() <= limits::kPtx.asSize() && readMore(kPiece)) continue;
  }
  return ptxIn(call, std::move(bytes));
}

std::string ptxInFile(ApiCall& call, Address path) {
  if (path == 0) throw Refusal(cudaErrorInvalidValue);
  auto bytes = readFile((call.session.program.folder() / call.session.program.textAt(path)).string());
  if (!bytes) throw Refusal(CUDA_ERROR_FILE_NOT_FOUND);
  return ptxIn(call, std::move(*bytes));
}

std::string withUsualHeading(const std::string& ptx) {
  return ".version 9.0\n.target sm_90\n.address_size 64\n" + withoutHeading(ptx);
}

int targetOf(const std::string& ptx) {
  const std::string_view target = directiveIn(ptx, ".target");
  const std::string_view number = target.substr(std::min(target.find('_') + 1, target.size()));
  return static_cast<int>(parseInteger(number.substr(0, number.find_first_not_of("0123456789"))).value_or(0));
}

std::string linkedPtx(const std::vector<std::string>& inputs) {
  std::string text;
  for (const std::string& input : inputs) text += withoutDebugInformation(withoutHeading(input));
  return linkDeviceCode(withUsualHeading(text));
}

}  // namespace pitchlab
