// The toLocale... methods and localeCompare. Each loads the scripts that it needs when first called.
const { icu } = host;
const { lower, memoize, split, upper } = host.common;

const isPlain = (locales, options) =>
  options === undefined && (locales === undefined || typeof locales === 'string');

// Making slots runs none of the program's code if there are no options and at most a tag, so those
// are made once.
function reusing(create) {
  const createPlain = memoize((locales) => create(locales, undefined));
  return (locales, options) =>
    isPlain(locales, options) ? createPlain(locales) : create(locales, options);
}

const hasOwnCasing = memoize(icu.hasOwnCasing);
const collatorFor = reusing((locales, options) => host.Collator.createSlots(locales, options));
const numberFormatFor = reusing((locales, options) => host.NumberFormat.createSlots(locales, options));

// Null for a language that has the usual rules. The engine applies those, by a newer Unicode.
const languageFor = reusing((locales) => {
  const { defaultLocale, requestedLocales } = host.negotiation;
  const requested = requestedLocales(locales);
  const language = split(requested.length > 0 ? requested[0] : defaultLocale(), '-')[0];
  return hasOwnCasing(language) ? language : null;
});

function dateMethod(purpose) {
  const formatFor = reusing((locales, options) => {
    const { createSlots, PURPOSES } = host.DateTimeFormat;
    return createSlots(locales, options, PURPOSES[purpose]);
  });
  return (locales, options, time) => {
    const { layout, clock } = formatFor(locales, options);
    return icu.formatDate(layout.description, clock, time);
  };
}

function compare(locales, options, left, right) {
  const { description } = collatorFor(locales, options);
  if (isPlain(locales, options)) icu.compareQuicklyIn(locales ?? '', description);
  return icu.compare(description, left, right);
}

function lowerCase(locales, options, string) {
  const language = languageFor(locales);
  return language ? icu.toLowerCase(language, string) : lower(string);
}

function upperCase(locales, options, string) {
  const language = languageFor(locales);
  return language ? icu.toUpperCase(language, string) : upper(string);
}

function number(locales, options, value) {
  const { description } = numberFormatFor(locales, options);
  return icu.formatNumber(description, typeof value === 'bigint' ? `${value}` : value);
}

// Indexed by VitroLocaleMethod.
const METHODS = [
  compare, lowerCase, upperCase, number, dateMethod('dateTime'), dateMethod('date'), dateMethod('time'),
];

return {
  serve: (method, locales, options, value, other) => METHODS[method](locales, options, value, other),
};
