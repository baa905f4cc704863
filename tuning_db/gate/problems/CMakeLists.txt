target_sources(hone_tuning PRIVATE
  element.c problem.c
  hermitian_inputs.c potrf.c solves.c square.c symmetric_inputs.c sytrf.c
  conversions.c far_corner.c sparse_samples.c
  givens.c reductions.c rotations.c vector_inputs.c)
