// Intl.PluralRules
const { icu } = host;
const { filter, includes } = host.common;
const { checkMatcher, choiceOption, coerceOptions } = host.options;
const { construct, defineService, slotsOf } = host.classes;
const { Negotiation, requestedLocales } = host.negotiation;
const {
  compactDisplayOption, digitsSkeleton, exactRange, exactValue, notationOption, readDigits,
  resolvedWithDigits,
} = host.digits;

const TYPES = ['cardinal', 'ordinal'];
const CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other'];

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = coerceOptions(givenOptions);
  checkMatcher(options);
  const { locale } = new Negotiation(requested);
  const type = choiceOption(options.type, 'type', TYPES, 'cardinal');
  const notation = notationOption(options.notation);
  const compactDisplay = compactDisplayOption(options.compactDisplay, notation);
  const digits = readDigits(options, notation, 0, 3);
  return {
    className: 'PluralRules',
    rules: `${locale} ${type}`,
    description: `${locale} ${digitsSkeleton(digits, notation, compactDisplay)}`,
    resolved: { locale, type, notation, compactDisplay },
    digits,
  };
}

function PluralRules(locales = undefined, options = undefined) {
  construct(this, new.target, 'PluralRules', createSlots, locales, options);
}

defineService({
  constructor: PluralRules,
  resolvedOptions() {
    const { rules, resolved, digits } = slotsOf(this, 'PluralRules', 'resolvedOptions');
    const used = icu.pluralCategories(rules);
    const pluralCategories = filter(CATEGORIES, (category) => includes(used, category));
    return resolvedWithDigits(resolved, digits, { pluralCategories });
  },
  select(value) {
    const { rules, description } = slotsOf(this, 'PluralRules', 'select');
    return icu.selectPlural(rules, description, exactValue(value));
  },
  selectRange(start, end) {
    const { rules, description } = slotsOf(this, 'PluralRules', 'selectRange');
    const range = exactRange(start, end);
    return icu.selectPluralRange(rules, description, range.start, range.end);
  },
});

return { PluralRules };
