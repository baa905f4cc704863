#include "../../blas_names.h"
