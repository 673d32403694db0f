// Turns the timeZone option into an identifier, and into the zone's description for a clock.
const { icu } = host;
const { isDigit, isMadeOf, memoize, slice } = host.common;

// +05, +0530 or +05:30 as +05:30; undefined for anything else.
function parseOffset(text) {
  const hours = slice(text, 1, 3);
  const minutes = text.length === 3 ? '00' : slice(text, text[3] === ':' ? 4 : 3);
  const isBelow = (digits, limit) => isMadeOf(digits, isDigit, 2, 2) && digits < limit;
  if (!isBelow(hours, 24) || !isBelow(minutes, 60)) return undefined;
  return `${hours + minutes === '0000' ? '+' : text[0]}${hours}:${minutes}`;
}

const isOffset = (text) => text[0] === '+' || text[0] === '-';
const isAscii = (c) => c > ' ' && c <= '~';

function findZone(text) {
  if (!isMadeOf(text, isAscii, 1, 100)) return undefined;
  const id = isOffset(text) ? parseOffset(text) : icu.findTimeZone(text);
  return id && { id, clock: isOffset(id) ? `GMT${id}` : id };
}

function currentOffset() {
  const minutes = $Math_trunc(icu.localOffset($Date_now()) / 60);
  const size = $Math_abs(minutes);
  const digits = `${10000 + $Math_trunc(size / 60) * 100 + (size % 60)}`;
  return minutes === 0 ? 'UTC' : `${minutes < 0 ? '-' : '+'}${slice(digits, 1)}`;
}

// TZ can describe a zone that has no name. Its times are still right, and its offset names it.
function localZone() {
  const name = icu.localTimeZone();
  const shortName = icu.keywordValue('tz', name);
  const isUtc = shortName === 'utc' || shortName === 'gmt';
  const { id, clock } = findZone(isUtc ? 'UTC' : icu.findTimeZone(name) === name ? name : currentOffset());
  return { id, clock: `local ${clock}` };
}

// Undefined stands for the environment's zone.
const zoneNamed = memoize((text) => {
  const zone = text === undefined ? localZone() : findZone(text);
  if (!zone) throw new RangeError(`Invalid time zone specified: ${text}`);
  return zone;
});

return { zoneNamed };
