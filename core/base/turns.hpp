#pragma once

namespace pitchlab {

// Long work in the background calls this every millisecond or so, with no lock held. Where there is only one thread, as
// in a browser, the window gets its turn here. It may throw OutOfMemory. The platform defines it.
void letWindowDraw();

// Thrown by work in the background that needs a file which a browser is still fetching. It is no failure, and so no
// std::exception: the work is started again a little later.
struct StillOnItsWay {};

}  // namespace pitchlab
