#include <algorithm>
#include <cmath>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/program/code.hpp"
#include "core/scene/expression.hpp"

namespace pitchlab {
namespace {

class StepWriter {
 public:
  StepWriter(const Scene& scene, const Plan& plan, size_t index)
      : scene_(scene), plan_(plan), step_(scene.steps[index]), planned_(plan.steps[index]), call_(*step_.call) {}

  StepCode write() {
    if (call_.family == Family::Allocate) {
      writeAllocation();
    } else if (call_.family == Family::CreateTexture) {
      writeTexture();
    } else if (call_.family == Family::Fetch) {
      writeFetch();
    } else if (call_.structName.empty()) {
      CodeLine arguments;
      for (const Parameter& parameter : call_.parameters) arguments.push_back(spanOf(parameter));
      writeCall(arguments);
    } else {
      const std::string variable = declareStruct(call_.structName, "p");
      for (const Parameter& parameter : call_.parameters) assign(variable + "." + memberOf(parameter), parameter);
      writeCall({{"&" + variable}});
    }
    return std::move(code_);
  }

 private:
  std::string castFor(const Parameter& parameter) const {
    const bool isDriver = call_.api == Api::Driver;
    if (parameter.kind == Kind::Pointer) return isDriver && parameter.path.ends_with("Device") ? "(CUdeviceptr)" : "";
    if (parameter.kind != Kind::Array) return "";
    const auto& buffer = planned_.arguments[parameter.slot].pointer.buffer;
    if (isDriver) return "(CUarray)";
    return buffer && plan_.buffers[*buffer].space != Space::Array ? "(cudaArray_t)" : "";
  }

  CodeSpan spanOf(const Parameter& parameter) const {
    std::string text = step_.field(parameter.path);
    if (text.empty()) text = parameter.defaultText();
    if (parameter.kind == Kind::Real) text = floatLiteral(planned_.arguments[parameter.slot].real);
    const std::string cast = castFor(parameter);
    return {cast.empty() || isUsableName(text) ? cast + text : cast + "(" + text + ")", parameter.slot};
  }

  CodeSpan spanOf(Role role) const { return spanOf(*call_.find(Slot{role})); }

  static std::string memberOf(const Parameter& parameter) {
    if (!parameter.isListItem()) return parameter.path;
    const auto axis = static_cast<size_t>(parameter.part().front() - '0');
    constexpr std::array kExtent{".width", ".height", ".depth"};
    constexpr std::array kPosition{".x", ".y", ".z"};
    return std::string(parameter.parent()) + (parameter.parent() == "extent" ? kExtent : kPosition).at(axis);
  }

  std::string declareStruct(std::string_view type, const std::string& preferredName) {
    const std::string variable = nameNotIn(scene_, preferredName);
    code_.setup.push_back({{std::string(type) + " " + variable + " = {};"}});
    return variable;
  }

  void assign(const std::string& member, const Parameter& parameter) {
    if (step_.field(parameter.path).empty()) return;
    code_.setup.push_back({{member + " = " + spanOf(parameter).text + ";", parameter.slot}});
  }

  void writeCall(const CodeLine& arguments) {
    code_.call = {{std::string(call_.name) + "("}};
    for (const CodeSpan& argument : arguments) {
      if (code_.call.size() > 1) code_.call.push_back({", "});
      addArgument(argument);
    }
    code_.call.push_back({")"});
  }

  // The terms added to a 2D call's pointer are its y and x, and are tied to those.
  void addArgument(const CodeSpan& span) {
    const bool isPointer = span.argument && span.argument->role == Role::Pointer;
    const Parameter* pitch = isPointer ? call_.find(Slot{Role::Pitch, span.argument->side}) : nullptr;
    if (pitch == nullptr) {
      code_.call.push_back(span);
      return;
    }
    const std::string timesPitch = "*" + asSecondFactor(step_.field(pitch->path));
    const std::vector<std::string> terms = termsOf(span.text);
    code_.call.push_back({terms.front(), span.argument});
    for (const std::string& term : std::span(terms).subspan(1)) {
      code_.call.push_back({term, Slot{trimmed(term).ends_with(timesPitch) ? Role::Y : Role::X, pitch->slot.side}});
    }
  }

  std::string hostSize() const {
    std::string size = "sizeof(" + step_.field("type") + ")";
    for (const char* axis : {"shape.0", "shape.1", "shape.2"}) {
      if (!step_.field(axis).empty()) size += "*" + asSecondFactor(step_.field(axis));
    }
    return size;
  }

  CodeSpan extent() const {
    return {"make_cudaExtent(" + spanOf(Role::Width).text + ", " + spanOf(Role::Height).text + ", " +
            spanOf(Role::Depth).text + ")"};
  }

  void writeArrayAllocation(const std::string& name) {
    const std::string format = nameNotIn(scene_, "format");
    code_.declarations.push_back({{"cudaArray_t " + name + " = NULL;"}});
    code_.setup.push_back(
        {{"cudaChannelFormatDesc " + format + " = cudaCreateChannelDesc<" + step_.field("type") + ">();"}});
    if (call_.id == CallId::CudaMalloc3DArray) {
      writeCall({{"&" + name}, {"&" + format}, extent()});
    } else {
      writeCall({{"&" + name}, {"&" + format}, spanOf(Role::Width), spanOf(Role::Height)});
    }
  }

