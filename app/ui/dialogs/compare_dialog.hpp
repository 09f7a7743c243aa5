#pragma once

#include "app/ui/dialogs/file_dialog.hpp"
#include "core/analysis/compare/expectation.hpp"
#include "core/document/snapshot.hpp"

namespace pitchlab {

// Asks which buffer to compare, with what, and how closely. It starts from `current`, or else from what suits the
// subject, which may be null.
void showCompareDialog(const Snapshot& open, const Subject* subject, const std::optional<Expectation>& current,
                       FileDialog& files, std::function<void(Expectation)> use);

}  // namespace pitchlab
