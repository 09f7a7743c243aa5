// NumPy's format: a magic string, a version, the length of a Python dictionary, that dictionary, and the array.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/formats/table/table.hpp"

namespace pitchlab {
namespace {

constexpr size_t kHeaderAlignment = 64;

[[noreturn]] void refuse(std::string_view part) { throw InputError(tr("table.damaged_npy", part)); }

struct Header {
  // A letter for the kind of number, and its size in bytes: "f4".
  std::string_view code;
  bool isBigEndian = false;
  bool isFortran = false;
  // The slowest axis first.
  std::vector<int64_t> shape;
};

std::string_view entryOf(std::string_view dictionary, std::string_view key) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) refuse(key);
  return trimmed(dictionary.substr(colon + 1));
}

// Leaves the array in `file`.
Header takeHeader(std::string_view& file) {
  // Version 1 gives the length in two bytes, and later ones in four.
  const size_t digits = file.size() > 6 && file[6] == 1 ? 2 : 4;
  if (file.size() < 8 + digits) refuse("header");
  uint32_t length = 0;
  std::memcpy(&length, &file[8], digits);
  if (length > file.size() - 8 - digits) refuse("header");
  const std::string_view dictionary = file.substr(8 + digits, length);
  file.remove_prefix(8 + digits + length);
  // As in '<f4': the order of bytes, and then the code.
  const std::string_view type = entryOf(dictionary, "descr");
  const size_t close = type.find_first_of("'\"", 1);
  if (type.starts_with('[')) throw InputError(tr("table.npy_type", "record"));
  if (close == std::string_view::npos || close < 3) refuse("descr");
  Header header{
      type.substr(2, close - 2), type[1] == '>', entryOf(dictionary, "fortran_order").starts_with("True"), {}};
  const std::string_view shape = entryOf(dictionary, "shape");
  if (!shape.starts_with('(') || shape.find(')') == std::string_view::npos) refuse("shape");
  for (const std::string_view extent : splitAt(shape.substr(0, shape.find(')')), "(, L")) {
    header.shape.push_back(parseInteger(extent).value_or(-1));
    if (header.shape.back() < 0) refuse("shape");
  }
  return header;
}

// A last axis of 2 to 4 after two others is a picture's channels.
Table tableFor(std::vector<int64_t> shape, Scalar scalar) {
  int64_t channels = 1;
  if (shape.size() >= 3 && shape.back() <= 4) {
    channels = shape.back();
    shape.pop_back();
  }
  if (shape.size() > 3) throw InputError(tr("table.npy_axes"));
  shape.insert(shape.begin(), 3 - shape.size(), 1);
  return Table::sized(scalar, channels, shape[2], shape[1], shape[0]);
}

// Where the n-th scalar in C order lies in a file whose first axis is the fastest.
size_t placeInFortranOrder(size_t n, const std::vector<int64_t>& shape) {
  size_t place = 0;
  for (size_t axis = shape.size(); axis-- > 0; n /= static_cast<size_t>(shape[axis]))
    place = place * static_cast<size_t>(shape[axis]) + n % static_cast<size_t>(shape[axis]);
  return place;
}

std::string codeOf(Scalar scalar) {
  const char* letter = isUnsigned(scalar) ? "u" : "i";
  return (isFloating(scalar) ? "f" : letter) + std::to_string(sizeOf(scalar).count);
}

Scalar scalarWithCode(std::string_view code) {
  if (code == "b1") return Scalar::UnsignedChar;
  for (const ScalarInfo& info : allScalars()) {
    if (codeOf(info.scalar) == code) return info.scalar;
  }
  throw InputError(tr("table.npy_type", excerpt(code)));
}

// An imported matrix gets a type that the window offers.
Scalar importedAs(Scalar stored) {
  if (isWideInteger(stored)) return Scalar::Double;
  return stored == Scalar::Half ? Scalar::Float : stored;
}

}  // namespace

Table readNpy(std::string_view file) {
  const Header header = takeHeader(file);
  const Scalar stored = scalarWithCode(header.code);
  const Scalar scalar = importedAs(stored);
  const size_t size = sizeOf(stored).asSize();
  int64_t count = 1;
  for (const int64_t extent : header.shape) count = saturatingMultiply(count, extent);
  if (static_cast<size_t>(count) > file.size() / size) refuse("data");

  Table table = tableFor(header.shape, scalar);
  for (size_t n = 0; n < table.scalarCount(); ++n) {
    std::array<uint8_t, 8> item{};
    std::memcpy(item.data(), &file[(header.isFortran ? placeInFortranOrder(n, header.shape) : n) * size], size);
    if (header.isBigEndian) std::ranges::reverse(std::span(item).first(size));
    uint8_t* target = &table.bytes[n * sizeOf(scalar).asSize()];
    if (scalar == stored) {
      std::memcpy(target, item.data(), size);
      continue;
    }
    const double value = loadScalar(stored, item.data());
    if (isWideInteger(stored) && std::abs(value) >= 0x1p53)
      throw InputError(tr("table.does_not_fit", exactScalarText(stored, item.data()), "double"));
    storeScalar(scalar, value, target);
  }
  if (scalar == stored) return table;

  // NumPy's integers have 64 bits by default, and most of them fit in an int.
  if (isWideInteger(stored)) {
    const ElementType ints{Scalar::Int, table.type.channels, table.type.isVector};
    if (auto narrow = catchInputError([&] { return converted(table, ints); })) table = std::move(*narrow);
  }
  table.remarks.push_back(tr("table.npy_converted", header.code, table.type.name()));
  return table;
}

std::string npyOf(const Table& table, const std::vector<bool>& isDefined) {
  const Scalar scalar = table.type.scalar;
  // NumPy has no bfloat16, and a float holds each exactly.
  if (scalar == Scalar::Bfloat16)
    return npyOf(converted(table, {Scalar::Float, table.type.channels, table.type.isVector}), isDefined);
  std::vector<std::string> shape{std::to_string(table.height), std::to_string(table.width)};
  if (table.depth > 1) shape.insert(shape.begin(), std::to_string(table.depth));
  // Or the width of a narrow volume would pass for channels.
  if (table.type.channels > 1 || (table.depth > 1 && table.width <= 4))
    shape.push_back(std::to_string(table.type.channels));
  std::string header = std::string("{'descr': '") + (sizeOf(scalar) == Bytes(1) ? '|' : '<') + codeOf(scalar) +
                       "', 'fortran_order': False, 'shape': (" + joined(shape, ", ") + "), }";
  // With the 10 bytes before the dictionary, the array must start at a multiple of the alignment.
  header.append(kHeaderAlignment - 1 - (10 + header.size()) % kHeaderAlignment, ' ').append("\n");
  std::vector<uint8_t> bytes = table.bytes;
  for (size_t n = 0; n < isDefined.size(); ++n) {
    if (!isDefined[n])
      storeScalar(scalar, isFloating(scalar) ? std::numeric_limits<double>::quiet_NaN() : 0,
                  &bytes[n * sizeOf(scalar).asSize()]);
  }
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size() % 256) +
         static_cast<char>(header.size() / 256) + header + std::string(bytes.begin(), bytes.end());
}

}  // namespace pitchlab
