// Intl.Segmenter
const { icu } = host;
const { slice } = host.common;
const { checkMatcher, choiceOption, requireOptions } = host.options;
const { construct, defineService, finishPrototype, slotsOf, withSlots } = host.classes;
const { Negotiation, requestedLocales } = host.negotiation;

const GRANULARITIES = ['grapheme', 'word', 'sentence'];

// An iterator asks for ever more segments at a time: one that stops early does little work, and one
// that goes on seldom has ICU find its place again.
const FIRST_BATCH = 16;
const LARGEST_BATCH = 1 << 18;

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = requireOptions(givenOptions);
  checkMatcher(options);
  const { locale } = new Negotiation(requested);
  const granularity = choiceOption(options.granularity, 'granularity', GRANULARITIES, 'grapheme');
  const description = `${locale} ${granularity}`;
  return { className: 'Segmenter', description, resolved: { locale, granularity } };
}

// The segment that starts at `batch[position]`, in what icu.segments gave.
function segmentAt({ segmenter, input }, batch, position) {
  const index = batch[position];
  const segment = slice(input, index, batch[position + 2]);
  return segmenter.resolved.granularity === 'word'
    ? { segment, index, input, isWordLike: batch[position + 1] }
    : { segment, index, input };
}

const iteratorPrototype = finishPrototype({
  __proto__: Iterator.prototype,
  next() {
    const state = slotsOf(this, 'SegmentIterator', 'next');
    const { segmenter, input } = state.segments;
    const start = state.batch[state.position];
    if (start === input.length) return { value: undefined, done: true };
    if (state.position === state.batch.length - 1) {
      const count = $Math_min($Math_max(state.batch.length - 1, FIRST_BATCH), LARGEST_BATCH);
      state.batch = icu.segments(segmenter.description, input, start, count);
      state.position = 0;
    }
    const value = segmentAt(state.segments, state.batch, state.position);
    state.position += 2;
    return { value, done: false };
  },
}, 'Segmenter String Iterator');

const segmentsPrototype = finishPrototype({
  containing(givenIndex) {
    const segments = slotsOf(this, 'Segments', 'containing');
    const index = $Math_trunc(+givenIndex) || 0;
    if (index < 0 || index >= segments.input.length) return undefined;
    return segmentAt(segments, icu.segments(segments.segmenter.description, segments.input, index, 1), 0);
  },
  [Symbol.iterator]() {
    const segments = slotsOf(this, 'Segments', '[Symbol.iterator]');
    return withSlots($Object_create(iteratorPrototype), {
      className: 'SegmentIterator', segments, batch: [0], position: 0,
    });
  },
});

function Segmenter(locales = undefined, options = undefined) {
  construct(this, new.target, 'Segmenter', createSlots, locales, options);
}

defineService({
  constructor: Segmenter,
  resolvedOptions() {
    return { ...slotsOf(this, 'Segmenter', 'resolvedOptions').resolved };
  },
  segment(string) {
    const segmenter = slotsOf(this, 'Segmenter', 'segment');
    const slots = { className: 'Segments', segmenter, input: `${string}` };
    return withSlots($Object_create(segmentsPrototype), slots);
  },
});

return { Segmenter };
