/* Puts packs where the runtime looks for them; runtime/linked_packs.h has the layout. */
    .section .rodata
    .globl hone_linked_packs
    .hidden hone_linked_packs

    .balign 4096
hone_linked_packs:
#ifdef PACKS_FILE
    .incbin PACKS_FILE
#else
    .zero 72
#endif

    .section .note.GNU-stack, "", %progbits
