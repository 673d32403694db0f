/* slow_report.h: what --trace-deopt prints. */
#pragma once
#include <stdio.h>

#include "vm/debug/slow_sites.h"

void slow_report_print(Vm *vm, FILE *stream);
