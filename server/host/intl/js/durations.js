// The units of a duration, and the reading of one from an object.
const { map, slice, sorted } = host.common;

const SECOND = 1_000_000_000n;

// `nanoseconds` is undefined for a unit whose length varies.
const unit = (name, kind, nanoseconds) => ({ name, singular: slice(name, 0, -1), kind, nanoseconds });

const UNITS = [
  unit('years', 'calendar'),
  unit('months', 'calendar'),
  unit('weeks', 'calendar'),
  unit('days', 'calendar', 86_400n * SECOND),
  unit('hours', 'clock', 3600n * SECOND),
  unit('minutes', 'clock', 60n * SECOND),
  unit('seconds', 'clock', SECOND),
  unit('milliseconds', 'subsecond', 1_000_000n),
  unit('microseconds', 'subsecond', 1000n),
  unit('nanoseconds', 'subsecond', 1n),
];
const ALPHABETICAL_NAMES = sorted(map(UNITS, ({ name }) => name));

function readFields(object) {
  if (typeof object === 'string') {
    throw new RangeError('A duration must be an object: strings need Temporal');
  }
  if (!$isObject(object)) throw new TypeError('A duration must be an object');
  const fields = { __proto__: null };
  for (let i = 0; i < ALPHABETICAL_NAMES.length; i++) {
    const name = ALPHABETICAL_NAMES[i];
    const value = object[name];
    if (value === undefined) continue;
    fields[name] = +value;
    if (!$Number_isInteger(fields[name])) {
      throw new RangeError(`A duration's ${name} must be an integer`);
    }
  }
  if ($Object_keys(fields).length === 0) {
    throw new TypeError('A duration needs a property such as hours');
  }
  return fields;
}

// The units from the one at `first` down, in nanoseconds.
function totalFrom(sizes, first) {
  let total = 0n;
  for (let i = first; i < UNITS.length; i++) total += sizes[i] * (UNITS[i].nanoseconds ?? 0n);
  return total;
}

// ToDurationRecord. `sizes` has the magnitude of each unit, as a BigInt.
function readDuration(object) {
  const fields = readFields(object);
  let sign = 0;
  const sizes = map(UNITS, ({ name, nanoseconds }) => {
    const value = fields[name] ?? 0;
    if (value * sign < 0) throw new RangeError("A duration's properties must not differ in sign");
    if (nanoseconds === undefined && $Math_abs(value) >= 2 ** 32) {
      throw new RangeError(`A duration has too many ${name}`);
    }
    sign ||= $Math_sign(value);
    return BigInt($Math_abs(value));
  });
  if (totalFrom(sizes, 0) >= SECOND << 53n) {
    throw new RangeError('A duration must be shorter than 2 ** 53 seconds');
  }
  return { isNegative: sign < 0, sizes };
}

return { UNITS, readDuration, totalFrom };
