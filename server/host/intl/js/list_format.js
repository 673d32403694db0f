// Intl.ListFormat
const { icu } = host;
const { append, join, map } = host.common;
const { WIDTHS, checkMatcher, choiceOption, requireOptions } = host.options;
const { construct, defineService, slotsOf } = host.classes;
const { Negotiation, requestedLocales } = host.negotiation;

const TYPES = ['conjunction', 'disjunction', 'unit'];

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = requireOptions(givenOptions);
  checkMatcher(options);
  const { locale } = new Negotiation(requested);
  const type = choiceOption(options.type, 'type', TYPES, 'conjunction');
  const style = choiceOption(options.style, 'style', WIDTHS, 'long');
  const description = `${locale} ${type} ${style}`;
  return { className: 'ListFormat', description, resolved: { locale, type, style } };
}

function stringsOf(iterable) {
  const strings = [];
  if (iterable === undefined) return strings;
  for (const item of iterable) {
    if (typeof item !== 'string') {
      throw new TypeError(`A list's items must be strings, and one is of type ${typeof item}`);
    }
    append(strings, item);
  }
  return strings;
}

// `format` is icu.formatList or icu.formatListToParts.
const formatStrings = (format, { description }, strings) =>
  format(description, join(strings, ''), map(strings, (string) => string.length));

function ListFormat(locales = undefined, options = undefined) {
  construct(this, new.target, 'ListFormat', createSlots, locales, options);
}

defineService({
  constructor: ListFormat,
  resolvedOptions() {
    return { ...slotsOf(this, 'ListFormat', 'resolvedOptions').resolved };
  },
  format(list) {
    return formatStrings(icu.formatList, slotsOf(this, 'ListFormat', 'format'), stringsOf(list));
  },
  formatToParts(list) {
    const slots = slotsOf(this, 'ListFormat', 'formatToParts');
    return formatStrings(icu.formatListToParts, slots, stringsOf(list));
  },
});

return { ListFormat, createSlots, formatStrings };
