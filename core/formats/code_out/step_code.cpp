#include "core/formats/code_out/step_code.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

// The members of cudaTextureDesc.
constexpr std::array kSamplerRoles{Role::AddressMode, Role::Filter,         Role::ReadMode,
                                   Role::Normalized,  Role::Border,         Role::LevelOfDetail,
                                   Role::Anisotropy,  Role::ExactTrilinear, Role::Seamless};

// The template gives no format for halves.
std::string channelFormatCode(const ElementType& type) {
  if (type.scalar != Scalar::Half) return "cudaCreateChannelDesc<" + type.name() + ">()";
  return "cudaCreateChannelDescHalf" + (type.isVector ? std::to_string(type.channels) : "") + "()";
}

CodeLine operator+(CodeLine first, const CodeLine& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// function(a, b, c)
CodeLine applied(std::string_view function, const Code& arguments) {
  CodeLine line{{std::string(function) + "("}};
  for (const CodeLine& argument : arguments) {
    if (line.size() > 1) line.push_back({", "});
    line = std::move(line) + argument;
  }
  line.push_back({")"});
  return line;
}

// Writes one step as the C++ that a programmer would write for it. Arguments keep the user's own text wherever C gives
// it the same value, and mistakes are kept too: casts are added so that a wrong call still compiles, and fails as the
// scene does.
class StepWriter {
 public:
  StepWriter(const Step& step, const PlannedStep& planned, const Plan& plan, CodeScope& scope)
      : plan_(plan), step_(step), planned_(planned), call_(*step.call), scope_(scope) {}

  Code write() {
    if (call_.family == Family::Allocate) {
      writeAllocation();
    } else if (call_.family == Family::CreateTexture) {
      writeTexture();
    } else if (call_.family == Family::Order && call_.has({Role::Name})) {
      writeHandle();
    } else if (call_.id == CallId::CudaMemset3D) {
      Code members;
      for (const Role role : {Role::Pointer, Role::Pitch, Role::XSize, Role::YSize})
        members.push_back({spanOf({role, Side::Destination})});
      writeCall({applied("make_cudaPitchedPtr", members), {spanOf({Role::FillValue})}, extent()});
    } else if (call_.structName.empty()) {
      Code arguments;
      for (const Parameter& parameter : call_.parameters) {
        if (parameter.isPassed()) arguments.push_back(withOffsets(spanOf(parameter.slot)));
      }
      writeCall(arguments);
    } else {
      const std::string variable = declareStruct(call_.structName, "copy");
      for (const Parameter& parameter : call_.parameters) {
        if (parameter.isPassed()) assign(variable + "." + memberOf(parameter), parameter);
      }
      writeCall({{{"&" + variable}}});
    }
    return std::move(code_);
  }

 private:
  void line(std::string text) { code_.push_back({{std::move(text)}}); }

  // What C++ needs before it takes that pointer for the parameter. Mostly nothing.
  std::string castFor(const Parameter& parameter, const std::string& name, const std::string& text) const {
    const bool takesArray = parameter.kind == Kind::Array;
    if (call_.api == Api::Driver && parameter.slot.role != Role::HostPointer && !parameter.path.ends_with("Host"))
      return takesArray ? "(CUarray)" : "(CUdeviceptr)";
    if (takesArray && !name.empty() && (!scope_.arrays.contains(name) || !isUsableName(text))) return "(cudaArray_t)";
    const auto& buffer = planned_.arguments[parameter.slot].pointer.buffer;
    return parameter.kind == Kind::Pointer && buffer && plan_.buffers[*buffer].symbol != nullptr ? "(void*)" : "";
  }

  bool takesMipmap(const Parameter& parameter) const {
    const auto resource = planned_.arguments.choice<ResourceType>({Role::ResourceType});
    return parameter.path == "mipmappedArray" ||
           (parameter.kind == Kind::Array && resource == ResourceType::MipmappedArray);
  }

  std::string pointerText(const Parameter& parameter, const std::string& given) const {
    // A symbol in quotes or in a namespace.
    if (trimmed(given).starts_with('"') || given.find("::") != std::string::npos) return given;
    const std::string text = scope_.pointerInC(given, planned_.arguments[parameter.slot].pointer);
    if (takesMipmap(parameter))
      return scope_.mipmappedArrays.contains(text) || text == "NULL" ? text : "(cudaMipmappedArray_t)(" + text + ")";
    if (parameter.kind == Kind::Array && scope_.mipmappedArrays.contains(text))
      return castFor(parameter, {}, text) + "pitchlab::firstLevelOf(" + text + ")";
    const std::string cast = castFor(parameter, parsePointer(given).name, text);
    return cast.empty() || isUsableName(text) ? cast + text : cast + "(" + text + ")";
  }

  CodeSpan spanOf(Slot slot) const {
    const Parameter& parameter = *call_.find(slot);
    const Argument& argument = planned_.arguments[slot];
    std::string text = withoutControlCharacters(step_.field(parameter.path));
    if (text.empty()) text = parameter.defaultText();
    if (parameter.kind == Kind::Real) text = floatLiteral(argument.real);
    if (parameter.kind == Kind::Integer && !scope_.variables.meansTheSameInC(text))
      text = std::to_string(argument.number);
    return {parameter.namesMemory() ? pointerText(parameter, text) : text, slot};
  }

  // "extent.width" for the path "extent.0".
  static std::string memberOf(const Parameter& parameter) {
    if (!parameter.isListItem()) return parameter.path;
    const auto axis = static_cast<size_t>(parameter.part().front() - '0');
    constexpr std::array kExtent{".width", ".height", ".depth"};
    constexpr std::array kPosition{".x", ".y", ".z"};
    return std::string(parameter.parent()) + (parameter.parent() == "extent" ? kExtent : kPosition).at(axis);
  }

  std::string declareStruct(std::string_view type, const std::string& preferredName) {
    const std::string variable = scope_.names.claim(preferredName);
    line(std::string(type) + " " + variable + " = {};");
    return variable;
  }

  // A member that the scene leaves out stays zero.
  void assign(const std::string& member, const Parameter& parameter) {
    if (step_.field(parameter.path).empty()) return;
    code_.push_back({{member + " = " + spanOf(parameter.slot).text + ";", parameter.slot}});
  }

  void writeCall(Code arguments) {
    if (call_.hasAsyncForm() && planned_.stream()) arguments.push_back({spanOf({Role::Stream})});
    const bool hasStatus = call_.api != Api::C;
    code_.push_back((hasStatus ? CodeLine{{"CHECK("}} : CodeLine()) + applied(step_.function(), arguments) +
                    CodeLine{{hasStatus ? ");" : ";"}});
  }

  // The terms added to a 2D call's pointer are its y and x, and are tied to those.
  CodeLine withOffsets(const CodeSpan& span) const {
    const bool isPointer = span.argument && span.argument->role == Role::Pointer;
    const Parameter* pitch = isPointer ? call_.find(Slot{Role::Pitch, span.argument->side}) : nullptr;
    if (pitch == nullptr) return {span};
    const std::string timesPitch = "*" + asSecondFactor(step_.field(pitch->path));
    const std::vector<std::string> terms = termsOf(span.text);
    CodeLine spans{{terms.front(), span.argument}};
    for (const std::string& term : std::span(terms).subspan(1)) {
      spans.push_back({term, Slot{trimmed(term).ends_with(timesPitch) ? Role::Y : Role::X, pitch->slot.side}});
    }
    return spans;
  }

  CodeLine hostSize() const {
    CodeLine size{{"sizeof(" + step_.field("type") + ")"}};
    for (int axis = 0; axis < 3; ++axis) {
      const Slot slot{Role::Shape, Side::Neither, axis};
      if (!step_.field(slot).empty())
        size = std::move(size) + CodeLine{{"*"}, {asSecondFactor(spanOf(slot).text), slot}};
    }
    return size;
  }

  CodeLine extent() const {
    return applied("make_cudaExtent", {{spanOf({Role::Width})}, {spanOf({Role::Height})}, {spanOf({Role::Depth})}});
  }

  void writeArrayAllocation(const std::string& name) {
    const std::string format = scope_.names.claim(name + "Format");
    scope_.arrays.insert(name);
    const bool isMipmapped = call_.has({Role::Level});
    if (isMipmapped) scope_.mipmappedArrays.insert(name);
    const ElementType type = parseElementType(step_.field("type")).value_or(ElementType());
    line("cudaChannelFormatDesc " + format + " = " + channelFormatCode(type) + ";");
    line((isMipmapped ? "cudaMipmappedArray_t " : "cudaArray_t ") + name + " = NULL;");
    Code arguments{{{"&" + name}}, {{"&" + format}}};
    if (call_.has({Role::Depth})) {
      arguments.push_back(extent());
    } else {
      arguments.insert(arguments.end(), {{spanOf({Role::Width})}, {spanOf({Role::Height})}});
    }
    if (isMipmapped) arguments.push_back({spanOf({Role::Level})});
    if (!step_.field("flags").empty()) arguments.push_back({spanOf({Role::ArrayFlags})});
    writeCall(arguments);
  }

  // A scene may use one pitch variable for several allocations.
  void setPitch(const std::string& pitch, const std::string& value) {
    line((scope_.pitchVariables.insert(pitch).second ? "size_t " : "") + pitch + " = " + value + ";");
  }

  void writeAllocation() {
    const std::string& name = step_.field("name");
    const std::string pointerType = step_.field("type") + "*";
    std::string pitch = step_.field("pitch");
    if (call_.makesArray()) {
      writeArrayAllocation(name);
    } else if (call_.id == CallId::CudaGetMipmappedArrayLevel) {
      scope_.arrays.insert(name);
      line("cudaArray_t " + name + " = NULL;");
      writeCall({{{"&" + name}}, {spanOf({Role::Array, Side::Source})}, {spanOf({Role::Level})}});
    } else if (call_.id == CallId::Malloc) {
      code_.push_back(CodeLine{{pointerType + " " + name + " = (" + pointerType + ")"}} +
                      applied("malloc", {hostSize()}) + CodeLine{{";"}});
    } else if (call_.id == CallId::CudaMalloc3D) {
      const std::string volume = declareStruct("cudaPitchedPtr", name + "Volume");
      writeCall({{{"&" + volume}}, extent()});
      line(pointerType + " " + name + " = (" + pointerType + ")" + volume + ".ptr;");
      if (!pitch.empty()) setPitch(pitch, volume + ".pitch");
    } else {
      line(pointerType + " " + name + " = NULL;");
      Code arguments{{{(call_.api == Api::Driver ? "(CUdeviceptr*)&" : "&") + name}}};
      if (call_.has({Role::PitchVariable})) {
        if (pitch.empty()) pitch = scope_.names.claim(name + "Pitch");
        // A call that fails does not set the pitch, and the scene takes it for 0.
        if (!scope_.pitchVariables.contains(pitch) || !planned_.verdict.succeeds()) setPitch(pitch, "0");
        arguments.push_back({{"&" + pitch, Slot{Role::Pitch, Side::Source}}});
      }
      if (call_.takesValues()) arguments.push_back(hostSize());
      for (const Role role : {Role::Width, Role::Height, Role::AccessSize, Role::Stream}) {
        if (call_.has({role})) arguments.push_back({spanOf({role})});
      }
      writeCall(arguments);
    }
  }

  // A stream or an event.
  void writeHandle() {
    const std::string& name = step_.field("name");
    line((call_.id == CallId::CudaEventCreate ? "cudaEvent_t " : "cudaStream_t ") + name + " = NULL;");
    if (planned_.arguments.number(Role::StreamFlags) == 0) return writeCall({{{"&" + name}}});
    code_.push_back(CodeLine{{"CHECK("}} +
                    applied("cudaStreamCreateWithFlags", {{{"&" + name}}, {spanOf({Role::StreamFlags})}}) +
                    CodeLine{{");"}});
  }

  // Only the members of the union that the type of resource has.
  void writeResource(const std::string& variable) {
    const auto resource = planned_.arguments.choice<ResourceType>({Role::ResourceType});
    assign(variable + ".resType", *call_.find("resType"));
    if (isArrayResource(resource))
      assign(variable + (resource == ResourceType::Array ? ".res.array.array" : ".res.mipmap.mipmap"),
             *call_.find("array"));
    if (isArrayResource(resource) || !call_.has({Role::Pointer, Side::Source})) return;
    const std::string members = variable + (resource == ResourceType::Linear ? ".res.linear." : ".res.pitch2D.");
    const auto& buffer = planned_.arguments.pointer(Role::Pointer, Side::Source).buffer;
    assign(members + "devPtr", *call_.find("devPtr"));
    line(members + "desc = " +
         channelFormatCode(buffer ? texelTypeOf(planned_.arguments, plan_.buffers[*buffer])
                                  : ElementType{Scalar::Float}) +
         ";");
    for (const std::string member : {"sizeInBytes", "width", "height", "pitchInBytes"}) {
      if ((member == "sizeInBytes") == (resource == ResourceType::Linear))
        assign(members + member, *call_.find(member));
    }
  }

  void writeTexture() {
    const std::string resource = declareStruct("cudaResourceDesc", "resource");
    writeResource(resource);
    if (call_.id == CallId::CudaCreateSurfaceObject) {
      line("cudaSurfaceObject_t " + step_.field("name") + " = 0;");
      return writeCall({{{"&" + step_.field("name")}}, {{"&" + resource}}});
    }
    const std::string sampler = declareStruct("cudaTextureDesc", "sampler");
    for (const Parameter& parameter : call_.parameters) {
      if (std::ranges::count(kSamplerRoles, parameter.slot.role) > 0)
        assign(sampler + "." + parameter.label(), parameter);
    }
    line("cudaTextureObject_t " + step_.field("name") + " = 0;");
    writeCall({{{"&" + step_.field("name")}}, {{"&" + resource}}, {{"&" + sampler}}, {{"NULL"}}});
  }

  const Plan& plan_;
  const Step& step_;
  const PlannedStep& planned_;
  const CallInfo& call_;
  CodeScope& scope_;
  Code code_;
};

}  // namespace

std::string CodeScope::pointerInC(const std::string& text, const Pointer& planned) {
  const PointerText parts = parsePointer(text);
  if (parts.offset.empty() || (!arrays.contains(parts.name) && variables.meansTheSameInC(parts.offset))) return text;
  return "(char*)" + parts.name + " + " + std::to_string(planned.offset.count);
}

Code statementsOf(const Step& step, const PlannedStep& planned, const Plan& plan, CodeScope& scope) {
  return StepWriter(step, planned, plan, scope).write();
}

}  // namespace pitchlab
