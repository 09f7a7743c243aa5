#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {

// A surface's x counts bytes. One that counts elements is misaligned in the very next thread, unless they are bytes.
void suspectSurfaces(LaunchContext& context) {
  for (const Incident& incident : context.report.incidents) {
    if (incident.kind != IncidentKind::Misaligned || !incident.buffer) continue;
    const Buffer& array = context.at.plan().buffers[*incident.buffer];
    if (array.space != Space::Array) continue;
    const Witness& first = incident.witnesses.front();
    // The incident quotes the x.
    const std::string cause = tr("arrays.x_in_elements", threadText(context.launch, first.thread),
                                 first.isWrite ? tr("kernel.writes") : tr("kernel.reads"), incident.name, first.size);
    const std::string factor =
        first.size == array.type.size() ? "sizeof(" + array.type.name() + ")" : std::to_string(first.size.count);
    const BufferUse unused;
    const BufferEvidence evidence{*incident.buffer, array, unused, array.layout, true, {&incident}};
    context.addCause(FindingKind::WidthInElements, evidence, first, cause, tr("arrays.multiply_x", factor));
  }
}

}  // namespace pitchlab
