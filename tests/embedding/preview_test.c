/* What a debugger shows of an embedder's getters. */
#include "tests/embedding/listener.h"

enum { FIELD_X = 1, FIELD_Y, FIELD_BROKEN, FIELD_COSTLY };

static int costly_calls;

static VitroValue get_field(VitroVm *vm, const VitroCall *call)
{
    costly_calls += call->variant == FIELD_COSTLY;
    return call->variant == FIELD_BROKEN ? vitro_throw_error(vm, VITRO_ERROR, "broken")
                                         : vitro_number(vm, call->variant * 1.5);
}

static const VitroMethod fields[] = {
    { "x", get_field, 0, VITRO_GETTER | VITRO_PURE, FIELD_X },
    { "y", get_field, 0, VITRO_GETTER | VITRO_PURE, FIELD_Y },
    { "broken", get_field, 0, VITRO_GETTER | VITRO_PURE, FIELD_BROKEN },
    { "costly", get_field, 0, VITRO_GETTER, FIELD_COSTLY },
    { 0 },
};

static const VitroClass vector_class;

static VitroValue construct(VitroVm *vm, const VitroCall *call)
{
    return vitro_wrap(vm, &vector_class, call->new_target, NULL);
}

static const VitroClass vector_class = { "Vec", construct, .methods = fields };

#define SHOWN(name, type, value) \
    "{\"name\":\"" name "\",\"type\":\"" type "\",\"value\":\"" value "\"}"
#define PREVIEW(expression) "\"generatePreview\":true,\"expression\":\"" expression "\""

static void pure_getters_are_shown(void **state)
{
    VitroVm *vm = *state;
    set_global(vm, "Vec", vitro_class(vm, &vector_class, NULL));
    set_global(vm, "plain", vitro_object(vm));
    vitro_define_methods(vm, vitro_eval(vm, "plain", "a.js"), fields, NULL);
    Listener listener;
    listen_to(&listener, vm);
    const char *reply = ask(&listener, "Runtime.evaluate", PREVIEW("new Vec()"));
    assert_contains(reply, "[" SHOWN("x", "number", "1.5") "," SHOWN("y", "number", "3") "]");

    char id[128];
    const char *start = strstr(reply, "\"objectId\":\"");
    snprintf(id, sizeof id, "%.*s", (int)strcspn(start, ",}"), start);
    reply = ask(&listener, "Runtime.getProperties", id);
    assert_contains(reply, "{\"name\":\"x\",\"value\":{\"type\":\"number\",\"value\":1.5");
    assert_contains(reply, "{\"name\":\"broken\",\"get\":");

    assert_contains(
        ask(&listener, "Runtime.evaluate", PREVIEW("new class extends Vec { x = 'own' }")),
        "[" SHOWN("x", "string", "own") "," SHOWN("y", "number", "3") "]");
    assert_contains(
        ask(&listener, "Runtime.evaluate", PREVIEW("plain") ",\"throwOnSideEffect\":true"),
        SHOWN("y", "number", "3") ",{\"name\":\"broken\",\"type\":\"accessor\"}");
    assert_contains(ask(&listener, "Runtime.evaluate", PREVIEW("Vec.prototype")),
                    "{\"name\":\"x\",\"type\":\"accessor\"}");
    assert_int_equal(costly_calls, 0);
    assert_false(vitro_failed(vm));
    vitro_inspector_close(listener.inspector);
}

int main(void)
{
    const struct CMUnitTest tests[] = { VM_TEST(pure_getters_are_shown) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
