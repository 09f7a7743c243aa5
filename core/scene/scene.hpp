#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/language/element_type.hpp"
#include "core/scene/recording.hpp"

namespace pitchlab {

struct CallInfo;
struct Compiled;
struct Slot;

inline constexpr int kSceneFormat = 1;

// A list that scenes share, so that copying a scene for undo or for a run does not copy its data.
template <class T>
class SharedList {
 public:
  SharedList() = default;
  explicit SharedList(std::vector<T> items) : items_(std::make_shared<const std::vector<T>>(std::move(items))) {}

  const std::vector<T>& items() const {
    static const std::vector<T> none;
    return items_ ? *items_ : none;
  }
  // By bits, so that a list with a NaN equals itself.
  bool operator==(const SharedList& other) const {
    if (items().size() != other.items().size()) return false;
    return items_ == other.items_ || items().empty() ||
           std::memcmp(bytes(), other.bytes(), items().size() * sizeof(T)) == 0;
  }

 private:
  const void* bytes() const { return items().data(); }

  std::shared_ptr<const std::vector<T>> items_;
};

// The same for one value, which may be absent.
template <class T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T value) : value_(std::make_shared<const T>(std::move(value))) {}

  explicit operator bool() const { return value_ != nullptr; }
  const T* get() const { return value_.get(); }
  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_.get(); }
  bool operator==(const Shared& other) const {
    return value_ == other.value_ || (value_ && other.value_ && *value_ == *other.value_);
  }

 private:
  std::shared_ptr<const T> value_;
};

// What host memory starts out holding: nothing, 0, 1, 2 and so on, one number throughout, or a number for each scalar.
// Numbers are kept as doubles, so that they outlast a change of the memory's type. Large data is kept as packed bytes,
// and so are 64-bit integers that a double would round.
struct Values {
  enum class Form : uint8_t { Unwritten, Index, Constant, List, Packed };
  Form form = Form::Unwritten;
  double constant = 0;
  SharedList<double> list;
  // The very bytes of scalars of one type. With Constant, the one scalar that `constant` cannot hold, or nothing.
  SharedList<uint8_t> bytes = {};
  Scalar packedAs = Scalar::UnsignedChar;
  // Bit n%8 of item n/8 is set if packed byte n was left out when the scene was saved. Empty if none was.
  SharedList<uint8_t> omitted = {};

  static Values of(std::vector<double> scalars) { return {Form::List, 0, SharedList(std::move(scalars))}; }
  static Values packed(std::vector<uint8_t> memory, Scalar type) {
    return {Form::Packed, 0, {}, SharedList(std::move(memory)), type};
  }
  // For memory of that type. Both keep each number exactly as that memory will hold it.
  static Values listFor(Scalar type, const std::vector<ExactNumber>& scalars);
  static Values constantFor(Scalar type, ExactNumber scalar);

  // Whether each scalar is given by itself, and how many then are.
  bool isListed() const { return form == Form::List || form == Form::Packed; }
  size_t count() const { return list.items().size() + bytes.items().size() / sizeOf(packedAs).asSize(); }
  // The n-th scalar, before it is converted to the memory's type. Unwritten memory gives 0.
  ExactNumber scalar(size_t n) const;
  bool operator==(const Values&) const = default;
};

// Where a texture is fetched: x, y and z. Axes that the texture lacks are 0.
using Coordinate = std::array<double, 3>;

// A field that has no meaning for running the scene, kept as JSON so that saving does not lose it.
struct UnknownField {
  // The object that holds it, such as "srcPtr"; empty for the step or scene itself.
  std::string parent;
  std::string key;
  std::string json;
  bool operator==(const UnknownField&) const = default;
};

// One CUDA call, with its arguments as text. Only planning gives the text a meaning.
struct Step {
  const CallInfo* call = nullptr;
  // As the user wrote them, by Parameter::path. A field that was left out is absent.
  std::map<std::string, std::string, std::less<>> fields;
  Values values;
  // Of a fetch.
  SharedList<Coordinate> at;
  std::string note;
  std::vector<UnknownField> unknown;
  Shared<RecordedCall> recorded = {};

  // The function that it calls, which for a copy or a memset with a stream ends in Async.
  std::string function() const;
  // Empty for a field that was left out.
  const std::string& field(std::string_view path) const;
  // Empty text leaves the field out.
  void set(std::string_view path, std::string text);
  // The same by role. What the call lacks reads as empty, and cannot be set.
  const std::string& field(Slot slot) const;
  void set(Slot slot, std::string text);
  bool operator==(const Step&) const = default;
};

// A named integer, as with #define. It may use other defines and pitch variables.
struct Define {
  std::string name;
  std::string expression;
  bool operator==(const Define&) const = default;
};

// What the engine has made of a scene's source. It goes along with the scene through its edits, so that planning
// never has to compile. It is not saved, and plays no part in comparing scenes.
struct CompiledSource {
  std::shared_ptr<const Compiled> result;

  bool operator==(const CompiledSource& /*other*/) const { return true; }
};

// What a compiler has answered about the scene's source, packed, for a Pitchlab that has none. It is saved, but plays
// no part in comparing scenes.
struct CarriedKernels {
  Shared<std::string> packed;
  bool operator==(const CarriedKernels& /*other*/) const { return true; }
};

// A short CUDA program as data: all that is saved, and all that undo restores.
struct Scene {
  std::string title;
  std::vector<Define> defines;
  std::vector<std::string> source;
  // What the editor holds while it cannot be used as the source, so that saving loses nothing. It never runs.
  std::optional<std::vector<std::string>> sourceDraft;
  std::vector<Step> steps;
  std::vector<UnknownField> unknown;
  // How many elements to draw in a row, by the name of a buffer whose rows would else be a guess.
  std::map<std::string, int64_t> widths = {};
  // With one, `source` is only there to be read.
  Shared<Recording> recording = {};
  // Set on a copy that holds a checked scene's first steps and the window's own, and is never saved.
  // Its defines may need steps that were cut off, and the window's steps do not count as the user's.
  bool isExcerpt = false;
  CompiledSource compiled = {};
  CarriedKernels kernels = {};

  const Define* findDefine(std::string_view name) const;
  void define(const std::string& name, std::string expression);
  void undefine(const std::string& name);
  bool operator==(const Scene&) const = default;
};

}  // namespace pitchlab
