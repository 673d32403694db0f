/* engine.h: the few operations that the embedding benchmark times, in any engine. */
#pragma once

typedef struct Engine Engine;

/* A VM with the standard library and a global `add(a, b)` written in C. */
Engine *engine_new(void);
void engine_free(Engine *engine);

/* The script's value. */
double engine_eval(Engine *engine, const char *source);

/* Calls the global function `name` so many times, each with the last result and 1. */
double engine_call(Engine *engine, const char *name, long count);
