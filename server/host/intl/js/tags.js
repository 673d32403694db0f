// Parses and writes Unicode locale identifiers (UTS 35), as strictly as ECMA-402 wants.
// A parsed tag is all in lower case, and a subtag that it lacks is undefined.
const {
  append, filter, find, isDigit, isLetter, isLetterOrDigit, isMadeOf, join, lower, map, slice,
  sorted, sortedWithoutRepeats, split, upper,
} = host.common;

const isLanguage = (text) => isMadeOf(text, isLetter, 2, 8) && text.length !== 4;
const isScript = (text) => isMadeOf(text, isLetter, 4, 4);
const isRegion = (text) => isMadeOf(text, isLetter, 2, 2) || isMadeOf(text, isDigit, 3, 3);
const isVariant = (text) =>
  isMadeOf(text, isLetterOrDigit, 4, 8) && (text.length > 4 || isDigit(text[0]));
const isSingleton = (text) => isMadeOf(text, isLetterOrDigit, 1, 1);
const isKeywordKey = (text) => isMadeOf(text, isLetterOrDigit, 2, 2) && isLetter(text[1]);
const isFieldKey = (text) => text.length === 2 && isLetter(text[0]) && isDigit(text[1]);
const isValuePart = (text) => isMadeOf(text, isLetterOrDigit, 3, 8);
const isOtherPart = (text) => isMadeOf(text, isLetterOrDigit, 2, 8);
const isPrivatePart = (text) => isMadeOf(text, isLetterOrDigit, 1, 8);

const isMadeOfSubtags = (text, isValid) =>
  find(split(text, '-'), (subtag) => !isValid(subtag)) === undefined;
const isKeywordValue = (text) => isMadeOfSubtags(text, isValuePart);
const hasRepeats = (array) => sortedWithoutRepeats(array).length < array.length;
const areVariants = (text) => isMadeOfSubtags(text, isVariant) && !hasRepeats(split(lower(text), '-'));

class Reader {
  #subtags;
  #index = 0;

  constructor(text) {
    this.#subtags = split(text, '-');
  }

  get isAtEnd() {
    return this.#index === this.#subtags.length;
  }

  // Each subtag is checked before its case changes: the Kelvin sign would become a k.
  take(isWanted) {
    const isThere = !this.isAtEnd && isWanted(this.#subtags[this.#index]);
    return isThere ? lower(this.#subtags[this.#index++]) : undefined;
  }

  takeAll(isWanted) {
    const subtags = [];
    for (let subtag; (subtag = this.take(isWanted)); ) append(subtags, subtag);
    return subtags;
  }
}

// Each of these returns undefined if what it reads is malformed.

function readLanguageId(reader, language) {
  const script = reader.take(isScript);
  const region = reader.take(isRegion);
  const variants = reader.takeAll(isVariant);
  return language && !hasRepeats(variants) ? { language, script, region, variants } : undefined;
}

// Of two pairs with one key, the first counts.
function readPairs(reader, isKey, needsValue) {
  const pairs = { __proto__: null };
  for (let key; (key = reader.take(isKey)); ) {
    const value = join(reader.takeAll(isValuePart), '-');
    if (needsValue && !value) return undefined;
    pairs[key] ??= value;
  }
  return pairs;
}

function readUnicodeExtension(reader, tag) {
  tag.attributes = reader.takeAll(isValuePart);
  tag.keywords = readPairs(reader, isKeywordKey, false);
  return tag.attributes.length > 0 || $Object_keys(tag.keywords).length > 0;
}

function readTransformedExtension(reader, tag) {
  const language = reader.take(isLanguage);
  if (language && !(tag.sourceId = readLanguageId(reader, language))) return false;
  tag.fields = readPairs(reader, isFieldKey, true);
  return tag.fields && (language || $Object_keys(tag.fields).length > 0);
}

function readExtension(reader, tag, singleton) {
  if (singleton === 'u') return readUnicodeExtension(reader, tag);
  if (singleton === 't') return readTransformedExtension(reader, tag);
  const text = join(reader.takeAll(singleton === 'x' ? isPrivatePart : isOtherPart), '-');
  if (singleton === 'x') tag.privateUse = text;
  else append(tag.others, `${singleton}-${text}`);
  return text;
}

function parseLanguageId(text) {
  const reader = new Reader(text);
  const id = readLanguageId(reader, reader.take(isLanguage));
  return reader.isAtEnd ? id : undefined;
}

// Throws a RangeError unless the tag is well formed.
function parseTag(text) {
  const reader = new Reader(text);
  const tag = {
    id: readLanguageId(reader, reader.take(isLanguage)),
    attributes: [], keywords: { __proto__: null }, // of -u-
    sourceId: undefined, fields: { __proto__: null }, // of -t-
    others: [],
    privateUse: undefined,
  };
  const seen = { __proto__: null };
  let isValid = tag.id;
  while (isValid && !reader.isAtEnd) {
    const singleton = reader.take(isSingleton);
    isValid = singleton && !seen[singleton] && readExtension(reader, tag, singleton);
    seen[singleton] = true;
  }
  if (!isValid) throw new RangeError(`Invalid language tag: '${text}'`);
  return tag;
}

const joinPresent = (subtags) => join(filter(subtags, (subtag) => subtag), '-');
const scriptCase = (script) => script && upper(script[0]) + slice(script, 1);
const regionCase = (region) => region && upper(region);

const writeLanguageId = ({ language, script, region, variants }) =>
  joinPresent([language, scriptCase(script), regionCase(region), join(sorted(variants), '-')]);

const writePairs = (pairs) =>
  join(map(sorted($Object_keys(pairs)), (key) => joinPresent([key, pairs[key]])), '-');

// In the canonical order and case.
function writeTag({ id, attributes, keywords, sourceId, fields, others, privateUse }) {
  const extensions = map(others, (extension) => extension);
  const unicode = joinPresent([join(sortedWithoutRepeats(attributes), '-'), writePairs(keywords)]);
  if (unicode) append(extensions, `u-${unicode}`);
  const transformed = joinPresent([sourceId && lower(writeLanguageId(sourceId)), writePairs(fields)]);
  if (transformed) append(extensions, `t-${transformed}`);
  return joinPresent([writeLanguageId(id), join(sorted(extensions), '-'), privateUse && `x-${privateUse}`]);
}

return {
  isLanguage, isScript, isRegion, areVariants, isKeywordValue,
  parseTag, parseLanguageId, writeTag, writeLanguageId, scriptCase, regionCase,
};
