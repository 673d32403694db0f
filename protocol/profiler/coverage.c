/* Writes coverage as the protocol's Profiler.ScriptCoverage. */
#include "vm/profiler/coverage.h"

#include "protocol/profiler/profiler.h"
#include "protocol/remote_object.h"
#include "protocol/stack_trace.h"

typedef struct Writer {
    Vm *vm;
    Buffer *out;
} Writer;

static void write_function(const FunctionCoverage *function, void *data)
{
    const Writer *writer = data;
    Buffer *out = writer->out;
    json_begin_object(out, NULL);
    json_string(writer->vm, out, "functionName", inspect_function(function->info).name);
    json_begin_array(out, "ranges");
    VEC_FOR_EACH (range, &function->ranges) {
        json_begin_object(out, NULL);
        json_int(out, "startOffset", range->start);
        json_int(out, "endOffset", range->end);
        json_int(out, "count", (int64_t)range->count);
        json_end_object(out);
    }
    json_end_array(out);
    json_bool(out, "isBlockCoverage", function->has_blocks);
    json_end_object(out);
}

void coverage_write(Vm *vm, Buffer *out)
{
    json_begin_array(out, "result");
    VEC_FOR_EACH (script, &coverage_of(vm)->scripts) {
        size_t before = out->size;
        json_begin_object(out, NULL);
        json_int_text(out, "scriptId", inspect_script_id(*script));
        json_string(vm, out, "url", inspect_script_url(*script));
        json_begin_array(out, "functions");
        size_t empty = out->size;
        coverage_take(vm, *script, write_function, &(Writer){ vm, out });
        bool has_functions = out->size > empty;
        json_end_array(out);
        json_end_object(out);
        if (!has_functions)
            out->size = before;
    }
    json_end_array(out);
}
