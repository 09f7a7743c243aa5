// Texture and surface references, which CUDA 12 removed. Each becomes a __constant__ variable that holds an object.
#include <algorithm>
#include <map>

#include "core/base/text.hpp"
#include "core/language/old_code/old_code_scan.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kFetchFunctions =
    "tex1Dfetch tex1D tex2D tex3D tex1DLayered tex2DLayered texCubemap texCubemapLayered";

// What stands in texture< > or surface< >.
struct ReferenceType {
  bool isSurface = false;
  std::string texel;
  bool readsNormalized = false;
  // The index of the token after it.
  size_t end = 0;

  // The T of tex2D<T>.
  std::string resultType() const {
    if (!readsNormalized) return texel;
    return texel.ends_with('2') || texel.ends_with('4') ? "float" + texel.substr(texel.size() - 1) : "float";
  }
};

class ReferenceSearch {
 public:
  explicit ReferenceSearch(OldCodeScan& scan) : scan_(scan) {}

  // A header's declarations may come after the uses in the main file.
  void run() {
    for (const bool wantsAliases : {true, false}) {
      for (size_t at = 0; at < scan_.size(); ++at) {
        const auto type = typeAt(at);
        if (type && wantsAliases) takeAlias(at, *type);
        if (type && !wantsAliases) takeDeclaration(at, *type);
      }
    }
    for (size_t at = 0; at < scan_.size() && !references_.empty(); ++at) {
      if (scan_.word(at).starts_with("cudaBind") && scan_.isCall(at)) noteBinding(at);
      if (scan_.word(at) == "cudaUnbindTexture" && scan_.isCall(at)) noteUnbinding(at);
      if (isAmong(scan_.word(at), kFetchFunctions) && scan_.word(at + 1) == "(") noteFetch(at);
    }
  }

 private:
  std::optional<ReferenceType> typeAt(size_t at) const {
    const std::string_view word = scan_.word(at);
    if (const auto alias = aliases_.find(word); alias != aliases_.end()) {
      ReferenceType type = alias->second;
      type.end = at + 1;
      return type;
    }
    if (!isAmong(word, "texture surface") || scan_.word(at + 1) != "<" || isAmong(scan_.word(at - 1), ". -> ::"))
      return std::nullopt;
    size_t close = at + 2;
    while (scan_.isName(close) || isAmong(scan_.word(close), ", :: 1 2 3")) ++close;
    if (scan_.word(close) != ">" || close == at + 2 || isOwnTemplate(word)) return std::nullopt;
    const Tokens inside = scan_.tokens().subspan(at + 2, close - at - 2);
    return ReferenceType{word == "surface", excerpt(spelled(inside.first(indexOf(inside, ",")))),
                         hasToken(inside, "cudaReadModeNormalizedFloat"), close + 1};
  }

  bool isOwnTemplate(std::string_view name) const {
    const auto declares = [&](const Token& one, const Token& next) {
      return next == name && isAmong(one.text, "struct class using");
    };
    return scan_.isOwn(name) && std::ranges::adjacent_find(scan_.tokens(), declares) != scan_.tokens().end();
  }

  void takeAlias(size_t at, const ReferenceType& type) {
    scan_.found.headers.insert("references.h");
    if (scan_.word(at - 1) == "typedef") aliases_.emplace(scan_.word(type.end), type);
    if (scan_.word(at - 3) == "using") aliases_.emplace(scan_.word(at - 2), type);
  }

  // A parameter is no reference of its own, but its fetches have its type.
  void takeDeclaration(size_t at, const ReferenceType& type) {
    const size_t first = type.end + (scan_.word(type.end) == "&" ? 1 : 0);
    if (!scan_.isName(first) || scan_.word(at - 1) == "typedef") return;
    references_.emplace(scan_.word(first), type);
    const std::string_view before = scan_.word(at - (scan_.word(at - 1) == "const" ? 2 : 1));
    if (isAmong(before, "( ,") || !isAmong(scan_.word(first + 1), "; , #")) return;
    scan_.insertBefore(at, "__constant__ ");
    std::vector<std::string> names{excerpt(scan_.word(first))};
    for (size_t next = first + 2; scan_.word(next - 1) == "," && scan_.isName(next); next += 2) {
      references_.emplace(scan_.word(next), type);
      names.push_back(excerpt(scan_.word(next)));
    }
    scan_.note(at, tr(type.isSurface ? "outdated.surface_declared" : "outdated.texture_declared", joined(names, ", ")));
  }

  static std::string withoutAddress(const std::string& argument) {
    return argument.substr(argument.starts_with('&') ? 1 : 0);
  }

