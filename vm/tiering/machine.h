/* machine.h: generated code as a debugger shows it. Without a JIT there is none to find. */
#pragma once
#include "vm/core/frames/frame_iterator.h"
#include "vm/core/runtime/deoptimization_log.h"
#include "vm/masm/decoder.h"

/* "ia32", "x64", or the compiler's name for another CPU. */
const char *machine_name(void);

typedef struct CodeView {
    const Code *code;
    const char *kind;   /* "stub", "baseline", "optimized" or "regexp" */
    const char *name;   /* of a stub; else NULL */
    FunctionInfo *info; /* of a function's code; else NULL */
    const uint8_t *start;
    uint32_t size;
} CodeView;

/* Finds the code whose half-open range holds any address, such as a FrameIterator's pc - 1. */
bool machine_find_code(Vm *vm, const void *address, CodeView *out);

/* The baseline code of a function, made now if need be. False if it can have none. */
bool machine_baseline_code(Vm *vm, FunctionInfo *info, CodeView *out);

/* A function's optimized code: for its entry, for its latest loop, or what it had until a debugger
 * stopped in it. False if there is none. */
bool machine_optimized_code(const Vm *vm, const FunctionInfo *info, CodeView *out);

/* Those that have baseline code. The visitor must not collect. */
void machine_visit_compiled_functions(Vm *vm, void (*visit)(FunctionInfo *info, void *data),
                                      void *data);

typedef struct MachineInstruction {
    const uint8_t *address;
    uint32_t length;
    char text[96];
    /* The source that it was made from, if known: the function may be an inlined one. */
    FunctionInfo *info;
    uint32_t offset;
    bool is_break_site, is_armed;
    uint32_t location; /* of a break site: its index */
} MachineInstruction;

/* Decodes the bytes that are in the code now, in order. */
void machine_disassemble(Vm *vm, const CodeView *view, MachineDecoder *decode,
                         void (*visit)(const MachineInstruction *instruction, void *data),
                         void *data);

typedef struct SafepointView {
    uint32_t pc_offset, slot_count;
    const uint8_t *tagged_slots; /* a bit for each spill slot */
} SafepointView;

static inline bool safepoint_slot_is_tagged(SafepointView view, uint32_t slot)
{
    return view.tagged_slots[slot / 8] >> slot % 8 & 1;
}

/* For an OPTIMIZED frame. */
SafepointView machine_safepoint(const FrameIterator *it);
