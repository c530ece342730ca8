// The least that runs `main` on a Cortex-M0 under QEMU, and ends with its status. No program here has static variables.

#include <stdint.h>

enum { EXIT = 0x20, APPLICATION_EXIT = 0x20026 };

int main(void);

static void leave(int status) {
    const uint32_t arguments[] = {APPLICATION_EXIT, status};
    register int r0 __asm__("r0") = EXIT;
    register const uint32_t *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt #0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void reset(void) { leave(main()); }

static void fault(void) { leave(1); }

// They follow the initial stack pointer: reset, NMI and hard fault.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, fault, fault};
