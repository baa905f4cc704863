#include "../../half.h"
