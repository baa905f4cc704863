/* Puts a pack where the runtime looks for it. With no PACK_FILE it is empty. */
    .section .rodata
    .globl linked_pack, linked_pack_bytes
    .hidden linked_pack, linked_pack_bytes

    .balign 4096
linked_pack:
#ifdef PACK_FILE
    .incbin PACK_FILE
#endif
1:
    .balign 8
linked_pack_bytes:
    .quad 1b - linked_pack

    .section .note.GNU-stack, "", %progbits
