// Emscripten's library for the functions of host.hpp. The page has put its side of them in Module.host.
addToLibrary({
  pitchlabTell__sig: "vp",
  pitchlabTell__deps: ["$UTF8ToString"],
  pitchlabTell: (json) => Module.host.tell(JSON.parse(UTF8ToString(json))),

  pitchlabTakeEvents__sig: "p",
  pitchlabTakeEvents__deps: ["$stringToNewUTF8"],
  pitchlabTakeEvents: () => stringToNewUTF8(JSON.stringify(Module.host.takeEvents())),

  pitchlabCanPause: () => Module.host.tasks.canPause,

  // The address arrives as a BigInt, since a conversion would stand between the program and the browser's pausing.
  pitchlabRunTask__postset: "if (Module.host) _pitchlabRunTask = Module.host.tasks.pausing(_pitchlabRunTask);",
  pitchlabRunTask: (stackTop) => Module.host.tasks.run(Number(stackTop)),

  pitchlabPauseTask__postset: "if (Module.host) _pitchlabPauseTask = Module.host.tasks.pausing(_pitchlabPauseTask);",
  pitchlabPauseTask: () => Module.host.tasks.pause(),

  pitchlabPaint__sig: "ippiip",
  pitchlabPaint: (commands, count, width, height, pixels) =>
    Module.host.paint(new Float64Array(HEAPU8.buffer, commands, count), width, height, pixels),
});
