/* masm.h: what the files that implement instructions.h for ia32 and x64 share. */
#pragma once
#include "vm/masm/masm.h"
#include "vm/x86/assembler.h"

/* For code with a `Masm *m` at hand. */
#define ASM (&m->code)

/* Jumps on the flags, to a label of any kind. */
void x86_branch(Masm *m, X86Condition condition, Label *label);

/* Sets the flags by a comparison with any word. Each CPU has its own. */
void x86_compare_word(Masm *m, Operand operand, uintptr_t word);
