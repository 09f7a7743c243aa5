#include "core/backends/recorder/build/device_code.hpp"

#include <algorithm>
#include <bit>
#include <cctype>

#include "core/backends/recorder/build/debug_ptx.hpp"
#include "core/backends/recorder/build/device_linker.hpp"
#include "core/backends/recorder/build/toolchain.hpp"
#include "core/backends/recorder/debug/host_types.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/module/reflection.hpp"
#include "core/engine/module/resources.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostParts = 64;

bool isNameCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$'; }

// Of Thrust, CUB, libcu++ or cooperative groups.
bool isLibraryHeader(std::string_view path) {
  return path.find("/cccl/") != std::string_view::npos || path.find("/cooperative_groups") != std::string_view::npos;
}

struct CodePlace {
  // 0 if none of the program's own files is named.
  int ownLine = 0;
  // Empty for an intrinsic, which belongs to the code that calls it.
  std::optional<bool> isInLibrary = {};
};

// ".loc 2 40 3, function_name ..., inlined_at 1 12 5" names two places, each by file, line and column.
CodePlace codePlaceOf(const std::vector<std::string_view>& words, std::map<std::string_view, std::string_view>& paths,
                      const ProgramFiles& files) {
  CodePlace place;
  for (size_t i = 0; i + 2 < words.size() && place.ownLine == 0; ++i) {
    if (i != 0 && words[i] != "inlined_at") continue;
    const std::string_view path = paths[words[i + 1]];
    place.ownLine = files.lineOf(path, parseInteger(words[i + 2]).value_or(0));
    if (!place.isInLibrary && (place.ownLine != 0 || isLibraryHeader(path))) place.isInLibrary = place.ownLine == 0;
  }
  return place;
}

// Covers that many bytes with unsigned numbers, each as large as fits.
std::vector<ParameterPart> wordsIn(Bytes size) {
  std::vector<ParameterPart> words;
  for (Bytes at; at < size; at = at + words.back().size) {
    const size_t length = std::bit_floor(std::min(size - at, Bytes(8)).asSize());
    words.push_back({ParameterPart::Form::Unsigned, Bytes(static_cast<int64_t>(length)), at});
  }
  return words;
}

// A struct is plain words until the debug information says better.
RecordedKernel describedByPtx(const Kernel& kernel, const ptx::Program& program) {
  RecordedKernel described{program.routines[kernel.routine].name, kernel.name, {}};
  for (const KernelParameter& parameter : kernel.parameters) {
    described.parameters.push_back(parameter.isStruct
                                       ? wordsIn(parameter.size)
                                       : std::vector{ParameterPart{parameter.parts[0].form, parameter.size, {}}});
  }
  return described;
}

// A symbol's type as a scene writes it, such as "float [4][8]". Empty if it has no element type.
std::string spellingOf(const HostType& type) {
  const auto element = elementOf(&type);
  if (!element) return {};
  std::string extents;
  for (const HostType* array = &type; array->form == HostType::Form::Array; array = array->inner)
    extents += "[" + std::to_string(array->count) + "]";
  if (!element->name.empty()) extents = "[" + std::to_string(Bytes(type.size) / element->type.size()) + "]";
  return element->type.name() + " " + extents;
}

// A texture< > or a surface< > of assets/headers/pitchlab/references.h.
bool isReference(const HostType& type) {
  if (type.members.size() != 1) return false;
  const std::string& base = type.members.front().type->name;
  return base == "textureReference" || base == "surfaceReference";
}

}  // namespace

std::string DeviceCode::Image::nameOf(std::string_view name) const {
  const auto found = renamed.find(name);
  return found == renamed.end() ? std::string(name) : found->second;
}

// Makes one file's PTX fit to be joined to the others. Its .loc lines count among all the program's lines, as file 1,
// and code from a header that is not the program's keeps the line that called it. File 2 stands for the libraries.
// Comments, debug sections and a second heading are dropped.
std::string DeviceCode::withOwnLines(const std::string& ptx) const {
  const std::vector<std::string_view> lines = splitAt(ptx, "\n");
  std::map<std::string_view, std::string_view> paths = pathsOfFilesIn(lines);

  std::string text;
  bool isInSection = false;
  // Whether the code is a library's, and whether the latest .loc of this function says so.
  bool isInLibrary = false;
  bool isMarked = false;
  for (const std::string_view line : lines) {
    const std::vector<std::string_view> words = splitAt(line, " \t,");
    if (words.empty() || words[0] == ".file" || words[0].starts_with("//")) continue;
    const bool isHeading = words[0] == ".version" || words[0] == ".target" || words[0] == ".address_size";
    if (isInSection || words[0] == ".section") {
      isInSection = words.back() != "}";
    } else if (words[0] == ".loc") {
      const CodePlace place = codePlaceOf(words, paths, files_);
      isInLibrary = place.isInLibrary.value_or(isInLibrary);
      if (place.ownLine != 0) {
        text += ".loc 1 " + std::to_string(place.ownLine) + " 0\n";
        isMarked = false;
      }
      if (isInLibrary && !std::exchange(isMarked, true)) text += ".loc 2 1 0\n";
    } else if (!isHeading || ptx_.empty()) {
      text.append(line).append("\n");
      isMarked = isMarked && line != "{";
    }
  }

  // A managed variable becomes an ordinary one, since a replay reaches it as it does any other.
  constexpr std::string_view kManaged = ".attribute(.managed)";
  for (size_t at = text.find(kManaged); at != std::string::npos; at = text.find(kManaged, at))
    text.erase(at, kManaged.size());
  return text;
}

