// Follows the bank's total from JavaScript, and names the first call that changes it.
//   vitro-dbg run bank.js --script audit.mjs
await dbg.break("bank.js:25", { once: true });
await dbg.continue();

const total = () => dbg.evaluate("ada.balance + bob.balance");
const expected = await total();
for (let stop = await dbg.pause(); stop?.function === "main"; ) {
  const { line } = stop;
  stop = await dbg.next();
  if ((await total()) !== expected) {
    console.log(`Line ${line} changed the total from ${expected} to ${JSON.stringify(await total())}`);
    break;
  }
}
