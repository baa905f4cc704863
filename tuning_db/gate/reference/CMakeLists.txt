target_sources(hone_tuning PRIVATE answers.c bindings.c inputs.c comparison.c tallies.c)
