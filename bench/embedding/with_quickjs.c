#include <quickjs/quickjs.h>
#include <string.h>

#include "engine.h"

static double number_of(JSContext *context, JSValue value)
{
    double number = 0;
    JS_ToFloat64(context, &number, value);
    return number;
}

static JSValue add(JSContext *context, JSValue receiver, int count, JSValue *arguments)
{
    return JS_NewFloat64(context,
                         number_of(context, arguments[0]) + number_of(context, arguments[1]));
}

Engine *engine_new(void)
{
    JSContext *context = JS_NewContext(JS_NewRuntime());
    JSValue global = JS_GetGlobalObject(context);
    JS_SetPropertyStr(context, global, "add", JS_NewCFunction(context, add, "add", 2));
    JS_FreeValue(context, global);
    return (Engine *)context;
}

void engine_free(Engine *engine)
{
    JSRuntime *runtime = JS_GetRuntime((JSContext *)engine);
    JS_FreeContext((JSContext *)engine);
    JS_FreeRuntime(runtime);
}

static JSValue evaluate(JSContext *context, const char *source)
{
    return JS_Eval(context, source, strlen(source), "bench.js", JS_EVAL_TYPE_GLOBAL);
}

double engine_eval(Engine *engine, const char *source)
{
    return number_of((JSContext *)engine, evaluate((JSContext *)engine, source));
}

double engine_call(Engine *engine, const char *name, long count)
{
    JSContext *context = (JSContext *)engine;
    JSValue function = evaluate(context, name);
    double sum = 0;
    for (long i = 0; i < count; i++) {
        JSValue arguments[] = { JS_NewFloat64(context, sum), JS_NewFloat64(context, 1) };
        sum = number_of(context, JS_Call(context, function, JS_UNDEFINED, 2, arguments));
    }
    JS_FreeValue(context, function);
    return sum;
}
