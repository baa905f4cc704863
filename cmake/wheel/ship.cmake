# Ships a wheel's library into the working directory. Without targets it is for this machine's GPUs, which only the
# program that has just been built can tell.
if(NOT targets)
  execute_process(COMMAND ${program} devices OUTPUT_VARIABLE devices)
  string(REGEX MATCHALL "\n(hip|cuda):[0-9]+ +[^ ]+" targets "${devices}")
  list(TRANSFORM targets REPLACE "^.* " "")
endif()
string(REPLACE "," ";" routines "${routines}")
list(PREPEND targets host)
list(REMOVE_DUPLICATES targets)
list(JOIN targets "," targets)

execute_process(COMMAND ${program} ship ${routines} --targets ${targets} --cache ${cache} --out . RESULT_VARIABLE code)
if(NOT code EQUAL 0)
  message(FATAL_ERROR "hone could not build its kernels for ${targets}; the cause is above. To choose other targets, "
                      "give pip -C cmake.define.HONE_TARGETS=LIST, where the list `host` has no GPU.")
endif()
