// Errors name the expression and point where V8's do. A ^ marks the expected column.
const user = { list: [], get: () => ({}) };
let nothing;
for (const [marked, message] of [
    ["user.^save()", "user.save is not a function"],
    ["user['save']^()", "user.save is not a function"],
    ["user.list[1 + nothing]^()", "user.list[(1 + nothing)] is not a function"],
    ["user.get(1).^save()", "user.get(...).save is not a function"],
    ["user?.^save()", "user?.save is not a function"],
    ["(0, user.save)^()", "(0 , user.save) is not a function"],
    ["1, ^new user.save", "user.save is not a constructor"],
    ["user.save.^now", "Cannot read properties of undefined (reading 'now')"],
    ["nothing^[0]", "Cannot read properties of undefined (reading '0')"],
    ["nothing.a ^= 1", "Cannot set properties of undefined (setting 'a')"],
    ["1, ^missing", "missing is not defined"],
    ["1n ^+ 1", "Cannot mix BigInt and other types"],
    ["for (const a of user.^save);", "user.save is not iterable"],
    ["const [a] = ^user", "user is not iterable"],
    ["const { ^a } = user.save", "Cannot destructure property 'a' of 'user.save' as it is undefined."],
]) {
    const error = assertThrows(() => (0, eval)(`${marked.replace("^", "")}\n//# sourceURL=case.js`), Error, message);
    assert(error.stack.includes(`case.js:1:${marked.indexOf("^") + 1}`), error.stack);
}

const space = { Type: function () {} };
space.Type.prototype.method = function () { return new Error().stack; };
assert((0, space.Type.prototype.method)().includes("space.Type.method"));
