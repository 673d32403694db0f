/* Gives the input to JSON.parse and to the wire's parser. What either accepts must come back the
 * same after it is written and read again. */
#include "protocol/json.h"
#include "tests/fuzz/fuzz.h"
#include "vm/core/runtime/call.h"
#include "vm/json/json.h"

static Value stringify(Vm *vm, Value value, Value space)
{
    return json_from_value(vm, value, VALUE_UNDEFINED, space);
}

static void check_language(const char *text, size_t size)
{
    Vm *vm = vm_new(&(VmOptions){ .tier = TIER_INTERPRETER });
    Value value = json_to_value(vm, string_from_utf8(vm, text, size));
    Value compact = value == VALUE_EXCEPTION ? value : stringify(vm, value, VALUE_UNDEFINED);
    REQUIRE((compact == VALUE_EXCEPTION) == (vm->unwinding == UNWIND_EXCEPTION));
    if (compact != VALUE_EXCEPTION) {
        Value indented = stringify(vm, value, VALUE(string_from_text(vm, "\t")));
        REQUIRE(indented != VALUE_EXCEPTION);
        Value copy = json_to_value(vm, AS(String, indented));
        REQUIRE(copy != VALUE_EXCEPTION);
        REQUIRE(string_equals(vm, AS(String, compact),
                              AS(String, stringify(vm, copy, VALUE_UNDEFINED))));
    }
    vm_free(vm);
}

static bool rewrite(const char *text, size_t size, Buffer *out)
{
    const char *error = NULL;
    cJSON *tree = json_parse(text, size, SIZE_MAX, &error);
    REQUIRE(!tree != !error);
    if (tree)
        json_tree(out, NULL, tree);
    cJSON_Delete(tree);
    return !error;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Buffer first = { 0 }, second = { 0 };
    check_language((const char *)data, size);
    if (rewrite((const char *)data, size, &first)) {
        REQUIRE(rewrite(first.bytes, first.size, &second));
        REQUIRE(strcmp(buffer_text(&first), buffer_text(&second)) == 0);
    }
    buffer_free(&first);
    buffer_free(&second);
    return 0;
}
