// Makes jest and ts-jest forget what they have made of files that may change before the next job.
const { readFileSync } = require("node:fs");

/** @param {string} part @returns {string[]} */
function loadedFiles(part) {
  return Object.keys(require.cache).filter((file) => file.includes(part));
}

/**
 * jest keeps a transformed file until its own time changes, though the result may depend on other files. That store
 * is private, so this says whether it was found.
 * @param {object[]} projects @returns {Promise<boolean>}
 */
exports.forgetTransforms = async (projects) => {
  let hasFoundAny = false;
  for (const file of loadedFiles("/@jest/transform/build/index.js")) {
    for (const project of projects) {
      const transformer = await require(file).createScriptTransformer(project);
      hasFoundAny ||= transformer._cache?.transformedFiles?.size > 0;
      transformer._cache?.transformedFiles?.clear();
    }
  }
  return hasFoundAny;
};

/**
 * ts-jest checks types against each file as it last compiled it. So its compilers are told of what has changed. Where
 * their private parts are not as expected, ts-jest is unloaded instead, which costs seconds.
 * @param {string} checkout
 */
exports.refreshTsJest = (checkout) => {
  const loaded = loadedFiles("/node_modules/ts-jest/");
  const transformers = loaded.filter((file) => file.endsWith("/ts-jest-transformer.js"));
  try {
    for (const file of transformers) {
      for (const { compiler } of require.cache[file].exports.TsJestTransformer._cachedConfigSets) {
        refreshCompiler(compiler._compilerInstance, checkout);
      }
    }
    if (transformers.length > 0) return;
  } catch {}
  for (const file of loaded) delete require.cache[file];
};

/** @param {any} compiler @param {string} checkout */
function refreshCompiler(compiler, checkout) {
  // Such a compiler reads one file at a time, and remembers none.
  if (compiler.configSet.isolatedModules) return;
  compiler._runtimeCacheFS.clear();
  for (const [file, known] of compiler._fileContentCache) {
    if (!file.startsWith(`${checkout}/`) || file.includes("/node_modules/")) continue;
    const text = readFileSync(file, "utf8");
    if (text !== known) compiler._updateMemoryCache(text, file);
  }
}
