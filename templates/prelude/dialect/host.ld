/* The host code of a source may have objects with constructors, which must not run. Nothing else then keeps that
 * code, or what it needs of the C++ library. */
SECTIONS {
    /DISCARD/ : { *(.init_array .init_array.*) }
} INSERT AFTER .text;

VERSION { { local: main; _Z*; }; }
