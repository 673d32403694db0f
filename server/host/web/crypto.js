// The random values of the Web Cryptography API.

const { INTERNAL, defineInterface, requireInternal } = host.idl;

const MOST_BYTES = 65536;

class Crypto {
  #isCrypto = true;

  constructor(key = undefined) {
    requireInternal(key);
  }

  getRandomValues(array) {
    Crypto.#require(this);
    if (!$ArrayBuffer_isView(array))
      throw new TypeError(`getRandomValues needs a typed array, not ${host.describe(array)}`);
    const size = host.sizeOfIntegerArray(array);
    if (size === undefined)
      throw new host.exceptions.DOMException('getRandomValues needs an array of integers', 'TypeMismatchError');
    if (size > MOST_BYTES)
      throw new host.exceptions.QuotaExceededError(`getRandomValues fills at most ${MOST_BYTES} bytes, not ${size}`);
    host.fillRandom(array);
    return array;
  }

  randomUUID() {
    Crypto.#require(this);
    return host.randomUuid();
  }

  static #require(receiver) {
    return receiver.#isCrypto;
  }
}

defineInterface(Crypto);

return { Crypto, crypto: new Crypto(INTERNAL) };
