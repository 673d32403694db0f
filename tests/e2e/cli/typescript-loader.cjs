// A webpack loader for TypeScript, one file at a time. The other builds use its `transpile`.
const ts = require('typescript');

function transpile(source, fileName, module) {
  const compilerOptions = { module, target: 'es2022', esModuleInterop: true, sourceMap: true, inlineSources: true };
  return ts.transpileModule(source, { fileName, compilerOptions });
}

module.exports = function load(source) {
  const { outputText, sourceMapText } = transpile(source, this.resourcePath, 'es2022');
  const map = { ...JSON.parse(sourceMapText), sources: [this.resourcePath] };
  this.callback(null, outputText.replace(/^\/\/# sourceMappingURL=.*/m, ''), map);
};
module.exports.transpile = transpile;
