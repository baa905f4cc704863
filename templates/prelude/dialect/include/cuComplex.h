#include "../complex.h"