  void writeAllocation() {
    const std::string& name = step_.field("name");
    const std::string pointerType = step_.field("type") + "*";
    if (call_.id == CallId::CudaMallocArray || call_.id == CallId::CudaMalloc3DArray) {
      writeArrayAllocation(name);
      return;
    }
    std::string pitch = step_.field("pitch");
    if (call_.id == CallId::CudaMalloc3D) {
      const std::string volume = nameNotIn(scene_, name + "Volume");
      code_.declarations.push_back({{"cudaPitchedPtr " + volume + " = {};"}});
      code_.declarations.push_back({{pointerType + "& " + name + " = (" + pointerType + "&)" + volume + ".ptr;"}});
      if (!pitch.empty()) code_.declarations.push_back({{"size_t& " + pitch + " = " + volume + ".pitch;"}});
      writeCall({{"&" + volume}, extent()});
      return;
    }
    code_.declarations.push_back({{pointerType + " " + name + " = NULL;"}});
    if (call_.id == CallId::Malloc) {
      code_.call = {{name + " = (" + pointerType + ")malloc(" + hostSize() + ")"}};
      return;
    }
    CodeLine arguments{{(call_.api == Api::Driver ? "(CUdeviceptr*)&" : "&") + name}};
    if (call_.has({Role::PitchVariable})) {
      if (pitch.empty()) pitch = nameNotIn(scene_, name + "Pitch");
      code_.declarations.push_back({{"size_t " + pitch + " = 0;"}});
      arguments.push_back({"&" + pitch});
    }
    if (call_.takesValues()) arguments.push_back({hostSize()});
    for (const Role role : {Role::Width, Role::Height, Role::AccessSize}) {
      if (call_.has({role})) arguments.push_back(spanOf(role));
    }
    writeCall(arguments);
  }

  void writeResource(const std::string& variable) {
    const auto resource = planned_.arguments.choice<ResourceType>({Role::ResourceType});
    assign(variable + ".resType", *call_.find("resType"));
    if (resource == ResourceType::Array) {
      assign(variable + ".res.array.array", *call_.find("array"));
      return;
    }
    const std::string members = variable + (resource == ResourceType::Linear ? ".res.linear." : ".res.pitch2D.");
    const auto& buffer = planned_.arguments.pointer(Role::Pointer, Side::Source).buffer;
    assign(members + "devPtr", *call_.find("devPtr"));
    code_.setup.push_back({{members + "desc = cudaCreateChannelDesc<" +
                            (buffer ? plan_.buffers[*buffer].type.name() : "float") + ">();"}});
    for (const std::string member : {"sizeInBytes", "width", "height", "pitchInBytes"}) {
      if ((member == "sizeInBytes") == (resource == ResourceType::Linear))
        assign(members + member, *call_.find(member));
    }
  }

  void writeTexture() {
    code_.declarations.push_back({{"cudaTextureObject_t " + step_.field("name") + " = 0;"}});
    const std::string resource = declareStruct("cudaResourceDesc", "r");
    writeResource(resource);
    const std::string sampler = declareStruct("cudaTextureDesc", "t");
    for (const Parameter& parameter : call_.parameters) {
      const Role role = parameter.slot.role;
      if (role >= Role::AddressMode && role <= Role::Border) assign(sampler + "." + parameter.label(), parameter);
    }
    writeCall({{"&" + step_.field("name")}, {"&" + resource}, {"&" + sampler}, {"NULL"}});
  }

  void writeFetch() {
    const std::string type = plan_.buffers[std::get<Fetch>(planned_.operation).result].type.name();
    constexpr std::array kCoordinates{", x)", ", x, y)", ", x, y, z)"};
    code_.call = {{step_.field("name") + "[i] = " + std::string(call_.name) + "<" + type + ">(" + step_.field("tex") +
                   kCoordinates.at(fetchDimensions(call_.id) - 1)}};
  }

  const Scene& scene_;
  const Plan& plan_;
  const Step& step_;
  const PlannedStep& planned_;
  const CallInfo& call_;
  StepCode code_;
};

}  // namespace

Code StepCode::statements() const {
  Code all = declarations;
  all.insert(all.end(), setup.begin(), setup.end());
  all.push_back(call);
  all.back().push_back({";"});
  return all;
}

StepCode codeOfStep(const Scene& scene, const Plan& plan, size_t step) { return StepWriter(scene, plan, step).write(); }

std::string plainText(const Code& code) {
  std::string text;
  for (const CodeLine& line : code) {
    for (const CodeSpan& span : line) text += span.text;
    text += '\n';
  }
  return text;
}

std::string nameNotIn(const Scene& scene, std::string name) {
  const auto declares = [&](const Step& step) { return step.field("name") == name || step.field("pitch") == name; };
  while (scene.findDefine(name) != nullptr || std::ranges::any_of(scene.steps, declares)) name += '_';
  return name;
}

std::string floatLiteral(double value) {
  const auto single = static_cast<float>(value);
  if (std::isinf(single)) return single > 0 ? "INFINITY" : "-INFINITY";
  const std::string text = exactText(single);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

}  // namespace pitchlab
