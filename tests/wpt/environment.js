// What the tests expect of the page that a server would wrap them in. run.mjs calls this function.
(function ({ folder, name }) {
  globalThis.GLOBAL = { isWindow: () => false, isWorker: () => false, isShadowRealm: () => false };
  globalThis.META_TITLE = name;
  globalThis.location = { search: '' };

  // Tests read their data files with it.
  globalThis.fetch = async (path) => {
    const { readText } = await import('vitro:host');
    return { json: async () => JSON.parse(readText(`${folder}/${path}`)) };
  };

  // The timer also keeps the program alive for tests of AbortSignal.timeout.
  globalThis.reportWhenComplete = () => {
    setup({ explicit_timeout: true });
    const deadline = setTimeout(timeout, 30_000);
    add_completion_callback((tests) => {
      clearTimeout(deadline);
      const failureOf = (test) => (test.status === test.PASS ? undefined : test.message || test.format_status());
      console.log(JSON.stringify(tests.map((test) => ({ name: test.name, failure: failureOf(test) }))));
    });
  };
})
