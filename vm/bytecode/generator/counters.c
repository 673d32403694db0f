/* counters.c: the counters of coverage. Their ranges are drawn as V8's are, since tools count each
 * range as a branch. Without coverage nothing is emitted. */
#include "vm/bytecode/generator/generator.h"
#include "vm/profiler/coverage.h"

/* A counter is never where a debugger stops for a statement. */
static void emit_counter(Generator *g, uint32_t start, uint32_t end)
{
    bool is_pending = g->out.statement_is_pending;
    g->out.statement_is_pending = false;
    EMIT(g, Count, constant(g, coverage_new_counter(g->vm, g->unit->script, start, end)));
    g->out.statement_is_pending = is_pending;
}

void count_calls(Generator *g)
{
    if (!g->vm->coverage || g->unit->script->kind == SCRIPT_BUILTIN)
        return;
    g->counts_blocks = g->vm->coverage->has_blocks;
    emit_counter(g, g->info->start, g->info->end);
}

void count_block(Generator *g, uint32_t start, uint32_t end)
{
    if (g->counts_blocks)
        emit_counter(g, start, end);
}

void count_after(Generator *g, const Node *node)
{
    count_block(g, node->end, COVERAGE_OPEN_END);
}

/* The range takes in the operator, if only blanks and parentheses part it from the operand. */
void count_operand(Generator *g, const Node *operand)
{
    if (!g->counts_blocks)
        return;
    const String *source = g->unit->script->source;
    uint32_t start = operand->start, end = operand->end, parentheses = 0;
    for (uint16_t unit; start && ((unit = string_unit(source, start - 1)) <= ' ' || unit == '(');
         start--)
        parentheses += unit == '(';
    uint16_t symbol = start ? string_unit(source, start - 1) : 0;
    if (symbol == '?' || symbol == ':' || symbol == '&' || symbol == '|')
        start -= start > 1 && string_unit(source, start - 2) == symbol ? 2 : 1;
    else
        start = operand->start;
    for (uint32_t at = end; parentheses && at < source->length; at++) {
        uint16_t unit = string_unit(source, at);
        if (unit == ')')
            parentheses--, end = at + 1;
        else if (unit > ' ')
            break;
    }
    emit_counter(g, start, end);
}
