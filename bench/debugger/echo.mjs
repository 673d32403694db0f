// A websocket server that sends each message back: the floor under any round trip.
// Given a size, it answers with a text of that many bytes instead, which it has made beforehand.
import { createRequire } from 'node:module';

/** @type {typeof import('ws')} */
const { WebSocketServer } = createRequire(new URL('../../tests/', import.meta.url))('ws');
const answer = process.argv[2] && Buffer.from(`{"id":1,"result":"${'x'.repeat(Number(process.argv[2]))}"}`);
const server = new WebSocketServer({ host: '127.0.0.1', port: 0, skipUTF8Validation: true });
server.on('listening', () => console.error(`ws://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`));
server.on('connection', (socket) => socket.on('message', (data) => socket.send(answer ?? data, { binary: false })));
