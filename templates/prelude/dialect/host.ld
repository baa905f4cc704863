/* The host code of a source may have objects with constructors, which must not run. A linker's usual script would
 * keep them, and with them that code and what it needs of the C++ library. */
SECTIONS {
    . = SIZEOF_HEADERS;
    .dynsym : { *(.dynsym) }
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    . = ALIGN(CONSTANT(MAXPAGESIZE));
    .tdata : { *(.tdata .tdata.*) }
    .tbss : { *(.tbss .tbss.*) }
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.*) }
    /DISCARD/ : { *(.init_array .init_array.*) }
}

VERSION { { local: main; _Z*; }; }
