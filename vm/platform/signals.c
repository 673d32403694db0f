#include "vm/platform/signals.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

struct SignalContext {
    ucontext_t saved;
};

#if defined(__x86_64__)
#define SAVED_PC(machine) (machine).gregs[REG_RIP]
#define SAVED_STACK(machine) (machine).gregs[REG_RSP]
#define SAVED_REGISTER(machine, number) (machine).gregs[places[number]]
static const uint8_t places[] = { REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                  REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                  REG_R12, REG_R13, REG_R14, REG_R15 };
#elif defined(__i386__)
#define SAVED_PC(machine) (machine).gregs[REG_EIP]
#define SAVED_STACK(machine) (machine).gregs[REG_ESP]
#define SAVED_REGISTER(machine, number) (machine).gregs[places[number]]
static const uint8_t places[] = { REG_EAX, REG_ECX, REG_EDX, REG_EBX,
                                  REG_ESP, REG_EBP, REG_ESI, REG_EDI };
#elif defined(__aarch64__)
#define SAVED_PC(machine) (machine).pc
#define SAVED_STACK(machine) (machine).sp
#define SAVED_REGISTER(machine, number) (machine).regs[number]
#else
/* Registers matter only in generated code, and other CPUs have none. */
#define SAVED_PC(machine) 0
#define SAVED_STACK(machine) 0
#define SAVED_REGISTER(machine, number) 0
#endif

uintptr_t signal_context_pc(const SignalContext *context)
{
    return (uintptr_t)SAVED_PC(context->saved.uc_mcontext);
}

uintptr_t signal_context_stack(const SignalContext *context)
{
    return (uintptr_t)SAVED_STACK(context->saved.uc_mcontext);
}

uintptr_t signal_context_register(const SignalContext *context, unsigned number)
{
    return (uintptr_t)SAVED_REGISTER(context->saved.uc_mcontext, number);
}

/* Another process can send any value with its signal. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code != SI_QUEUE || info->si_pid != getpid())
        return;
    int saved_errno = errno;
    SignalTarget *target = info->si_value.sival_ptr;
    target->handle(target, context);
    errno = saved_errno;
}

/* The handler stays installed, since other targets may be using it. */
void signal_target_adopt(SignalTarget *target)
{
    struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };
    sigaction(SIGPROF, &action, NULL);
    target->thread = (int)syscall(SYS_gettid);
}

bool signal_send(SignalTarget *target)
{
    siginfo_t info = { .si_signo = SIGPROF, .si_code = SI_QUEUE };
    info.si_pid = getpid();
    info.si_value.sival_ptr = target;
    return !syscall(SYS_rt_tgsigqueueinfo, info.si_pid, target->thread, SIGPROF, &info);
}

/* The kernel delivers on the way back from any system call, unless the host has blocked it. */
void signal_take_pending(void)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    if (!sigismember(&mask, SIGPROF))
        return;
    int saved_errno = errno;
    sigemptyset(&mask);
    sigaddset(&mask, SIGPROF);
    sigtimedwait(&mask, NULL, &(struct timespec){ 0 });
    errno = saved_errno;
}
