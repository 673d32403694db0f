/* options.h: the command line. Its strings point into argv. */
#pragma once
#include "clients/cli/text.h"

typedef enum InputKind { INPUT_COMMAND, INPUT_FILE, INPUT_SCRIPT } InputKind;

typedef struct Input {
    InputKind kind;
    const char *text;
} Input;

typedef struct Options {
    const char *address;   /* for attach */
    const char *file;      /* for run */
    char **file_arguments; /* ends with NULL */
    const char *engine;    /* NULL for vitro */
    VEC(char *) engine_arguments;
    const char *ca_file;
    VEC(Input) inputs;
    double timeout; /* seconds; 0 for none */
    bool batch;
    bool echo;
    bool json;
    bool wants_help;
    bool wants_version;
} Options;

/* Returns NULL, or a message that the caller frees. Sets `json` even then. */
char *options_parse(Options *options, int count, char **arguments);
void options_print_help(void);
void options_free(Options *options);
