// Preloaded in the runs that have an optimizer; see assertOptimized in harness.js.
globalThis.mustOptimize = true;
