#include "vm/profiler/ticker.h"

#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include "vm/base/clock.h"
#include "vm/profiler/call_tree.h"
#if VITRO_JIT
#include "vm/jit/code.h"
#include "vm/jit/masm.h"
#endif

enum {
    BUFFER_SIZE = 1 << 20,
    TICK_SIZE_MAX = sizeof(Tick) + PROFILE_DEPTH_MAX * sizeof(TickFrame),
};

struct Ticker {
    Vm *vm;
    timer_t timer;
    atomic_bool is_idle;
    bool was_idle; /* at the latest tick */
    atomic_size_t used;
    _Alignas(Tick) char buffer[BUFFER_SIZE];
};

static size_t tick_size(const Tick *tick)
{
    return ALIGN_UP(sizeof(Tick) + tick->depth * sizeof(TickFrame), _Alignof(Tick));
}

static bool is_on_stack(const Vm *vm, const Frame *frame)
{
    uintptr_t address = (uintptr_t)frame;
    return address >= vm->stack_floor && address <= vm->stack_top - sizeof(Frame) &&
           address % _Alignof(Frame) == 0;
}

/* Generated code keeps its frame in a register, and tells the VM only when it calls C. */
static const Frame *top_frame_at(const Vm *vm, const ucontext_t *context, const uint8_t **pc)
{
#if VITRO_JIT
    const greg_t *registers = context->uc_mcontext.gregs;
#ifdef __x86_64__
    uintptr_t address = registers[REG_RIP], frame = registers[REG_RBP];
#else
    uintptr_t address = registers[REG_EIP], frame = registers[REG_EBP];
#endif
    /* NOLINTNEXTLINE(misc-redundant-expression) */
    _Static_assert(R_FRAME == RBP, "the frame register is read from the signal's context");
    if (vm->jit && address - (uintptr_t)vm->jit->executable < vm->jit->region_size &&
        is_on_stack(vm, (Frame *)frame)) {
        *pc = (const uint8_t *)address;
        return (Frame *)frame;
    }
#endif
    *pc = (const uint8_t *)((uintptr_t)vm->top_pc - 1);
    return vm->top_frame;
}

static void copy_stack(const Vm *vm, const ucontext_t *context, Tick *tick)
{
    const uint8_t *pc;
    const Frame *frame = top_frame_at(vm, context, &pc), *below = NULL;
    for (; frame > below && is_on_stack(vm, frame) && tick->depth < PROFILE_DEPTH_MAX;
         below = frame, frame = frame->caller) {
        if (frame->type >= FRAME_INTERPRETED && frame->type <= FRAME_BUILTIN)
            tick->frames[tick->depth++] =
                (TickFrame){ frame->callee,
                             frame->type == FRAME_INTERPRETED ? (const void *)frame->pc : pc,
                             frame->type };
        pc = (const uint8_t *)((uintptr_t)frame->return_address - 1);
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code != SI_TIMER)
        return;
    Ticker *ticker = info->si_value.sival_ptr;
    size_t used = ticker->used;
    bool is_idle = ticker->is_idle;
    if (used > BUFFER_SIZE - TICK_SIZE_MAX || (is_idle && ticker->was_idle))
        return;
    Tick *tick = (Tick *)(ticker->buffer + used);
    *tick = (Tick){ .time = monotonic_ms(),
                    .is_collecting = heap_is_collecting(ticker->vm),
                    .is_idle = ticker->was_idle = is_idle };
    if (!is_idle && !tick->is_collecting)
        copy_stack(ticker->vm, context, tick);
    ticker->used = used + tick_size(tick);
    if (used > BUFFER_SIZE / 4)
        vm_request_interrupt(ticker->vm, INTERRUPT_PROFILER);
}

/* The handler stays installed afterwards, since other VMs may be using it. */
Ticker *ticker_start(Vm *vm, uint32_t interval_us)
{
    Ticker *ticker = MEM_NEW(Ticker);
    ticker->vm = vm;
    struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };
    sigaction(SIGPROF, &action, NULL);
    struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
                              .sigev_signo = SIGPROF,
                              .sigev_value.sival_ptr = ticker,
                              ._sigev_un._tid = gettid() };
    if (timer_create(CLOCK_MONOTONIC, &event, &ticker->timer)) {
        free(ticker);
        return NULL;
    }
    struct timespec period = timespec_from_ms(interval_us / 1e3);
    timer_settime(ticker->timer, 0, &(struct itimerspec){ period, period }, NULL);
    return ticker;
}

/* A signal that is already on its way is delivered before timer_delete returns. */
void ticker_stop(Ticker *ticker)
{
    timer_delete(ticker->timer);
    free(ticker);
}

void ticker_set_idle(Ticker *ticker, bool is_idle)
{
    ticker->is_idle = is_idle;
}

/* Ticks that arrive meanwhile wait in the buffer, which is emptied only once all have been read. */
void ticker_drain(Ticker *ticker, void (*visit)(const Tick *tick, void *data), void *data)
{
    size_t read = 0, used = ticker->used;
    do {
        while (read < used) {
            const Tick *tick = (Tick *)(ticker->buffer + read);
            visit(tick, data);
            read += tick_size(tick);
        }
    } while (!atomic_compare_exchange_strong(&ticker->used, &used, 0));
}
