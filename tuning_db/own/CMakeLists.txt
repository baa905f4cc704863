target_sources(hone_tuning PRIVATE answers.c bindings.c guard.c inputs.c problem.c tallies.c)
