target_sources(hone_tuning PRIVATE answers.c bindings.c inputs.c comparison.c npy.c reference_operand.c tallies.c)
