// structuredClone, with the classes that the engine does not know.

const { isObject, requireArguments, toDictionary, toSequence } = host.idl;

function refuse(message) {
  throw new host.exceptions.DOMException(message, 'DataCloneError');
}

function substitute(value, message) {
  return host.exceptions.cloneException(value) ?? refuse(message);
}

function clone(value) {
  return isObject(value) || typeof value === 'symbol' ? host.cloneWith(value, undefined, substitute) : value;
}

function toTransferList(value, method = undefined) {
  const toItem = (item) => {
    if (isObject(item)) return item;
    throw new TypeError(`Only objects can be transferred, not ${host.describe(item)}`);
  };
  return value === undefined ? [] : toSequence(value, 'What is transferred', toItem, method);
}

// Gives the copy, and the ports that replace those transferred. Nothing moves unless all succeeds.
function cloneAndTransfer(value, transfer) {
  if (!transfer.length) return { copy: clone(value), ports: [] };
  const { isPort, isPortUsable, newPort, movePort } = host.messaging;
  const successors = new host.LinkedMap();
  const buffers = [];
  for (let i = 0; i < transfer.length; i++) {
    const item = transfer[i];
    if (!isPort(item)) buffers[buffers.length] = item;
    else if (successors.get(item)) refuse('A MessagePort is listed twice for transfer');
    else if (!isPortUsable(item)) refuse('A MessagePort that is closed or was moved could not be transferred');
    else successors.set(item, newPort());
  }
  const copy = host.cloneWith(value, buffers, (item, message) => successors.get(item) ?? substitute(item, message));
  const ports = [];
  successors.forEach((successor, port) => {
    movePort(port, successor);
    ports[ports.length] = successor;
  });
  return { copy, ports };
}

const { structuredClone } = {
  structuredClone(value, options = undefined) {
    requireArguments(arguments.length, 1, 'structuredClone');
    return cloneAndTransfer(value, toTransferList(toDictionary(options, 'The options').transfer)).copy;
  },
};

return { clone, cloneAndTransfer, refuse, structuredClone, toTransferList };
