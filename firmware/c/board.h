// QEMU's mps2-an386. Semihosting stands in for a serial line, and for a word of flash.

#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

// Waits for some bytes. There are none once the line is closed.
size_t serial_read(char *buffer, size_t size);

void serial_write(const char *bytes, size_t len);

// Counts this boot in the file `boots`, and returns its number.
uint32_t count_boot(void);

#endif
