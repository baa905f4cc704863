/* Calls the routine in centre/ in each form, on the host, where any memory is the device's. */
#include <hone.h>
#include <stdio.h>

#if __has_include(<centre.h>)
#include <centre.h>
#endif

enum { LENGTH = 200 };

int main(void) {
    static double x[2][LENGTH], workspace[LENGTH];
    hone_handle handle;
    size_t bytes = 0;
    for (int i = 0; i < LENGTH; i++)
        x[0][i] = i, x[1][i] = 2 * i;
    if (hone_create(&handle) || hone_dcentre_workspace(handle, LENGTH, 2, &bytes))
        return 1;
    hone_set_workspace(handle, workspace, bytes - 1);
    hone_dcentre_strided_batched(handle, LENGTH, *x, LENGTH, 2);
    printf("%s\n", hone_last_error(handle));
    hone_set_workspace(handle, workspace, bytes);
    hone_dcentre(handle, LENGTH, NULL);
    printf("%s\n", hone_last_error(handle));
    if (hone_dcentre(handle, LENGTH, x[0]) || hone_dcentre_batched(handle, LENGTH, (double *[]){x[1]}, 1) ||
        hone_dcentre_strided_batched(handle, LENGTH, *x, LENGTH, 2))
        return 1;
    printf("%g and %g, by %s\n", x[0][0], x[1][LENGTH - 1], hone_last_variant(handle));
    return hone_destroy(handle) != HONE_SUCCESS;
}
