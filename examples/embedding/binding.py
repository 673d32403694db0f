"""vitro from Python, through ctypes. usage: python3 binding.py [PATH OF libvitro.so]

Python keeps its variables on its own heap, where vitro's collector does not look. So values are
used inside `with vm.scope():`, which keeps each one that the library returns.
"""
import contextlib
import ctypes
import sys
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p

Value = c_void_p
UNDEFINED = 0x0A
ERROR = 0


class Call(ctypes.Structure):
    """The start of a VitroCall."""

    _fields_ = [("count", c_size_t), ("arguments", POINTER(Value))]


Native = ctypes.CFUNCTYPE(Value, c_void_p, POINTER(Call))

# The result, and the parameters after the VM.
SIGNATURES = {
    "new": (c_void_p,),
    "free": (None,),
    "collect": (None,),
    "open_scope": (None,),
    "close_scope": (Value, Value),
    "failed": (c_bool,),
    "catch": (Value,),
    "report": (c_char_p, Value),
    "throw_error": (Value, c_int, c_char_p),
    "eval": (Value, c_char_p, c_char_p),
    "global": (Value,),
    "set": (c_bool, Value, c_char_p, Value),
    "function": (Value, c_char_p, Native, c_void_p),
    "number": (Value, c_double),
    "to_number": (c_double, Value),
    "describe": (c_char_p, Value, c_void_p),
}


class ScriptError(Exception):
    pass


class Vm:
    def __init__(self, path):
        self.library = ctypes.CDLL(path)
        for name, (result, *parameters) in SIGNATURES.items():
            function = self.library[f"vitro_{name}"]
            function.restype, function.argtypes = result, [c_void_p, *parameters]
            setattr(self.library, name, function)
        self.vm = self.library.new(None)
        self.natives = []  # ctypes frees a callback that nothing refers to

    def call(self, name, *arguments):
        result = getattr(self.library, name)(self.vm, *arguments)
        if self.library.failed(self.vm):
            raise ScriptError(self.library.report(self.vm, self.library.catch(self.vm)).decode())
        return result

    def close(self):
        self.library.free(self.vm)

    @contextlib.contextmanager
    def scope(self):
        self.library.open_scope(self.vm)
        try:
            yield
        finally:
            self.library.close_scope(self.vm, UNDEFINED)

    def eval(self, source):
        return self.call("eval", source.encode(), b"python.js")

    def describe(self, value):
        return self.call("describe", value, None).decode()

    def define(self, name, function):
        """Gives scripts a function of numbers. Its exceptions become JavaScript's."""

        def native(_, call):
            try:
                values = call.contents.arguments[: call.contents.count]
                return self.call("number", function(*(self.call("to_number", v) for v in values)))
            except Exception as error:
                return self.library.throw_error(self.vm, ERROR, b"%s", repr(error).encode())

        self.natives.append(Native(native))
        value = self.call("function", name.encode(), self.natives[-1], None)
        self.call("set", self.call("global"), name.encode(), value)


def main():
    with contextlib.closing(Vm(sys.argv[1] if len(sys.argv) > 1 else "libvitro.so")) as vm, vm.scope():
        vm.define("divide", lambda a, b: a / b)
        halves = [vm.eval(f"({{ half: divide({n}, 2) }})") for n in range(1000)]
        vm.call("collect")
        vm.eval("Array.from({ length: 1e5 }, () => ({ other: 0 })).length")
        print(vm.describe(halves[1]), vm.describe(halves[84]))
        print(vm.describe(vm.eval("try { divide(1, 0) } catch (error) { error.message.slice(0, 17) }")))


if __name__ == "__main__":
    main()
