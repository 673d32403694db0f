/* prediction.h: whether an exception or a rejection will be caught, judged before it is raised. A
 * `finally` catches nothing. A promise that has no reactions yet is followed through the code
 * that is about to receive it. */
#pragma once
#include "vm/debug/debugger.h"

typedef struct Prediction {
    bool is_caught;
    bool is_rejection; /* it rejects a promise on its way */
} Prediction;

Prediction debug_predict_throw(Debugger *debugger);
Prediction debug_predict_rejection(Debugger *debugger, struct Promise *promise);

/* A script's frame that is inside a `try` with a `catch`. */
bool frame_catches(const FrameIterator *it);

/* A frame that turns an exception into the rejection of the promise that it returns. */
bool frame_makes_rejection(const FrameIterator *it);
