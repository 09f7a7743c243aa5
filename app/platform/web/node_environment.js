// Emscripten keeps the environment of Node.js from the program, unless it is handed over.
Module.preRun = [() => Object.assign(Module.ENV, process.env)];
