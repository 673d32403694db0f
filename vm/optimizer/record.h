/* record.h: all the values of an optimized frame, read through its tables into one array.
 *
 * A debugger's write goes to the record, as does an object that has been made for it to see. The
 * frame then keeps the record and is marked: its return address is replaced, so that when control
 * comes back it converts, and from the record. */
#pragma once
#include "vm/optimizer/ir.h"

/* The one that the frame keeps, or else a new one. `registers` is NULL at a call, where none holds
 * a value. */
ValueArray *record_read_frame(const FrameIterator *it, const SavedRegisters *registers);

/* Where a function's values begin. The outermost function's come first. */
uint32_t record_start(const Code *code, const FrameLayout *layout);
