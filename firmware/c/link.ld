INCLUDE memory.x
ENTRY(reset)

ram_start = ORIGIN(RAM);
ram_end = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS
{
  .text : { LONG(ram_end) KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .data : { *(.data*) data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss*) *(COMMON) bss_end = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
}

data_in_flash = LOADADDR(.data);
