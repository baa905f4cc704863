-- What the tests of `takes` and `constants` share.
local t = ...

local own = assert(loadfile(t.source .. "/tests/own/support.lua"))(t)

local smooth = { own = own }

-- Copies the family, with edits as own.copy takes them. Returns the option that names it.
function smooth.copy(directory, ...)
    return own.copy(directory, "tests/arguments/smooth", ...)
end

-- Without these limits, a call can have sizes that the kernel has no room for.
smooth.UNLIMITED =
    { "smooth.lua", ', most = 1 << 30 },\n        { name = "taps", most = 8 }', ' },\n{ name = "taps" }' }

-- Calls it twice with other weights and then with sizes that are too large, and prints what comes of it.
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
    const int64_t sizes[][2] = {{2, 3}, {2, 8}, {2, 9}, {INT64_C(1) << 32, 1}};
    for (int i = 0; i < 4; i++)
        if (hone_ssmooth(handle, sizes[i][0], sizes[i][1], 2, x + i, x, y) == HONE_SUCCESS)
            printf("y is %g %g\n", y[0], y[1]);
        else
            puts(hone_last_error(handle));
    hone_free(handle, memory);
    return hone_destroy(handle);
}
]]

smooth.TOO_MANY_WEIGHTS = "weights has 36 bytes, but the variable d_weights of smooth_s_plain_threads64 holds 32"

return smooth
