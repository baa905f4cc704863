#include "../../complex.h"
