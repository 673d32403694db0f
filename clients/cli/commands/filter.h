/* filter.h: the REGEX by which a listing picks names. It is POSIX's extended kind, as in gdb. */
#pragma once
#include <regex.h>

#include "clients/cli/core/target/state.h"

/* A zeroed one accepts every name. */
typedef struct Filter {
    regex_t regex;
    bool is_compiled;
} Filter;

static inline bool filter_compile(Debugger *debugger, const char *text, Filter *filter)
{
    filter->is_compiled = *text && regcomp(&filter->regex, text, REG_EXTENDED | REG_NOSUB) == 0;
    return !*text || filter->is_compiled ||
           fail(debugger, "'%s' is not a regular expression", text);
}

static inline bool filter_accepts(const Filter *filter, const char *name)
{
    return !filter->is_compiled || regexec(&filter->regex, name, 0, NULL, 0) == 0;
}

static inline void filter_free(Filter *filter)
{
    if (filter->is_compiled)
        regfree(&filter->regex);
}

#define AUTO_FILTER(name) __attribute__((cleanup(filter_free))) Filter name = { 0 }
