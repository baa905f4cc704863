/* For a check that needs more than `check_saved`: the packed copies of the later outputs follow that one, and
 * each takes this much room. */
#define SAVED_BYTES(bytes) (((bytes) + 15) / 16 * 16)
