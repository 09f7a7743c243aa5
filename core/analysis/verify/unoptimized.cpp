#include "core/analysis/verify/unoptimized.hpp"

#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// The driver does not optimize PTX that is meant for a debugger. It then asks for debug information, which may be
// empty.
class DebugMarker : public Compiler {
 public:
  explicit DebugMarker(Compiler& compiler) : compiler_(compiler) {}

  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override {
    Result<Compilation> made = compiler_.compile(source, nameExpressions, stop);
    if (!made || made->ptx.empty()) return made;
    made->ptx.insert(made->ptx.find('\n', made->ptx.find(".target ")), ", debug");
    made->ptx += "\n.section .debug_info { }\n.section .debug_abbrev { }\n";
    return made;
  }

 private:
  Compiler& compiler_;
};

}  // namespace

Scene withoutDriverOptimizer(Scene scene, Compiler& compiler) {
  DebugMarker marker(compiler);
  scene.compiled = {};
  return withCompiledSource(std::move(scene), marker);
}

InstructionResults tryInstructionsUnoptimized(Compiler& compiler, Device* device, const std::vector<std::string>& all) {
  DebugMarker marker(compiler);
  return tryInstructions(marker, device, all);
}

}  // namespace pitchlab
