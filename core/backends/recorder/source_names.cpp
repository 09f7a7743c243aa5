#include "core/backends/recorder/session.hpp"
#include "core/base/numbers.hpp"
#include "core/engine/module/module.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

// Memory behind a void* or a CUdeviceptr has the type of what it is first used with.
void inferTypes(const Plan& plan, AddressBook& addresses) {
  const auto offer = [&](std::optional<BufferId> id, const std::optional<Element>& element) {
    if (id && *id < addresses.memories.size() && !addresses.memories[*id].element)
      addresses.memories[*id].element = element;
  };
  const auto elementIn = [&](std::optional<BufferId> id) {
    return id && *id < addresses.memories.size() ? addresses.memories[*id].element : std::nullopt;
  };
  // A second round carries a type back to an earlier copy.
  for (int round = 0; round < 2; ++round) {
    for (const PlannedStep& step : plan.steps) {
      if (const auto* copy = step.as<Transfer>()) {
        offer(copy->to.buffer, elementIn(copy->from.buffer));
        offer(copy->from.buffer, elementIn(copy->to.buffer));
      } else if (const auto* creation = step.as<TextureCreation>()) {
        offer(plan.textures[creation->texture].buffer, Element{plan.textures[creation->texture].texel});
      } else if (const auto* launch = step.as<Launch>()) {
        for (const PassedAddress& passed : launch->addresses) {
          if (const auto type = launch->kernel->parameters[passed.parameter].pointee())
            offer(passed.pointer.buffer, Element{*type});
        }
      }
    }
  }
}

// Host memory has the rows that its declaration has.
void setShape(Step& step, const Memory& memory, Bytes size, const ElementType& type) {
  const bool hasRows = memory.extents.size() > 1 && memory.element && memory.element->name.empty();
  const int64_t count = size / type.size();
  step.set("shape.0", std::to_string(hasRows ? memory.extents[0] : count));
  if (!hasRows || count == 0) return;
  step.set("shape.1", std::to_string(memory.extents[1]));
  if (memory.extents.size() > 2) step.set("shape.2", std::to_string(count / memory.extents[0] / memory.extents[1]));
}

// Memory that holds no whole number of elements stays bytes, and keeps the type's name for messages.
ElementType setType(Step& step, const Memory& memory, Bytes size) {
  Element element = memory.element.value_or(Element());
  if (step.call->takesValues() && !(size % element.type.size()).isZero())
    element = element.name.empty() ? Element{{}, element.type.name(), element.type.size()}
                                   : Element{{}, element.name, element.size};
  step.set(Slot{Role::Type}, element.type.name());
  step.values.packedAs = step.values.form == Values::Form::Packed ? element.type.scalar : step.values.packedAs;
  if (step.call->takesValues()) setShape(step, memory, size, element.type);
  RecordedCall recorded = *step.recorded;
  recorded.elementName = element.name;
  recorded.elementSize = element.size;
  step.recorded = Shared(std::move(recorded));
  return element.type;
}

// Replaces the placeholders in a recorded scene with the program's own names and types, each name used once.
class SourceNamer {
 public:
  SourceNamer(Scene& scene, const Plan& plan, AddressBook& addresses)
      : scene_(scene), plan_(plan), addresses_(addresses) {}

  void run(Ending& ending) {
    dropUnusedDefines();
    for (const Define& define : scene_.defines) taken_[define.name] = 1;
    for (const Buffer& buffer : plan_.buffers) {
      if (buffer.symbol != nullptr) taken_[buffer.name] = 1;
    }
    for (size_t index = 0; index < scene_.steps.size(); ++index) nameWhatIsMadeBy(index);
    for (Define& define : scene_.defines) define.expression = renamed(define.expression);
    for (Step& step : scene_.steps) {
      if (step.call->family == Family::CreateTexture) dropUsualFormat(step);
      for (auto& [path, text] : step.fields) text = path == "kernel" ? text : renamed(inElements(text));
    }
    ending.subject = renamed(ending.subject);
  }

