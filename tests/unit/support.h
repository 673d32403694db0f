/* support.h: cmocka, and what the tests that drive a whole VM share. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "vm/compiler/compile.h"
#include "vm/core/runtime/call.h"
#include "vm/core/runtime/realm.h"

/* Runs a script, which must not throw, and then its jobs. */
static inline Value run(Vm *vm, const char *source)
{
    Function *body = compile_script(vm, string_from_text(vm, source), ATOM(vm, empty));
    assert_non_null(body);
    Value result = CALL(vm, VALUE(body), VALUE(vm->realm->global));
    assert_true(result != VALUE_EXCEPTION && jobs_run(vm));
    return result;
}

/* Collects as if the C stack were empty, so that no stale word there keeps a cell. */
static inline void collect_precisely(Vm *vm, CollectionKind kind)
{
    uintptr_t top = vm->native_stack_top;
    vm->native_stack_top = 0;
    heap_collect(vm, kind);
    vm->native_stack_top = top;
}
