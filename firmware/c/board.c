#include "board.h"

enum { OPEN = 0x01, WRITE = 0x05, READ = 0x06, EXIT = 0x20 };
enum { FOR_READING = 1, FOR_WRITING = 5 };
enum { APPLICATION_EXIT = 0x20026 };

// From link.ld.
extern char ram_start[], data_end[], data_in_flash[], bss_end[], ram_end[];

int main(void);

static int input, output;

static int call_host(int operation, uintptr_t first, uintptr_t second, uintptr_t third) {
    const uintptr_t arguments[] = {first, second, third};
    register int r0 __asm__("r0") = operation;
    register const uintptr_t *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt #0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

#define OPEN_FILE(name, mode) call_host(OPEN, (uintptr_t)(name), mode, sizeof(name) - 1)

static void halt(void) { call_host(EXIT, APPLICATION_EXIT, 1, 0); }

static void write_all(int file, const void *bytes, size_t len) {
    if (call_host(WRITE, file, (uintptr_t)bytes, len)) halt();
}

size_t serial_read(char *buffer, size_t size) { return size - call_host(READ, input, (uintptr_t)buffer, size); }

void serial_write(const char *bytes, size_t len) { write_all(output, bytes, len); }

uint32_t count_boot(void) {
    uint32_t boots = 0;
    const int stored = OPEN_FILE("boots", FOR_READING);
    if (stored >= 0) call_host(READ, stored, (uintptr_t)&boots, sizeof boots);
    boots++;
    write_all(OPEN_FILE("boots", FOR_WRITING), &boots, sizeof boots);
    return boots;
}

void reset(void) {
    // The hard-float ABI moves data through the FPU's registers, so it must be on.
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20;
    __asm__ volatile("dsb\nisb" ::: "memory");
    const size_t data_len = (uintptr_t)data_end - (uintptr_t)ram_start;
    __builtin_memcpy(ram_start, data_in_flash, data_len);
    __builtin_memset(data_end, 0, (uintptr_t)bss_end - (uintptr_t)data_end);
    input = OPEN_FILE(":tt", FOR_READING);
    output = OPEN_FILE(":tt", FOR_WRITING);

    const int status = main();
    // The file shows how far the stack has reached.
    write_all(OPEN_FILE("ram", FOR_WRITING), ram_start, (uintptr_t)ram_end - (uintptr_t)ram_start);
    call_host(EXIT, APPLICATION_EXIT, status, 0);
}

// They follow the initial stack pointer: reset, NMI and hard fault.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, halt, halt};