 private:
  void dropUnusedDefines() {
    std::set<std::string, std::less<>> used;
    const auto use = [&](const std::string& text) {
      for (const std::string_view name : identifiersIn(text)) used.emplace(name);
    };
    for (const Step& step : scene_.steps) {
      for (const auto& [path, text] : step.fields) use(path == "kernel" ? "" : text);
    }
    // Each comes after those that it uses.
    for (size_t i = scene_.defines.size(); i-- > 0;)
      use(used.contains(scene_.defines[i].name) ? scene_.defines[i].expression : "");
    std::erase_if(scene_.defines, [&](const Define& define) { return !used.contains(define.name); });
  }

  void name(const std::string& placeholder, std::string_view path, const std::string& fallback) {
    if (path.ends_with(".ptr")) path.remove_suffix(4);
    const std::string wanted = isUsableName(identifierFor(path)) ? identifierFor(path) : fallback;
    std::string unused = wanted;
    while (taken_.contains(unused)) unused = wanted + "_" + std::to_string(++taken_[wanted]);
    taken_[unused] = 1;
    names_[placeholder] = unused;
  }

  void nameWhatIsMadeBy(size_t index) {
    Step& step = scene_.steps[index];
    const PlannedStep& planned = plan_.steps[index];
    const std::string own = step.field("name");
    if (step.call->family == Family::CreateTexture) {
      const auto* creation = planned.as<TextureCreation>();
      const bool isKnown = creation != nullptr && creation->texture < addresses_.textures.size();
      name(own, isKnown ? addresses_.textures[creation->texture].path : addresses_.refused[own].path,
           step.call->id == CallId::CudaCreateSurfaceObject ? "surface" : "texture");
    }
    if (step.call->has({Role::Variable}))
      name(own, step.field("variable"), step.call->id == CallId::CudaStreamCreate ? "stream" : "event");
    if (step.call->family != Family::Allocate || step.call->id == CallId::ModuleVariable) return;
    const auto* allocation = planned.as<Allocation>();
    const bool isKnown = allocation != nullptr && allocation->buffer < addresses_.memories.size();
    const Memory& memory = isKnown ? addresses_.memories[allocation->buffer] : addresses_.refused[own];
    name(own, memory.path, step.call->takesValues() ? "host" : "device");
    types_[own] = setType(step, memory, allocation != nullptr ? plan_.buffers[allocation->buffer].size : Bytes());
    if (step.call->has({Role::PitchVariable})) name(step.field("pitch"), memory.pitchPath, names_[own] + "_pitch");
  }

  void dropUsualFormat(Step& texture) const {
    const auto type =
        types_.find(parsePointer(texture.field("devPtr").empty() ? "NULL" : texture.field("devPtr")).name);
    if (type != types_.end() && type->second.name() == texture.field("channelFormat")) texture.set("channelFormat", "");
  }

  // "(char*)d + 16" reads better as "d + 4".
  std::string inElements(const std::string& text) const {
    if (!text.starts_with("(char*)_b")) return text;
    const PointerText pointer = parsePointer(text);
    const Bytes size = types_.at(pointer.name).size();
    const auto bytes = parseInteger(std::string_view(pointer.offset).substr(2));
    if (size == Bytes(1)) return pointer.name + " " + pointer.offset;
    if (!bytes || !(Bytes(*bytes) % size).isZero()) return text;
    return pointer.name + " " + pointer.offset.substr(0, 2) + std::to_string(Bytes(*bytes) / size);
  }

  std::string renamed(const std::string& text) const {
    return withIdentifiers(text, [&](std::string_view word) {
      const auto found = names_.find(word);
      return found == names_.end() ? std::string(word) : found->second;
    });
  }

  Scene& scene_;
  const Plan& plan_;
  AddressBook& addresses_;
  // With the last number that was added to each.
  std::map<std::string, int> taken_;
  std::map<std::string, std::string, std::less<>> names_;
  std::map<std::string, ElementType> types_;
};

}  // namespace

void applySourceNames(Scene& scene, Ending& ending, const Plan& plan, AddressBook& addresses) {
  inferTypes(plan, addresses);
  SourceNamer(scene, plan, addresses).run(ending);
}

}  // namespace pitchlab
