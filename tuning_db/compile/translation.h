/* Turns preprocessed HIP or CUDA into C++ for the host executor. Macros can do most of that, and
 * templates/prelude/dialect/host.h has them; this does the rest, and leaves every line where it was. */
#ifndef HONE_TRANSLATION_H
#define HONE_TRANSLATION_H

#include "tokens.h"

/* Notes its changes in the tokens. What it cannot follow it leaves for the compiler to refuse. */
void translate_for_host(struct token *tokens, size_t count);

/* The same for templates/prelude/dialect/amd.h, where assembly and printf stay what they are. */
void translate_for_amd(struct token *tokens, size_t count);

#endif
