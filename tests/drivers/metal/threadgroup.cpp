// Runs the threads of a threadgroup as fibres, each as far as its next barrier.
#include <stdlib.h>
#include <ucontext.h>

static ucontext_t scheduler, *running;
static int unfinished;

extern "C" void wait_for_threadgroup() { swapcontext(running, &scheduler); }

static void (*kernel)(unsigned);
static bool *finished;

static void start(unsigned index) {
    kernel(index);
    finished[index] = true;
    unfinished--;
}

extern "C" void run_threadgroup(void (*thread)(unsigned), unsigned count) {
    const size_t stack = 1 << 20;
    ucontext_t *fibres = (ucontext_t *)calloc(count, sizeof(ucontext_t));
    char *stacks = (char *)malloc(count * stack);
    finished = (bool *)calloc(count, 1), kernel = thread, unfinished = count;
    for (unsigned i = 0; i < count; i++) {
        getcontext(&fibres[i]);
        fibres[i].uc_stack = {stacks + i * stack, 0, stack};
        fibres[i].uc_link = &scheduler;
        makecontext(&fibres[i], (void (*)())start, 1, i);
    }
    while (unfinished)
        for (unsigned i = 0; i < count; i++)
            if (!finished[i]) swapcontext(&scheduler, running = &fibres[i]);
    free(fibres), free(stacks), free(finished);
}
