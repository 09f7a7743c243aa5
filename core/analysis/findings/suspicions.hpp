#pragma once

#include "core/analysis/findings/findings.hpp"
#include "core/analysis/findings/step_context.hpp"

// What might be wrong with one step that is no launch. Each family of mistakes has a function here and a file in
// calls/. A function looks at the step's own evidence and proposes findings with fixes; findingsOf() then tries the
// fixes.
namespace pitchlab {

// Findings whose fixes have not been tried.
using Suspicions = std::vector<Finding>;

// The severity of a suspicion that has too little evidence by itself. It is kept only if the step fails and its fix
// gets the step further, which makes it an error.
inline constexpr Severity kIfFixMends = Severity::Error;

void suspectElementsForBytes(const StepContext& context, Suspicions& found);
void suspectBytesForElements(const StepContext& context, Suspicions& found);
void suspectWrongTypes(const StepContext& context, Suspicions& found);
void suspectSwappedArguments(const StepContext& context, Suspicions& found);
void suspectPitches(const StepContext& context, Suspicions& found);
void suspectDenseAddressing(const StepContext& context, Suspicions& found);
void suspectScaledOffsets(const StepContext& context, Suspicions& found);
void suspectUnsetFields(const StepContext& context, Suspicions& found);
void suspectDirection(const StepContext& context, Suspicions& found);
void suspectMemsetValue(const StepContext& context, Suspicions& found);
void suspectSampling(const StepContext& context, Suspicions& found);
void suspectUnwrittenReads(const StepContext& context, const UnwrittenReads& reads, Suspicions& found);
void suspectUnportable(const StepContext& context, Suspicions& found);

// All the findings of a routine of cuBLAS.
std::vector<Finding> findingsOfAlgebra(const StepContext& context, const UnwrittenReads& reads);

// Changes that might mend a step whose broken rule is itself the best explanation, the likeliest first.
std::vector<Change> remediesFor(const StepContext& context, const Problem& problem);
// Other grids and blocks for a launch that CUDA refuses.
std::vector<Change> remediesForLaunch(const StepContext& context);

// The usual suspicion: one argument is wrong, and its fix is to write `mended` there.
Finding wrongArgument(const StepContext& context, FindingKind kind, std::string message, Slot argument,
                      const Access& cells, const std::string& mended);

// Sets one field of any step, such as the one that made a buffer or a texture.
Change settingField(const StepContext& context, std::string label, size_t step, std::string_view field,
                    std::string text);
// "Write 10*sizeof(float)", for a change of one argument of the step.
Change rewriting(const StepContext& context, Slot slot, const std::string& text);
// Puts other steps in the place of the current one.
Change replacingStep(const StepContext& context, std::string label, std::vector<Step> steps);
// "Use cudaMemcpy2D", for a change of the function.
Change usingCall(const StepContext& context, const Step& step);
// The bytes to light for a finding about the step as a whole.
std::vector<Access> touchedCells(const StepContext& context);
// "on line 12" in a program, and "in step 4" in a scene.
std::string placeOf(const StepContext& context, size_t step);
// Of an element, also if that is a program's struct, which is shown as bytes.
Bytes cellSizeOf(const Buffer& buffer);
// "2.5 floats"
std::string elementsText(Bytes size, const ElementType& type);

// A flat, 2D or 3D copy of the same extent as the step, between other ends. Empty if an array takes part.
std::optional<Step> sameCopyBetween(const StepContext& context, const BufferText& source,
                                    const BufferText& destination);

}  // namespace pitchlab
