/* The host code of a source may have objects with constructors, which must not run. */
SECTIONS {
    /DISCARD/ : { *(.init_array .init_array.*) }
} INSERT AFTER .text;
