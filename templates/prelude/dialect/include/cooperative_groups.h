#include "../refused_grid.h"
