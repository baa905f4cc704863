-- What the tests of `takes` and `constants` share.
local t = ...

local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local smooth = { own = own }

-- Copies the family, with edits as own.copy takes them. Returns the option that names it.
function smooth.copy(directory, ...)
    return own.copy(directory, "tests/arguments/smooth", ...)
end

-- Calls it twice, with other weights, and prints what comes of it.
smooth.PROGRAM = [[
#include <smooth.h>
#include <stdio.h>
#include <string.h>
int main(void) {
    const float inputs[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    hone_handle handle = NULL;
    void *memory = NULL;
    if (hone_create(&handle) || hone_malloc(handle, &memory, 256))
        return puts(hone_last_error(handle));
    /* The memory of the HIP double is the host's too. */
    float *x = memcpy(memory, inputs, sizeof inputs), *y = x + 16;
    printf("x is at %zu\n", (size_t)x);
    for (int i = 0; i < 2; i++)
        if (hone_ssmooth(handle, 2, i ? 8 : 3, 2, x + i, x, y) == HONE_SUCCESS)
            printf("y is %g %g\n", y[0], y[1]);
        else
            puts(hone_last_error(handle));
    hone_free(handle, memory);
    return hone_destroy(handle);
}
]]

return smooth
