/* QEMU's mps2-an386 has megabytes of each. The programs are given what a small part has. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 128K
  RAM : ORIGIN = 0x20000000, LENGTH = 32K
}
