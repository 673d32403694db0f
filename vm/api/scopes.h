/* scopes.h: keeps what the API returns, for hosts whose variables are not on the native stack. */
#pragma once
#include "vm/core/vm.h"

/* The open scopes of one stack. There is none of these while no scope is open. */
typedef struct ApiScopes {
    Link link;
    VEC(Value) kept;
    VEC(uint32_t) starts; /* in `kept`, the innermost scope's last */
} ApiScopes;

void api_scopes_open(Vm *vm);

/* Closes all but the outermost `depth`. */
void api_scopes_close(Vm *vm, uint32_t depth);

/* Only while one is open. */
void api_scopes_keep(Vm *vm, Value value);

/* `scopes` may be NULL. */
void api_scopes_free(Vm *vm, ApiScopes *scopes);

void api_scopes_trace(Tracer *tracer, const List *all);
