/* builder.h: collects a program's instructions, labels, classes and text, and packs them. */
#pragma once
#include "vm/regexp/analysis.h"

typedef uint32_t RegExpLabel;

typedef struct LabelSite {
    enum { SITE_INLINE, SITE_APART, SITE_ALIAS } kind;
    uint32_t index;
} LabelSite;

typedef struct ProgramBuilder {
    Arena *arena;
    const Alphabet *alphabet;
    VEC(RegExpInstruction) code, apart; /* `target` is a label until packing */
    VEC(LabelSite) labels;
    VEC(RegExpClass) classes;
    VEC(Cues) class_cues;
    VEC(CodeRange) ranges;
    VEC(uint8_t) text;
    uint32_t register_count;
    const Overseer *overseer;
    uint32_t steps;
    bool has_failed;
} ProgramBuilder;

/* Counts a step. False from when the program is too large or the overseer has refused. */
bool builder_may_go_on(ProgramBuilder *b);

void builder_emit(ProgramBuilder *b, RegExpOp op, uint32_t flags, uint32_t first, uint32_t second,
                  RegExpLabel target);

/* Emits one instruction outside the flow, after all the others, and returns its label. */
RegExpLabel builder_emit_apart(ProgramBuilder *b, RegExpOp op, uint32_t first, RegExpLabel target);

RegExpLabel builder_label(ProgramBuilder *b);
void builder_bind(ProgramBuilder *b, RegExpLabel label);
void builder_alias(ProgramBuilder *b, RegExpLabel label, RegExpLabel other);

/* `set` gives the ranges, where `high` needs any. */
uint32_t builder_class(ProgramBuilder *b, const Cues *cues, HighMembers high, const CodeSet *set);

/* The text's offset, or -1 if the subject is too narrow to hold it. */
int32_t builder_text(ProgramBuilder *b, const Term *text);

/* The first instruction emitted apart must be the RX_REJECT. */
RegExpProgram *builder_finish(ProgramBuilder *b, const Pattern *pattern);
