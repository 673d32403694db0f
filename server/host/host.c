/* host.c: the life of a program: its globals, its entry points, its loop and how it ends. */
#include <math.h>
#include <unistd.h>

#include "server/host/files.h"
#include "server/host/intl/intl.h"
#include "server/host/source_maps.h"
#include "server/host/state.h"
#include "vm/platform/clock.h"

static VitroValue queue_microtask(VitroVm *vm, const VitroCall *call)
{
    vitro_queue_job(vm, vitro_arg(call, 0));
    return VITRO_UNDEFINED;
}

static VitroValue collect(VitroVm *vm, const VitroCall *call)
{
    vitro_collect(vm);
    return VITRO_UNDEFINED;
}

static const char *const tier_names[] = { [VITRO_TIER_OPTIMIZED] = "optimized",
                                          [VITRO_TIER_BASELINE] = "baseline",
                                          [VITRO_TIER_INTERPRETER] = "interpreter" };

static VitroValue tier_of(VitroVm *vm, const VitroCall *call)
{
    return vitro_string(vm, tier_names[vitro_tier_of(vm, vitro_arg(call, 0))]);
}

static const VitroMethod globals[] = {
    { "queueMicrotask", queue_microtask, 1, 0, 0 },
    { 0 },
};

static void plain_sleep(void *data, double timeout_ms)
{
    if (timeout_ms > 0)
        sleep_ms(timeout_ms);
}

bool host_tier_from_name(const char *name, VitroTier *tier)
{
    for (*tier = 0; *tier < COUNT_OF(tier_names); ++*tier) {
        if (strcmp(name, tier_names[*tier]) == 0)
            return true;
    }
    return false;
}

static void report_path(void *data, const char *path)
{
    const ScriptHost *host = data;
    host->options.on_path(host->options.data, path);
}

ScriptHost *host_new(VitroVm *vm, const HostOptions *options)
{
    ScriptHost *host = MEM_NEW(ScriptHost);
    host->vm = vm;
    host->options = *options;
    if (!options->wait)
        host->options.wait = plain_sleep;
    host->notes = vitro_hold(vm, vitro_object(vm));
    vitro_set_prototype(vm, vitro_held(host->notes), VITRO_NULL);
    install_console(host);
    install_timers(host);
    install_encoding(host);
    install_base64(host);
    install_web(host);
#if VITRO_INTL
    intl_install(vm);
#endif
    install_process(host);
    if (!options->ignores_source_maps)
        install_source_maps(vm);
    host->loader = loader_new(vm, &(LoaderOptions){ options->main_path, system_module_exports,
                                                    options->on_path ? report_path : NULL, host });
    vitro_define_methods(vm, vitro_global(vm), globals, host);
    if (options->expose_gc)
        vitro_define(vm, vitro_global(vm), "gc", vitro_function(vm, "gc", collect, NULL),
                     GLOBAL_ATTRIBUTES);
    if (options->expose_tiers)
        vitro_define(vm, vitro_global(vm), "tierOf", vitro_function(vm, "tierOf", tier_of, NULL),
                     GLOBAL_ATTRIBUTES);
    return host;
}

void host_free(ScriptHost *host)
{
    loader_free(host->loader);
    vitro_release(host->exit_announcer);
    vitro_release(host->ticks.batch);
    vitro_release(host->ticks.queued);
    vitro_release(host->notes);
    vitro_release(host->web);
    timers_free(&host->timers);
    free(host);
}

void host_report(ScriptHost *host, bool in_promise)
{
    bool terminated = vitro_terminated(host->vm);
    VitroValue exception = vitro_catch(host->vm);
    if (host->exit_was_called)
        return;
    host->exit_status = 1;
    /* A report runs no script, but some libraries' errors work out their message in a getter. */
    if (vitro_type(exception) == VITRO_IS_ERROR &&
        vitro_get(host->vm, exception, "stack") == VITRO_EXCEPTION)
        vitro_catch(host->vm);
    Buffer line = { 0 };
    buffer_printf(&line, "%s\n", vitro_report(host->vm, exception));
    stream_write(STDERR_FILENO, line.bytes, line.size);
    buffer_free(&line);
    if (host->options.on_uncaught && !terminated)
        host->options.on_uncaught(host->options.data, exception, in_promise);
}

