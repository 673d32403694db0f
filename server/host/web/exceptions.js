// DOMException, and errors that have no caller to catch them.

const { define, defineConstants, defineInterface, isObject, toDictionary } = host.idl;

// Each legacy code, from 1 on: its constant, and the name that has it, if one still does.
const LEGACY_CODES = [
  ['INDEX_SIZE_ERR', 'IndexSizeError'],
  ['DOMSTRING_SIZE_ERR', null],
  ['HIERARCHY_REQUEST_ERR', 'HierarchyRequestError'],
  ['WRONG_DOCUMENT_ERR', 'WrongDocumentError'],
  ['INVALID_CHARACTER_ERR', 'InvalidCharacterError'],
  ['NO_DATA_ALLOWED_ERR', null],
  ['NO_MODIFICATION_ALLOWED_ERR', 'NoModificationAllowedError'],
  ['NOT_FOUND_ERR', 'NotFoundError'],
  ['NOT_SUPPORTED_ERR', 'NotSupportedError'],
  ['INUSE_ATTRIBUTE_ERR', 'InUseAttributeError'],
  ['INVALID_STATE_ERR', 'InvalidStateError'],
  ['SYNTAX_ERR', 'SyntaxError'],
  ['INVALID_MODIFICATION_ERR', 'InvalidModificationError'],
  ['NAMESPACE_ERR', 'NamespaceError'],
  ['INVALID_ACCESS_ERR', 'InvalidAccessError'],
  ['VALIDATION_ERR', null],
  ['TYPE_MISMATCH_ERR', 'TypeMismatchError'],
  ['SECURITY_ERR', 'SecurityError'],
  ['NETWORK_ERR', 'NetworkError'],
  ['ABORT_ERR', 'AbortError'],
  ['URL_MISMATCH_ERR', 'URLMismatchError'],
  ['QUOTA_EXCEEDED_ERR', 'QuotaExceededError'],
  ['TIMEOUT_ERR', 'TimeoutError'],
  ['INVALID_NODE_TYPE_ERR', 'InvalidNodeTypeError'],
  ['DATA_CLONE_ERR', 'DataCloneError'],
];

const codeOfName = { __proto__: null };
const constants = { __proto__: null };
for (let i = 0; i < LEGACY_CODES.length; i++) {
  constants[LEGACY_CODES[i][0]] = i + 1;
  if (LEGACY_CODES[i][1]) codeOfName[LEGACY_CODES[i][1]] = i + 1;
}

// An instance is a real Error, but the class does not extend Error. So the fields are added to an
// error that already exists, which a base constructor passes on.
class Slots extends class {
  constructor(error) {
    return error;
  }
} {
  #name;
  #message;

  constructor(error, name, message) {
    super(error);
    this.#name = name;
    this.#message = message;
  }

  static has = (value) => isObject(value) && #name in value;
  static nameOf = (error) => error.#name;
  static messageOf = (error) => error.#message;
}

class DOMException {
  // As in Node, the second argument may also be { name, cause }.
  constructor(message = '', nameOrOptions = 'Error') {
    const text = `${message}`;
    const options = typeof nameOrOptions === 'object' && nameOrOptions !== null ? nameOrOptions : undefined;
    const name = options ? `${options.name ?? 'Error'}` : `${nameOrOptions}`;
    return new Slots($Reflect_construct(Error, [undefined, options], new.target), name, text);
  }

  get name() {
    return Slots.nameOf(this);
  }

  get message() {
    return Slots.messageOf(this);
  }

  get code() {
    return codeOfName[Slots.nameOf(this)] ?? 0;
  }
}

$Object_setPrototypeOf(DOMException.prototype, Error.prototype);
defineInterface(DOMException);
defineConstants(DOMException, constants);

function toAmount(value, what) {
  if (value === undefined) return null;
  const amount = +value;
  if (!$Number_isFinite(amount)) throw new TypeError(`The ${what} must be a finite number`);
  if (amount < 0) throw new RangeError(`The ${what} must not be negative`);
  return amount;
}

let copyOf;

class QuotaExceededError extends DOMException {
  #quota;
  #requested;

  constructor(message = '', options = undefined) {
    super(message, 'QuotaExceededError');
    const given = toDictionary(options, 'The options');
    this.#quota = toAmount(given.quota, 'quota');
    this.#requested = toAmount(given.requested, 'amount requested');
    if (this.#requested !== null && this.#requested < this.#quota)
      throw new RangeError('The amount requested must not be less than the quota');
  }

  get quota() {
    return this.#quota;
  }

  get requested() {
    return this.#requested;
  }

  static {
    copyOf = (error) =>
      #quota in error
        ? new QuotaExceededError(Slots.messageOf(error), {
            quota: error.#quota ?? undefined,
            requested: error.#requested ?? undefined,
          })
        : new DOMException(Slots.messageOf(error), Slots.nameOf(error));
  }
}

defineInterface(QuotaExceededError);

// For structuredClone; undefined for any other value.
function cloneException(value) {
  if (!Slots.has(value)) return undefined;
  const copy = copyOf(value);
  const { stack } = value;
  if (typeof stack === 'string') define(copy, 'stack', { value: stack, writable: true, configurable: true });
  return copy;
}

return { DOMException, QuotaExceededError, cloneException, reportError: host.reportError };
