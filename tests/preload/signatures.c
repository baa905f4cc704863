#include "signatures.h"

#include <stdio.h>
#include <string.h>

struct entry {
    const char *part, *letters;
};

/* Strided forms. A name comes before any that is part of it. */
static const struct entry routines[] = {
    {"asum", "nxitbR"},       {"nrm2", "nxitbR"},       {"amax", "nxitbR"},      {"amin", "nxitbR"},
    {"dot", "nxitxitbR"},     {"rotmg", "xtxtxtxtxtb"}, {"rotg", "xtxtxtxtb"},   {"rotm", "nxitxitxtb"},
    {"rot", "nxitxitccb"},    {"potrf", "unxltIb"},     {"potrs", "unrxltxltb"}, {"sytrf", "unxltPTIb"},
    {"sytrs", "unrxltPTxltb"}};

static const struct entry dense[] = {{"Xpotrf_bufferSize", "ounyxlyZZ"},
                                     {"Xsytrs_bufferSize", "unryxlPyxlZZ"},
                                     {"potrf_bufferSize", "unxlE"},
                                     {"sytrf_bufferSize", "nxlE"},
                                     {"Xpotrf", "ounyxlywzwzI"},
                                     {"Xpotrs", "ounryxlyxlI"},
                                     {"Xsytrs", "unryxlPyxlwzwzI"},
                                     {"potrfBatched", "unxlIb"},
                                     {"potrsBatched", "unrxlxlIb"},
                                     {"potrf", "unxlweI"},
                                     {"potrs", "unrxlxlI"},
                                     {"sytrf", "unxlPweI"}};

static const struct entry *entry_for(const struct entry *entry, const char *name) {
    while (!strstr(name, entry->part))
        entry++;
    return entry;
}

struct signature signature_of(const char *name) {
    const struct entry *routine = entry_for(routines, name);
    const bool is_strided = strstr(name, "_strided"), is_batch = strstr(name, "atched");
    struct signature signature = {name, routine->part,
                                  *name == 'c'     ? CUSOLVER
                                  : *name == 'h'   ? HIPSOLVER
                                  : name[3] == 's' ? ROCSOLVER
                                                   : ROCBLAS,
                                  .is_wide =
                                      strstr(name, "_64") || strstr(name, "_info32") || strstr(name, "DnX"),
                                  .is_indirect = is_batch && !is_strided};
    char *own = signature.own_letters;
    for (const char *letter = routine->letters; *letter; letter++)
        if (*letter == 't' ? is_strided : is_batch || !strchr("Tb", *letter))
            *own++ = *letter;
    snprintf(signature.letters, sizeof signature.letters, "%s",
             signature.library >= HIPSOLVER ? entry_for(dense, name)->letters : signature.own_letters);
    return signature;
}

bool is_int(const struct signature *signature, char letter) {
    return strchr(signature->is_wide ? "uye" : "uyenrlib", letter);
}
