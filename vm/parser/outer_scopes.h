/* outer_scopes.h: resolves the free names of the code being compiled against the tables of scopes
 * compiled earlier. Lazy compilation, direct eval and evaluation on a frame all come here. */
#pragma once
#include "vm/parser/ast.h"

typedef struct Vm Vm;

/* Sets the function's `outer_scope`, with a Scope for each table from `outer` on. The references
 * that remain in the tracker afterwards are to globals. */
void scopes_resolve_outer(ScopeTracker *tracker, Vm *vm, FunctionNode *function, ScopeInfo *outer);

/* A variable of this very scope, whether it is being compiled or was earlier; NULL if none. */
Variable *scope_find(Arena *arena, Vm *vm, Scope *scope, Name *name);

/* Interned. Empty, with the heap limit's error pending, if there is no room for it. */
String *name_string(Vm *vm, Name *name);
String *intern_chars_or_empty(Vm *vm, Chars chars);
