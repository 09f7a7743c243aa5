#pragma once

#include <cstddef>
#include <cstdint>
#include "core/scene/json_parser.hpp"

// What the page does for the program. host.js passes each on.
extern "C" {

void pitchlabTell(const char* json);
// A JSON list of all that has happened since the last call. The caller frees it.
char* pitchlabTakeEvents();

// Whether the browser can set a running function aside and go on with it later.
bool pitchlabCanPause();
// Starts pitchlabTask() on that stack, or lets the one that runs there go on. Returns when it has paused or ended.
void pitchlabRunTask(void* stackTop);
void pitchlabPauseTask();

// Carries out a VectorCanvas's commands, and gives whether the browser could.
bool pitchlabPaint(const double* commands, size_t count, int width, int height, void* pixels);
}

namespace pitchlab {

// One message to the page. page/app.js has the list.
inline void tellPage(const Json& message) {
  pitchlabTell(message.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
}

}  // namespace pitchlab
