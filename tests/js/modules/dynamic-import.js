const load = (name, options) => import(`./fixtures/${name}`, options);

asyncTest(async () => {
  const [first, second] = await Promise.all([load('log.mjs'), load('../fixtures/log.mjs')]);
  assertSame(first, second);
  assertSame(await eval("import('./fixtures/log.mjs')"), first);
  assertSame(await new Function("return import('./fixtures/log.mjs')")(), first);
  assertEqual((await load('data.json', { with: { type: 'json' } })).default, { list: [1, 2] });

  for (let attempt = 0; attempt < 2; attempt++) {
    await assertRejects(load('missing-name.mjs'), SyntaxError, "export named 'absent'");
    await assertRejects(load('ambiguous-name.mjs'), SyntaxError, 'conflicting');
    await assertRejects(load('circular-name.mjs'), SyntaxError);
    await assertRejects(load('nowhere.mjs'), Error, 'nowhere.mjs');
  }
  assertSame(await assertRejects(load('throws.mjs'), RangeError), await assertRejects(load('throws.mjs')));

  await assertRejects(import(Symbol()), TypeError);
  await assertRejects(load('log.mjs', 1), TypeError);
  await assertRejects(load('log.mjs', { with: { type: 'css' } }), TypeError, 'css');
  await assertRejects(load('log.mjs', { with: { type: 'json' } }), SyntaxError, 'log.mjs');
});
