// A map that can be walked while callbacks change it, and whatever scripts have done to Map.

class LinkedMap {
  #nodes = new Map();
  #first = null;
  #last = null;
  #serial = 0;

  get size() {
    return $call($Map_prototype_size, this.#nodes);
  }

  get(key) {
    return $call($Map_prototype_get, this.#nodes, key)?.value;
  }

  set(key, value) {
    const known = $call($Map_prototype_get, this.#nodes, key);
    if (known) {
      known.value = value;
      return;
    }
    const node = { key, value, serial: this.#serial++, isDeleted: false, previous: this.#last, next: null };
    $call($Map_prototype_set, this.#nodes, key, node);
    if (this.#last) this.#last.next = node;
    else this.#first = node;
    this.#last = node;
  }

  // The node keeps its `next`, for a walk that stands on it.
  delete(key) {
    const node = $call($Map_prototype_get, this.#nodes, key);
    if (!node) return;
    $call($Map_prototype_delete, this.#nodes, key);
    node.isDeleted = true;
    if (node.previous) node.previous.next = node.next;
    else this.#first = node.next;
    if (node.next) node.next.previous = node.previous;
    else this.#last = node.previous;
  }

  // Calls visit(value, key) in order. What is added or deleted meanwhile is left out.
  forEach(visit) {
    const end = this.#serial;
    for (let node = this.#first; node && node.serial < end; node = node.next) {
      if (!node.isDeleted) visit(node.value, node.key);
    }
  }
}

return LinkedMap;
