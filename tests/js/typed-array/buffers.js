const buffer = new ArrayBuffer(8, { maxByteLength: 64 });
const tracking = new Uint16Array(buffer, 2), fixed = new Uint8Array(buffer, 4, 4), view = new DataView(buffer);
for (let i = 0; i < 200; i++) tracking.subarray(1);
fixed.fill(9);
buffer.resize(5);
assertEqual([tracking.length, fixed.length, fixed.byteOffset, fixed[0], view.byteLength], [1, 0, 0, undefined, 5]);
assertThrows(() => fixed.at(0), TypeError, 'out of the bounds');
buffer.resize(64);
assertEqual([tracking.length, ...fixed], [31, 9, 0, 0, 0]);
assertThrows(() => buffer.resize(65), RangeError);

view.setUint32(1, 0x01020304);
assertEqual([view.getUint8(1), view.getUint16(3, true)], [1, 0x0403]);
view.setFloat16(0, -1.5);
assertEqual([view.getUint16(0), view.getFloat16(0)], [0xbe00, -1.5]);
assertThrows(() => view.getBigInt64(57), RangeError, 'outside the bounds');

const moved = buffer.transferToFixedLength(5);
assertEqual([buffer.detached, tracking.length, moved.resizable, new Uint8Array(moved)[4]], [true, 0, false, 4]);
assertThrows(() => view.getInt8(0), TypeError, 'detached');

// A small array has no buffer until it is asked for one, and then shares its bytes with it.
const small = Int32Array.of(1, 2);
const alias = new Int32Array(small.buffer);
alias[1] = 5;
assertEqual([small[1], small.buffer === alias.buffer], [5, true]);
assertEqual([...new Int32Array(small.buffer.transfer(12))], [1, 5, 0]);
assertEqual([small.length, alias[0]], [0, undefined]);
assertThrows(() => new ArrayBuffer(2 ** 53 - 1), RangeError);
