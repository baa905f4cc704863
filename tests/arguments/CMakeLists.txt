foreach(name optional takes takes_on_host)
  hone_lua_test(${name})
endforeach()

hone_find_amd_obstacle(obstacle)
foreach(name signature takes_on_hip)
  if(obstacle)
    hone_skipped_test(${name} "${obstacle}")
  else()
    hone_lua_test(${name} ENVIRONMENT HONE_HIP_DOUBLE=$<TARGET_FILE_DIR:hip_double>
                  HONE_HIPCC=${CMAKE_CURRENT_SOURCE_DIR}/hipcc/hipcc)
  endif()
  set_property(TEST ${name} APPEND PROPERTY LABELS amd)
endforeach()
