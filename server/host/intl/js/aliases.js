// Replaces outdated subtags by CLDR's aliases, as Annex C of UTS 35 describes. ICU has the data,
// but its C API has no function that applies it.
const { icu } = host;
const { appendAll, filter, includes, join, lower, map, memoize, sorted, sortedWithoutRepeats, split } =
  host.common;
const { parseLanguageId, parseTag, regionCase, scriptCase, writeLanguageId, writeTag } = host.tags;

const aliasOf = (kind, name) => icu.supplementalData('metadata', ['alias', kind, name, 'replacement']);

// `change` is icu.maximize or icu.minimize. Variants are left as they are.
function withLikelySubtags({ language, script, region, variants }, change) {
  const id = parseLanguageId(change(writeLanguageId({ language, script, region, variants: [] })));
  id.variants = variants;
  return id;
}

// Applies the rule, if there is one, for the subtags of `id` that are given.
function applyLanguageRule(id, language, region, variants) {
  const subtags = appendAll(region ? [language, regionCase(region)] : [language], variants);
  const replacement = aliasOf('language', join(subtags, '_'));
  if (replacement === undefined) return false;
  const wanted = parseTag(join(split(replacement, '_'), '-')).id;
  if (wanted.language !== 'und') id.language = wanted.language;
  id.script ??= wanted.script;
  id.region = region ? wanted.region : id.region ?? wanted.region;
  const kept = filter(id.variants, (variant) => !includes(variants, variant));
  id.variants = sortedWithoutRepeats(appendAll(kept, wanted.variants));
  return true;
}

// No rule names more than two variants, and those that name two name neighbours.
function applyVariantRule(id, language) {
  const variants = sorted(id.variants);
  for (let i = 0; i < variants.length; i++) {
    if (i > 0 && applyLanguageRule(id, language, undefined, [variants[i - 1], variants[i]])) return true;
    if (applyLanguageRule(id, language, undefined, [variants[i]])) return true;
  }
  return false;
}

// Rules that name more come first.
const replaceLanguage = (id) =>
  applyVariantRule(id, id.language) ||
  (id.region && applyLanguageRule(id, id.language, id.region, [])) ||
  applyLanguageRule(id, id.language, undefined, []) ||
  applyVariantRule(id, 'und');

// Of the successors of a country that has split, the one where the language is likeliest.
function replaceRegion(id) {
  const replacement = id.region && aliasOf('territory', regionCase(id.region));
  if (!replacement) return;
  const successors = split(lower(replacement), ' ');
  id.region = undefined;
  const likely = withLikelySubtags(id, icu.maximize).region;
  id.region = includes(successors, likely) ? likely : successors[0];
}

function canonicalizeLanguageId(id) {
  replaceRegion(id);
  while (replaceLanguage(id));
  id.script &&= lower(aliasOf('script', scriptCase(id.script)) ?? id.script);
  const variants = map(id.variants, (variant) => lower(aliasOf('variant', variant) ?? variant));
  id.variants = sortedWithoutRepeats(variants);
  return id;
}

function canonicalSubdivision(value) {
  const replacement = aliasOf('subdivision', value);
  if (replacement === undefined) return value;
  const first = lower(split(replacement, ' ')[0]);
  return first.length === 2 ? `${first}zzzz` : first; // a whole region
}

function canonicalValue(key, value) {
  if (value === '') return value;
  return key === 'rg' || key === 'sd' ? canonicalSubdivision(value) : lower(icu.keywordValue(key, value));
}

function canonicalizePairs(pairs, impliedValue) {
  const keys = $Object_keys(pairs);
  for (let i = 0; i < keys.length; i++) {
    const value = canonicalValue(keys[i], pairs[keys[i]]);
    pairs[keys[i]] = value === impliedValue ? '' : value;
  }
}

// Changes a parsed tag, and returns it.
function canonicalize(tag) {
  canonicalizeLanguageId(tag.id);
  if (tag.sourceId) canonicalizeLanguageId(tag.sourceId);
  canonicalizePairs(tag.keywords, 'true');
  canonicalizePairs(tag.fields, undefined);
  return tag;
}

const canonicalTag = memoize((text) => writeTag(canonicalize(parseTag(text))));

return { canonicalize, canonicalizeLanguageId, canonicalTag, canonicalValue, withLikelySubtags };