  // What the program assigns to the reference's members, as assignments to a cudaTextureDesc.
  std::string samplerOf(const std::string& name) const {
    std::map<std::string, std::string> members;
    const Tokens tokens = scan_.tokens();
    for (size_t at = 0; at < scan_.size(); ++at) {
      if (scan_.word(at) != name || scan_.word(at + 1) != ".") continue;
      const Tokens rest = tokens.subspan(at + 2);
      const std::vector<Tokens> sides = splitTokens(rest.first(indexOf(rest, ";")), "=");
      if (sides.size() < 2 || !isAmong(scan_.word(at + 2), "normalized filterMode addressMode")) continue;
      const std::string member = excerpt(spelled(sides.front()));
      members.emplace(member == "normalized" ? "normalizedCoords" : member, excerpt(spelled(sides.back())));
    }
    // A reference clamps unless it is told otherwise. A description that is all zeros wraps normalized coordinates.
    if (members.contains("normalizedCoords") && !isAmong(members["normalizedCoords"], "0 false")) {
      for (const char* mode : {"addressMode[0]", "addressMode[1]"}) members.emplace(mode, "cudaAddressModeClamp");
    }
    if (references_.contains(name) && references_.at(name).readsNormalized)
      members.emplace("readMode", "cudaReadModeNormalizedFloat");
    std::string code = "cudaTextureDesc sampler = {}; ";
    for (const auto& [member, value] : members)
      code.append("sampler.").append(member).append(" = ").append(value).append("; ");
    return code;
  }

  // The arguments are the offset, the reference, the pointer, perhaps a format, and then the sizes.
  std::string memoryOf(std::vector<std::string> arguments, bool isPitched) const {
    const auto known = references_.find(withoutAddress(arguments[1]));
    const std::string texel = known != references_.end() ? known->second.texel : "T";
    if (arguments.size() == 3) arguments.emplace_back("sizeInBytes");
    if (arguments.size() == (isPitched ? 6 : 4))
      arguments.insert(arguments.begin() + 3, "cudaCreateChannelDesc<" + texel + ">()");
    arguments[3] = withoutAddress(arguments[3]);
    const std::vector<std::string_view> members =
        splitAt(isPitched ? "devPtr desc width height pitchInBytes" : "devPtr desc sizeInBytes", " ");
    std::string code = isPitched ? "cudaResourceTypePitch2D; " : "cudaResourceTypeLinear; ";
    for (size_t i = 0; i < members.size() && i + 2 < arguments.size(); ++i) {
      code.append(isPitched ? "resource.res.pitch2D." : "resource.res.linear.").append(members[i]);
      code.append(" = ").append(arguments[i + 2]).append("; ");
    }
    return code;
  }

  void noteBinding(size_t at) {
    const std::string_view function = scan_.word(at);
    const std::vector<std::string> arguments = scan_.arguments(at + 1);
    const bool isOnArray = function.ends_with("ToArray");
    if (arguments.size() < (isOnArray ? 2 : 3) || function.ends_with("MipmappedArray")) return;
    const std::string name = withoutAddress(arguments[isOnArray ? 0 : 1]);
    std::string code = "cudaResourceDesc resource = {}; resource.resType = ";
    code += isOnArray ? "cudaResourceTypeArray; resource.res.array.array = " + arguments[1] + "; "
                      : memoryOf(arguments, function.ends_with("2D"));
    if (function == "cudaBindSurfaceToArray") {
      code += "cudaCreateSurfaceObject(&" + name + ", &resource);";
    } else {
      code += samplerOf(name) + "cudaCreateTextureObject(&" + name + ", &resource, &sampler, NULL);";
    }
    scan_.note(at, tr("outdated.bound", function, code));
  }

  void noteUnbinding(size_t at) {
    const std::string name = withoutAddress(joined(scan_.arguments(at + 1), ", "));
    scan_.note(at, tr("outdated.bound", scan_.word(at), "cudaDestroyTextureObject(" + name + ");"));
  }

  void noteFetch(size_t at) {
    const auto reference = references_.find(scan_.word(at + 2));
    if (reference == references_.end()) return;
    const std::string function = std::string(scan_.word(at)) + "<" + reference->second.resultType() + ">";
    scan_.noteOnce(at, function + reference->first, tr("outdated.fetch", callText(function, scan_.arguments(at + 1))));
  }

  OldCodeScan& scan_;
  std::map<std::string, ReferenceType, std::less<>> aliases_;
  std::map<std::string, ReferenceType, std::less<>> references_;
};

}  // namespace

void findReferences(OldCodeScan& scan) { ReferenceSearch(scan).run(); }

}  // namespace pitchlab
