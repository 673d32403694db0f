// Intl.RelativeTimeFormat
const { icu } = host;
const { includes, slice } = host.common;
const { WIDTHS, checkMatcher, choiceOption, coerceOptions } = host.options;
const { construct, defineService, slotsOf } = host.classes;
const { Negotiation, keywordOption, requestedLocales } = host.negotiation;

const NUMERICS = ['always', 'auto'];
const UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'];

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = coerceOptions(givenOptions);
  checkMatcher(options);
  const negotiation = new Negotiation(requested);
  const numberingSystem =
    negotiation.chooseNumberingSystem(keywordOption(options.numberingSystem, 'numberingSystem'));
  const style = choiceOption(options.style, 'style', WIDTHS, 'long');
  const numeric = choiceOption(options.numeric, 'numeric', NUMERICS, 'always');
  return {
    className: 'RelativeTimeFormat',
    description: `${negotiation.base}-u-nu-${numberingSystem} ${style}`,
    resolved: { locale: negotiation.locale, style, numeric, numberingSystem },
  };
}

function formatWith(format, { description, resolved }, value, givenUnit) {
  const number = +value;
  const name = `${givenUnit}`;
  if (!$Number_isFinite(number)) {
    throw new RangeError(`A relative time must be finite, not ${number}`);
  }
  const unit = name[name.length - 1] === 's' ? slice(name, 0, -1) : name;
  if (!includes(UNITS, unit)) throw new RangeError(`Invalid unit of time: '${name}'`);
  // ICU would also say "tomorrow" for 0.999 days.
  return format(description, number, unit, resolved.numeric === 'auto' && $Number_isInteger(number));
}

function RelativeTimeFormat(locales = undefined, options = undefined) {
  construct(this, new.target, 'RelativeTimeFormat', createSlots, locales, options);
}

defineService({
  constructor: RelativeTimeFormat,
  resolvedOptions() {
    return { ...slotsOf(this, 'RelativeTimeFormat', 'resolvedOptions').resolved };
  },
  format(value, unit) {
    return formatWith(icu.formatRelativeTime, slotsOf(this, 'RelativeTimeFormat', 'format'), value, unit);
  },
  formatToParts(value, unit) {
    const slots = slotsOf(this, 'RelativeTimeFormat', 'formatToParts');
    return formatWith(icu.formatRelativeTimeToParts, slots, value, unit);
  },
});

return { RelativeTimeFormat };
