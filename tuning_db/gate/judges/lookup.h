/* Finds what the gate needs to try a family: its declaration and its judge. */
#ifndef HONE_JUDGE_LOOKUP_H
#define HONE_JUDGE_LOOKUP_H

#include "handle.h"
#include "judge.h"

/* The build lists them. They end with an empty one. */
extern const struct built_in_judge {
    const char *routine;
    const struct judge *judge;
} built_in_judges[];

struct subject {
    struct declaration declared; /* it lasts only as long as the handle's packs */
    const struct judge *judge;
    int32_t positions[PACK_MAX_ARGUMENTS]; /* among the family's arguments, of those that the judge gets */
};

/* The library's own declaration of a built-in family, or else that of the handle's pack. */
hone_status subject_declaration(hone_handle handle, const char *routine, const char *type,
                                struct declaration *declared);

hone_status subject_find(hone_handle handle, const char *routine, const char *type, struct subject *subject);

/* Has a judge that is not built in found too, in place of the one before. */
void subject_adopt(const char *routine, const struct judge *judge);

/* The judge's functions, on arguments in the family's order. */
bool subject_fill(const struct subject *subject, const struct item *item, const union argument *arguments);
void subject_judge(const struct subject *subject, const struct item *item, const union argument *before,
                   const union argument *after, struct finding *finding);

#endif
