// Functions and prototypes that a program uses as tables.

{
  // A function whose properties were taken for constants, and that then gets more.
  function memo() {}
  memo.hits = 1;
  const read = () => memo.hits;
  warm(read);
  for (let i = 0; i < 200; i++) {
    memo[i] = i;
    memo[`key${i}`] = i;
    for (let call = 0; call < 8; call++) assertSame(read(), 1);
  }
  assertOptimized(read);
  assertEqual([memo[199], memo.key199], [199, 199]);
  memo.hits = 2;
  assertSame(read(), 2);
}

{
  // Numbered members of a function, a base class or a prototype leave code on arrays in use.
  const churn = (list) => (list.push(1), list.pop() + (list[7] ?? 0));
  function table() {}
  class Base {}
  class Derived extends Base {}
  const scope = {}, inner = Object.create(scope), read = () => table.length + Derived.length;
  warm(read);
  warm(churn, () => churn([]));
  table[0] = Base[1] = Base.prototype[2] = scope[3] = 'inherited';
  assertOptimized(churn);
  assertEqual([table[0], Derived[1], new Derived()[2], inner[3], inner[4]],
    ['inherited', 'inherited', 'inherited', 'inherited', undefined]);

  // Arrays see such a prototype once they inherit from it, at any distance.
  const list = [], middle = Object.create(Array.prototype);
  Object.setPrototypeOf(list, middle);
  assertSame(list[3], undefined);
  Object.setPrototypeOf(middle, inner);
  assertEqual([list[3], Array.prototype.slice.call(Object.assign(list, { length: 4 }))[3]], ['inherited', 'inherited']);
}

{
  // A setter at an index, on a prototype that only plain objects have.
  const seen = [], store = (object, index) => { object[index] = index; };
  const parent = {}, child = Object.create(Object.create(parent));
  warm(store, (i) => store(child, i));
  Object.defineProperty(parent, 24, { set(value) { seen.push(value); }, configurable: true });
  store(child, 24);
  delete parent[24];
  store(child, 25);
  assertEqual([seen, 24 in child, child[25]], [[24], false, 25]);
}
