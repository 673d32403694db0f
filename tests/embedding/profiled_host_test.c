/* A CPU profile must leave the host's system calls alone, wherever the host's code runs. */
#include <poll.h>

#include "tests/embedding/listener.h"

static int interruptions, naps;

/* Forty ticks long. */
static void nap(void)
{
    naps++;
    interruptions += poll(NULL, 0, 2) != 0;
}

static VitroValue nap_natively(VitroVm *vm, const VitroCall *call)
{
    nap();
    if (call->count) {
        vitro_call(vm, vitro_arg(call, 0), VITRO_UNDEFINED, 0, NULL);
        nap();
    }
    return VITRO_UNDEFINED;
}

/* Short, so that many a signal is sent just as the script calls it. */
static VitroValue blink(VitroVm *vm, const VitroCall *call)
{
    interruptions += ppoll(NULL, 0, &(struct timespec){ .tv_nsec = 1000 }, NULL) != 0;
    return VITRO_UNDEFINED;
}

static void nap_with_data(void *data)
{
    nap();
}

static void nap_in_interrupt(VitroVm *vm, void *data)
{
    nap();
}

static double nap_for_time(void *data)
{
    nap();
    return 0;
}

static VitroValue nap_for_module(VitroVm *vm, const char *url, bool is_json, void *data)
{
    nap();
    return vitro_string(vm, "");
}

static void no_kind_of_callback_is_signalled(void **state)
{
    static const VitroClass napper = { .name = "Napper", .finalize = nap_with_data };
    VitroVm *vm = vitro_new(&(VitroOptions){ .now = nap_for_time });
    vitro_set_loader(vm, &(VitroLoader){ .load = nap_for_module });
    set_global(vm, "nap", vitro_function(vm, "nap", nap_natively, NULL));
    set_global(vm, "blink", vitro_function(vm, "blink", blink, NULL));
    Listener listener;
    listen_to(&listener, vm);
    start_profile(&listener);
    nap();
    for (int i = 0; i < 5; i++)
        vitro_wrap(vm, &napper, vitro_class(vm, &napper, NULL), NULL);
    vitro_interrupt(vm, nap_in_interrupt, NULL);
    vitro_eval(vm,
               "const spin = (n) => { for (let i = 0; i < n; i++) [i].join(); };"
               "nap(() => { spin(1e5); nap(); }); Date.now(); import('a');"
               "for (let i = 0; i < 2000; i++) spin(i % 500), blink();",
               "naps.js");
    assert_true(vitro_run_jobs(vm, NULL));
    vitro_collect(vm);
    nap();
    assert_in_range(naps, 9, 13);
    assert_int_equal(interruptions, 0);
    vitro_inspector_close(listener.inspector);
    vitro_free(vm);
}

static void time_is_given_to_natives_and_to_scripts(void **state)
{
    VitroVm *vm = vitro_new(NULL);
    set_global(vm, "nap", vitro_function(vm, "nap", nap_natively, NULL));
    Listener listener;
    listen_to(&listener, vm);
    start_profile(&listener);
    assert_true(profile_catches(&listener, vm, "nap()", "nap"));
    assert_true(profile_catches(&listener, vm, "(function caller() { nap(); })()", "caller"));
    assert_true(profile_catches(&listener, vm,
                                "nap(function spin() { for (let i = 0; i < 1e6; i++); })", "spin"));
    vitro_inspector_close(listener.inspector);
    vitro_free(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kind_of_callback_is_signalled),
        cmocka_unit_test(time_is_given_to_natives_and_to_scripts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
