// Runs a file as a plain script, as the other engines do; Node would wrap it as a module.
const path = process.argv[2];
require('node:vm').runInThisContext(require('node:fs').readFileSync(path, 'utf8'), { filename: path });
