// Intl.Collator
const { icu } = host;
const { includes, memoize } = host.common;
const { booleanOption, checkMatcher, choiceOption, coerceOptions, stringOption } = host.options;
const { boundFunction, construct, defineService, slotsOf } = host.classes;
const { Negotiation, keywordOption, requestedLocales } = host.negotiation;

const USAGES = ['sort', 'search'];
const CASE_ORDERS = ['upper', 'lower', 'false'];
const SENSITIVITY_KEYWORDS = {
  base: 'ks-level1',
  accent: 'ks-level2',
  case: 'ks-level1-kc-true',
  variant: 'ks-level3',
};
const SENSITIVITIES = $Object_keys(SENSITIVITY_KEYWORDS);

const collationsOf = memoize(icu.collationsOf);
const settingsOf = memoize(icu.collatorSettings);
const isCollation = (value, base) => includes(collationsOf(base), value);
const isCaseOrder = (value) => includes(CASE_ORDERS, value);
const isBoolean = (value) => value === 'true' || value === 'false';
const isNothing = () => false;

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = coerceOptions(givenOptions);
  const usage = choiceOption(options.usage, 'usage', USAGES, 'sort');
  checkMatcher(options);
  const collationOption = keywordOption(options.collation, 'collation');
  const numericOption = stringOption(booleanOption(options.numeric));
  const caseFirstOption = choiceOption(options.caseFirst, 'caseFirst', CASE_ORDERS);
  const sensitivity = choiceOption(options.sensitivity, 'sensitivity', SENSITIVITIES, 'variant');
  const ignorePunctuationOption = booleanOption(options.ignorePunctuation);

  const negotiation = new Negotiation(requested);
  // To ICU, searching is itself a collation, so it excludes any other.
  const collation = negotiation.choose('co', collationOption, usage === 'sort' ? isCollation : isNothing);
  const tailoring = `${negotiation.base}-u-co-${collation ?? (usage === 'sort' ? 'default' : 'search')}`;
  const defaults = settingsOf(tailoring);
  const caseFirst = negotiation.choose('kf', caseFirstOption, isCaseOrder) ?? defaults[0];
  const numeric = negotiation.choose('kn', numericOption, isBoolean) === 'true';
  const ignorePunctuation = ignorePunctuationOption ?? defaults[1];

  let description = `${tailoring}-${SENSITIVITY_KEYWORDS[sensitivity]}`;
  if (numeric) description += '-kn-true';
  if (caseFirst !== defaults[0]) description += `-kf-${caseFirst}`;
  if (ignorePunctuation !== defaults[1]) description += ignorePunctuation ? '-ka-shifted' : '-ka-noignore';
  return {
    className: 'Collator', description, bound: undefined,
    resolved: {
      locale: negotiation.locale, usage, sensitivity, ignorePunctuation,
      collation: collation ?? 'default', numeric, caseFirst,
    },
  };
}

const { compare } = icu;
const bindCompare = ({ description }) => (left, right) => compare(description, `${left}`, `${right}`);

function Collator(locales = undefined, options = undefined) {
  if (!new.target) return new Collator(locales, options);
  construct(this, new.target, 'Collator', createSlots, locales, options);
}

defineService({
  constructor: Collator,
  resolvedOptions() {
    return { ...slotsOf(this, 'Collator', 'resolvedOptions').resolved };
  },
  get compare() {
    return boundFunction(slotsOf(this, 'Collator', 'compare'), bindCompare);
  },
});

return { Collator, createSlots };
