// Chooses among the locales and the keywords that a caller asks for.
const { icu } = host;
const { append, filter, includes, lower, memoize, slice, sortedWithoutRepeats } = host.common;
const { checkMatcher, checkedOption, coerceOptions } = host.options;
const { isKeywordValue, parseTag, writeLanguageId } = host.tags;
const { canonicalTag, canonicalValue } = host.aliases;
const { findSlots } = host.classes;

function requestedTag(value) {
  if (typeof value === 'string') return canonicalTag(value);
  if (!$isObject(value)) throw new TypeError('A locale must be a string or an object');
  return findSlots(value, 'Locale')?.text ?? canonicalTag(`${value}`);
}

function requestedLocales(locales) {
  if (locales === undefined) return [];
  if (typeof locales === 'string' || findSlots(locales, 'Locale')) return [requestedTag(locales)];
  if (locales === null) throw new TypeError('The locales must not be null');
  const list = $toObject(locales);
  const tags = [];
  const seen = { __proto__: null };
  const length = $Math_min($Math_trunc(+list.length), Number.MAX_SAFE_INTEGER);
  for (let i = 0; i < length; i++) {
    if (!(i in list)) continue;
    const tag = requestedTag(list[i]);
    if (!seen[tag]) append(tags, tag);
    seen[tag] = true;
  }
  return tags;
}

// The longest prefix of a tag for which there is data, or null, and the tag's keywords.
const lookUp = memoize((text) => {
  const { id, keywords } = parseTag(text);
  // No locale has more variants than this, and a long tag must not take long.
  const name = writeLanguageId({ ...id, variants: filter(id.variants, (variant, i) => i < 2) });
  for (let end = name.length; end > 0; end = $call($String_prototype_lastIndexOf, name, '-', end - 1)) {
    const base = slice(name, 0, end);
    if (icu.hasLocale(base)) return { base, keywords };
  }
  return null;
});

const defaultLocale = memoize(() => canonicalTag(icu.defaultLocale()));

function bestMatch(requested) {
  for (let i = 0; i < requested.length; i++) {
    const match = lookUp(requested[i]);
    if (match) return match;
  }
  return lookUp(defaultLocale());
}

const numberingSystems = memoize(() => sortedWithoutRepeats(icu.numberingSystems()));
const isNumberingSystem = memoize((name) => includes(numberingSystems(), name));
const numberingSystemOf = memoize(icu.numberingSystemOf);

const keywordOption = (value, name) => checkedOption(value, name, isKeywordValue);

// ResolveLocale. Keywords are chosen in alphabetical order.
class Negotiation {
  base; // the locale whose data is used
  #requestedKeywords;
  #honoured = '';

  constructor(requested) {
    const match = bestMatch(requested);
    this.base = match.base;
    this.#requestedKeywords = match.keywords;
  }

  // The base, and those of its requested keywords that are in force.
  get locale() {
    return this.#honoured ? `${this.base}-u${this.#honoured}` : this.base;
  }

  // The option's value or else the tag's, if it is supported; otherwise undefined.
  choose(key, option, isSupported) {
    const keyword = this.#requestedKeywords[key];
    const fromTag = keyword === '' ? 'true' : keyword;
    if (option !== undefined) {
      const value = isSupported(option, this.base) ? option : canonicalValue(key, lower(option));
      if (value !== fromTag && isSupported(value, this.base)) return value;
    }
    if (fromTag === undefined || !isSupported(fromTag, this.base)) return undefined;
    this.#honoured += keyword ? `-${key}-${keyword}` : `-${key}`;
    return fromTag;
  }

  chooseNumberingSystem(option) {
    return this.choose('nu', option, isNumberingSystem) ?? numberingSystemOf(this.base);
  }
}

function supportedLocalesOf(locales, options) {
  const requested = requestedLocales(locales);
  checkMatcher(coerceOptions(options));
  return filter(requested, (tag) => lookUp(tag));
}

return {
  Negotiation, requestedLocales, supportedLocalesOf, lookUp, defaultLocale, keywordOption,
  numberingSystems, numberingSystemOf,
};
