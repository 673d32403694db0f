const lines = (error) => error.stack.split('\n').slice(1).map((line) => line.replace(/^ +at |file:.*\.js(?=:)/g, ''));

async function fail() { await null; throw new Error(); }
async function direct() { await fail(); }
class Service { async run() { await direct().then((x) => x).catch((error) => { throw error; }); } }
async function all() { await Promise.all([new Service().run()]); }
async function shared() { const promise = fail(); promise.catch(() => {}); await promise; }
async function reacting() { await Promise.resolve().then(function callback() { throw new Error(); }); }

asyncTest(async function main() {
  const traceOf = (promise) => promise.catch(lines);
  assertEqual((await traceOf(all())).slice(0, 5), ['fail (:3:43)', 'async direct (:4:27)', 'async Service.run (:5:31)', 'async Promise.all (index 0)', 'async all (:6:24)']);
  assertEqual(await traceOf(shared()), ['fail (:3:43)']);
  assertEqual((await traceOf(reacting())).slice(0, 2), ['callback (:8:86)', 'async reacting (:8:29)']);

  Error.stackTraceLimit = 2;
  Error.prepareStackTrace = (_, sites) => sites.map((site) => [site.getFunctionName(), site.isAsync()]);
  assertEqual(await all().catch((error) => error.stack), [['fail', false], ['direct', true]]);
});
