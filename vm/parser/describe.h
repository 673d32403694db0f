/* describe.h: names an expression in an error message, as in `user.save is not a function`. */
#pragma once
#include "vm/parser/parser.h"

/* Appends a short UTF-8 rendering of the expression that occupies `range`. */
void describe_expression(Vm *vm, Buffer *out, const Script *script, SourceRange range);
