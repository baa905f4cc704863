-- CSR, COO, PAIRS, ELL, BLOCKED_ELL and COUNTS, as protocol.h numbers them.
return { 0, 1, 2, 3, 4, 5 }
