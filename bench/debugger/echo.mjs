// A websocket server that sends each message back: the floor under any round trip.
import { createRequire } from 'node:module';

const { WebSocketServer } = createRequire(new URL('../../tests/', import.meta.url))('ws');
const server = new WebSocketServer({ host: '127.0.0.1', port: 0, skipUTF8Validation: true });
server.on('listening', () => console.error(`ws://127.0.0.1:${server.address().port}`));
server.on('connection', (socket) => socket.on('message', (data) => socket.send(data, { binary: false })));