void host_forget_errors(ScriptHost *host)
{
    if (!host->has_exit_code && !host->exit_was_called)
        host->exit_status = 0;
}

int host_finish(ScriptHost *host)
{
    if (!host->exit_was_called && !process_announce_exit(host))
        host_report(host, false);
    return host_exit_status(host);
}

int host_exit_status(const ScriptHost *host)
{
    return host->exit_status & UINT8_MAX;
}

bool host_exit_was_called(const ScriptHost *host)
{
    return host->exit_was_called;
}

/* Ticks come before jobs, and either may yet handle a rejection. */
static bool run_ticks_and_jobs(ScriptHost *host, bool *in_promise)
{
    do {
        do
            NEED_OR(ticks_run(host) && vitro_run_microtasks(host->vm), false);
        while (ticks_are_pending(&host->ticks));
        NEED_OR(vitro_run_jobs(host->vm, in_promise), false);
    } while (ticks_are_pending(&host->ticks));
    return true;
}

/* Ends a turn of the loop, and reports what it or its jobs threw. */
static bool finish_turn(ScriptHost *host)
{
    bool in_promise = false;
    if (run_ticks_and_jobs(host, &in_promise))
        return !host->exit_was_called;
    host_report(host, in_promise);
    return false;
}

bool host_run_due(ScriptHost *host, double *next_ms)
{
    *next_ms = 0;
    if (!finish_turn(host))
        return false;
    for (double start = host_now(host); timers_next_due(host) <= start;) {
        timers_fire_next(host);
        if (!finish_turn(host))
            return false;
    }
    for (timers_take_immediates(host); timers_fire_immediate(host);) {
        if (!finish_turn(host))
            return false;
    }
    double next_job = vitro_next_job(host->vm);
    double next = timers_next_delay(host);
    *next_ms = next_job >= 0 ? fmin(next, next_job) : isinf(next) ? -1 : next;
    return true;
}

/* Stops early once `promise`, unless it is NULL, has settled. */
static bool run_loop_until(ScriptHost *host, VitroValue promise)
{
    double next_ms;
    while (host_run_due(host, &next_ms)) {
        bool is_awaited = host->timers.awaited_count || vitro_next_job(host->vm) >= 0;
        if (!is_awaited || (promise && vitro_promise_state(promise, NULL) != VITRO_PENDING))
            return true;
        host->options.wait(host->options.data, next_ms);
    }
    return false;
}

bool host_run_loop(ScriptHost *host)
{
    return run_loop_until(host, NULL);
}

/* A module counts as a job itself, so the jobs that it queued come before its ticks. */
static bool finish_module(ScriptHost *host, VitroValue promise, const char *url)
{
    VitroVm *vm = host->vm;
    vitro_mark_handled(vm, promise);
    vitro_run_microtasks(vm);
    VitroValue reason;
    if (vitro_promise_state(promise, NULL) != VITRO_REJECTED &&
        (!finish_turn(host) ||
         (vitro_promise_state(promise, NULL) == VITRO_PENDING && !run_loop_until(host, promise))))
        return false;
    VitroPromiseState state = vitro_promise_state(promise, &reason);
    if (state == VITRO_REJECTED)
        vitro_throw(vm, reason);
    else if (state == VITRO_PENDING)
        vitro_throw_error(vm, VITRO_ERROR, "A top-level await in %s can never finish", url);
    return finish_turn(host);
}

/* `outcome` is the loader's. */
static bool finish_entry(ScriptHost *host, VitroValue outcome, const char *url)
{
    return vitro_type(outcome) == VITRO_IS_PROMISE ? finish_module(host, outcome, url)
                                                   : finish_turn(host);
}

const char *host_file_url(ScriptHost *host, const char *path)
{
    return loader_url_of_path(host->loader, path);
}

void host_define_require(ScriptHost *host)
{
    loader_define_require(host->loader);
}

bool host_run_file(ScriptHost *host, const char *path, bool is_module)
{
    const char *url = host_file_url(host, path);
    return finish_entry(host, loader_run_file(host->loader, path, is_module), url);
}

bool host_run_text(ScriptHost *host, const char *source, const char *url, bool is_module)
{
    return finish_entry(host, loader_run_text(host->loader, source, url, is_module), url);
}
