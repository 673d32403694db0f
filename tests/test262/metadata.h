/* metadata.h: the YAML comment at the top of a test, as far as a runner needs it. */
#pragma once
#include "vm/base/base.h"

/* Each field is a list of words, with a space before and after each. */
typedef struct Metadata {
    char flags[256], features[1024], includes[1024], phase[32], error_type[64];
} Metadata;

void metadata_parse(const char *source, Metadata *out);

bool words_contain(const char *words, const char *word);

/* Copies the first word into `out` and steps past it. False at the end. */
bool words_next(const char **words, char *out, size_t size);