size_t DeviceCode::addImage(const std::string& ptx, bool isRelocatable) {
  const std::string text = withOwnLines(ptx);
  if (ptx_.size() + text.size() > limits::kPtx.asSize()) throw InputError(tr("limit.ptx"));
  const ptx::Program program = ptx::decode(ptx::parse(text, kSourceName));
  Image& image = images_.emplace_back();

  // Two files may each have a static variable or function of one name.
  std::set<std::string> own;
  for (const ptx::Variable& variable : program.variables) own.insert(variable.name);
  for (const ptx::Routine& routine : program.routines) {
    if (routine.hasBody) own.insert(routine.name);
  }
  const auto newName = [&](const std::string& name) {
    return definedNames_.insert(name).second ? name : name + "_file" + std::to_string(images_.size());
  };
  for (const std::string& name : isRelocatable ? sharedNamesIn(text) : std::set<std::string>()) {
    if (!sharedNames_.contains(name)) sharedNames_[name] = newName(name);
    image.renamed[name] = sharedNames_[name];
    own.erase(name);
  }
  for (const std::string& name : own) image.renamed[name] = newName(name);

  for (const Kernel& kernel :
       kernelsOf(program, {}, [](const auto& /*types*/) { return std::vector<std::string>(); })) {
    image.kernels.push_back(describedByPtx(kernel, program));
    if (mayLackResources(program, kernel.routine)) demanding_.push_back(image.nameOf(image.kernels.back().entry));
  }

  // Appends the text word by word, with the new names.
  for (std::string_view rest = text; !rest.empty();) {
    const auto wordEnd = std::ranges::find_if_not(rest, isNameCharacter);
    const size_t length = std::max<size_t>(std::string_view(rest.begin(), wordEnd).size(), 1);
    ptx_ += image.nameOf(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return images_.size() - 1;
}

// Gives a name that no other kernel or symbol of the scene has.
std::string DeviceCode::claim(std::string name) {
  while (!claimedNames_.insert(name).second) name += '_';
  return name;
}

void DeviceCode::addKernel(size_t image, Address standIn, const std::string& entry) {
  if (image >= images_.size() || kernels_.contains(standIn)) return;
  const auto found = std::ranges::find(images_[image].kernels, entry, &RecordedKernel::entry);
  if (found == images_[image].kernels.end()) return;
  RecordedKernel& kernel = kernels_[standIn] = {images_[image].nameOf(entry), claim(found->name), found->parameters};

  // The host's stand-in has the kernel's parameters, so its debug information tells their real members.
  const HostFunction* function = debug_.functionAt(standIn);
  for (size_t i = 0; function != nullptr && i < kernel.parameters.size(); ++i) {
    const auto variable = std::ranges::find(function->variables, std::optional(i), &HostVariable::parameter);
    const ParameterPart last = kernel.parameters[i].back();
    if (variable == function->variables.end() || Bytes(variable->type->size) != last.offset + last.size) continue;
    if (auto parts = scalarsOf(*variable->type, kMostParts); !parts.empty()) kernel.parameters[i] = std::move(parts);
  }
}

void DeviceCode::addSymbol(size_t image, Address standIn, const std::string& variable, bool isManaged) {
  if (image >= images_.size() || symbols_.contains(standIn)) return;
  std::string name = asWritten(demangled(variable));
  name.erase(0, name.rfind(':') + 1);
  const auto global = std::ranges::find(debug_.globals(), name, &HostVariable::name);
  const HostType* type = global != debug_.globals().end() ? global->type : nullptr;
  // The host has a pointer in a managed variable's place.
  if (type != nullptr && isManaged && type->form == HostType::Form::Pointer) type = type->inner;
  // Host code writes the hidden symbol of a reference, as it does a managed one. The object gets the plain name.
  if (type != nullptr && isReference(*type)) {
    symbols_[standIn] = {images_[image].nameOf(variable), claim(name + "_binding"), "", true, true};
    return;
  }
  symbols_[standIn] = {images_[image].nameOf(variable), claim(isUsableName(name) ? name : "symbol"),
                       type != nullptr ? spellingOf(*type) : "", isManaged};
}

void DeviceCode::fill(Recording& recording, const std::stop_token& stop) const {
  const std::string linked = sharedNames_.empty() ? ptx_ : linkDeviceCode(ptx_);
  recording.ptx = ptx_.empty() ? ""
                               : linked + "\t.file 1 \"" + std::string(kSourceName) + "\"\n\t.file 2 \"" +
                                     std::string(ptx::kLibraryName) + "\"\n";
  const std::string log = assemble(recording.ptx, demanding_, mostRegisters, stop);
  for (const auto& [standIn, kernel] : kernels_)
    recording.kernels.emplace_back(kernel).resources = resourcesIn(log, kernel.entry);
  for (const auto& [standIn, symbol] : symbols_) recording.symbols.push_back(symbol);
}

const RecordedKernel* DeviceCode::kernelAt(Address standIn) const {
  const auto found = kernels_.find(standIn);
  return found == kernels_.end() ? nullptr : &found->second;
}

Address DeviceCode::standInOf(const std::string& symbol) const {
  const auto found = std::ranges::find(symbols_, symbol, [](const auto& each) { return each.second.name; });
  return found == symbols_.end() ? 0 : found->first;
}

}  // namespace pitchlab
