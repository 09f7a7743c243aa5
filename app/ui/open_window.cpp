#include "app/ui/open_window.hpp"
#include "app/cli/commands.hpp"
namespace pitchlab {
Result<Done> openWindow(const WindowOptions&) {return Failure{"x"};}
int doctorCommand(std::ostream&){return 2;}
}
