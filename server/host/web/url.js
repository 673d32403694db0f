// URL. It keeps its serialization and where each part lies in that; url_natives.c does the parsing.

const { parseUrl, setUrlPart } = host;
const { defineInterface, requireArguments } = host.idl;

// In the order of UrlSetter.
const SET_PROTOCOL = 0;
const SET_USERNAME = 1;
const SET_PASSWORD = 2;
const SET_HOST = 3;
const SET_HOSTNAME = 4;
const SET_PORT = 5;
const SET_PATHNAME = 6;
const SET_SEARCH = 7;
const SET_HASH = 8;

// Where the natives leave the offsets of the URL that they return, in the order of the fields below.
const offsets = new Int32Array(8);

// Stands for the input of a URL that the natives have just parsed.
const PARSED = Symbol();

function parse(input, base) {
  return parseUrl(offsets, `${input}`, base === undefined ? base : `${base}`);
}

// As Node's, since libraries look for its code.
function invalidUrl(input, base) {
  const error = new TypeError('Invalid URL');
  $define(error, 'code', 'ERR_INVALID_URL');
  $define(error, 'input', input);
  if (base !== undefined) $define(error, 'base', base);
  return error;
}

function parseOrThrow(input, base) {
  const text = `${input}`;
  const baseText = base === undefined ? base : `${base}`;
  const href = parseUrl(offsets, text, baseText);
  if (href === undefined) throw invalidUrl(text, baseText);
  return href;
}

function hasHostOrigin(protocol) {
  return protocol === 'https:' || protocol === 'http:' || protocol === 'wss:' || protocol === 'ws:' || protocol === 'ftp:';
}

class URL {
  #href;
  #protocolEnd;
  #usernameEnd;
  #hostStart;
  #hostnameEnd;
  #hostEnd;
  #pathStart;
  #searchStart;
  #hashStart;
  #params = null;

  constructor(input, base = undefined) {
    requireArguments(arguments.length, 1, 'new URL');
    this.#adopt(input === PARSED ? base : parseOrThrow(input, base));
  }

  static parse(input, base = undefined) {
    requireArguments(arguments.length, 1, 'URL.parse');
    const href = parse(input, base);
    return href === undefined ? null : new URL(PARSED, href);
  }

  static canParse(input, base = undefined) {
    requireArguments(arguments.length, 1, 'URL.canParse');
    return parse(input, base) !== undefined;
  }

  get href() {
    return this.#href;
  }

  set href(value) {
    this.#adopt(parseOrThrow(value, undefined));
    this.#updateParams(true);
  }

  get origin() {
    const protocol = this.#protocol;
    if (hasHostOrigin(protocol)) return `${protocol}//${this.#slice(this.#hostStart, this.#hostEnd)}`;
    const href = protocol === 'blob:' ? parse(this.#slice(this.#pathStart, this.#searchStart)) : undefined;
    const inner = href === undefined ? null : new URL(PARSED, href);
    return inner?.#protocol === 'https:' || inner?.#protocol === 'http:' ? inner.origin : 'null';
  }

  get protocol() {
    return this.#protocol;
  }

  set protocol(value) {
    this.#set(SET_PROTOCOL, value);
  }

  get username() {
    return this.#slice(this.#protocolEnd + '//'.length, this.#usernameEnd);
  }

  set username(value) {
    this.#set(SET_USERNAME, value);
  }

  get password() {
    return this.#slice(this.#usernameEnd + ':'.length, this.#hostStart - '@'.length);
  }

  set password(value) {
    this.#set(SET_PASSWORD, value);
  }

  get host() {
    return this.#slice(this.#hostStart, this.#hostEnd);
  }

  set host(value) {
    this.#set(SET_HOST, value);
  }

  get hostname() {
    return this.#slice(this.#hostStart, this.#hostnameEnd);
  }

  set hostname(value) {
    this.#set(SET_HOSTNAME, value);
  }

  get port() {
    return this.#slice(this.#hostnameEnd + ':'.length, this.#hostEnd);
  }

  set port(value) {
    this.#set(SET_PORT, value);
  }

  get pathname() {
    return this.#slice(this.#pathStart, this.#searchStart);
  }

  set pathname(value) {
    this.#set(SET_PATHNAME, value);
  }

  get search() {
    return this.#suffix(this.#searchStart, this.#hashStart);
  }

  set search(value) {
    this.#set(SET_SEARCH, value);
  }

  get searchParams() {
    if (this.#params === null) {
      this.#params = new host.searchParams.URLSearchParams();
      this.#updateParams(true);
    }
    return this.#params;
  }

  get hash() {
    return this.#suffix(this.#hashStart, this.#href.length);
  }

  set hash(value) {
    this.#set(SET_HASH, value);
  }

  toString() {
    return this.#href;
  }

  toJSON() {
    return this.#href;
  }

  get #protocol() {
    return this.#slice(0, this.#protocolEnd);
  }

  // Empty if the end is before the start, as it is for a part that is absent.
  #slice(start, end) {
    return $call($String_prototype_slice, this.#href, start, end);
  }

  // A delimiter alone reads as nothing.
  #suffix(start, end) {
    return end - start > 1 ? this.#slice(start, end) : '';
  }

  #adopt(href) {
    this.#href = href;
    this.#protocolEnd = offsets[0];
    this.#usernameEnd = offsets[1];
    this.#hostStart = offsets[2];
    this.#hostnameEnd = offsets[3];
    this.#hostEnd = offsets[4];
    this.#pathStart = offsets[5];
    this.#searchStart = offsets[6];
    this.#hashStart = offsets[7];
  }

  #set(setter, value) {
    const text = `${value}`;
    this.#adopt(setUrlPart(offsets, this.#href, text, setter));
    this.#updateParams(setter === SET_SEARCH);
  }

  // The text round the query is cut out once, so that appending a parameter copies nothing.
  #updateParams(hasNewQuery) {
    if (this.#params === null) return;
    const before = this.#slice(0, this.#searchStart);
    const after = this.#slice(this.#hashStart, this.#href.length);
    const query = hasNewQuery ? this.#slice(this.#searchStart + '?'.length, this.#hashStart) : undefined;
    host.searchParams.link(this.#params, query, (newQuery) => {
      this.#href = newQuery ? `${before}?${newQuery}${after}` : before + after;
      this.#hashStart = this.#href.length - after.length;
    });
  }
}

defineInterface(URL, [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'searchParams',
  'hash',
]);

return { URL };
