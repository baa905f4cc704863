# hone_add_kernels(TARGET FAMILY file [TARGETS gfx90a sm_90 ...] [DB file...] [RECORDS directory] [STATIC])
#
# Adds a family's functions and kernels to TARGET, which becomes a static library if it does not exist. The header is
# named after the family's file. STATIC links hone::hone_static in place of hone::hone.
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(hone_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 given "STATIC" "FAMILY;RECORDS" "TARGETS;DB")
  if(NOT given_FAMILY OR given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "expected hone_add_kernels(TARGET FAMILY file [TARGETS name...] [DB file...] "
                        "[RECORDS directory] [STATIC])")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "hone_add_kernels needs C among the project's LANGUAGES")
  endif()
  foreach(path IN LISTS given_FAMILY given_DB given_RECORDS)
    cmake_path(ABSOLUTE_PATH path)
    if(NOT EXISTS "${path}")
      message(FATAL_ERROR "hone_add_kernels(${target}): ${path} does not exist")
    endif()
  endforeach()

  # Under FetchContent, the program is a target of this build.
  set(program hone)
  if(TARGET hone::program)
    set(program hone::program)
  endif()
  cmake_path(ABSOLUTE_PATH given_FAMILY)
  cmake_path(GET given_FAMILY STEM LAST_ONLY name)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/hone_kernels/${target}")
  set(stem "${directory}/${name}")
  list(JOIN given_TARGETS "," target_list)
  set(options --family "${given_FAMILY}" --sources --out "${stem}.c" --targets "host,${target_list}")
  set(inputs "${given_FAMILY}")

  set(merging "")
  set(databases "")
  if(given_DB)
    foreach(database IN LISTS given_DB)
      cmake_path(ABSOLUTE_PATH database)
      list(APPEND databases "${database}")
    endforeach()
    list(APPEND inputs ${databases})
    list(APPEND options --db "${stem}.db")
    set(merging COMMAND ${CMAKE_COMMAND} -E rm -f "${stem}.db" COMMAND ${program} merge ${databases} --db "${stem}.db")
  endif()
  if(given_RECORDS)
    cmake_path(ABSOLUTE_PATH given_RECORDS)
    file(GLOB records CONFIGURE_DEPENDS "${given_RECORDS}/*.jsonl")
    list(APPEND inputs ${records})
    list(APPEND options --records "${given_RECORDS}")
  endif()

  # It runs where it meets no hone.db.
  file(MAKE_DIRECTORY "${directory}/empty")
  add_custom_command(OUTPUT "${stem}.c" BYPRODUCTS "${stem}.h" "${stem}.manifest.json"
    ${merging} COMMAND ${program} ship ${options}
    DEPENDS ${program} ${inputs} DEPFILE "${stem}.d" WORKING_DIRECTORY "${directory}/empty"
    COMMENT "Shipping the kernels of ${name}" VERBATIM)
  string(MAKE_C_IDENTIFIER "${target}_${name}_kernels" step)
  add_custom_target(${step} DEPENDS "${stem}.c")

  if(NOT TARGET ${target})
    add_library(${target} STATIC)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  add_dependencies(${target} ${step})
  target_sources(${target} PRIVATE "${stem}.c")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${directory}>")
  set(library hone::hone)
  if(given_STATIC)
    set(library hone::hone_static)
  endif()
  # Unlike target_link_libraries, this suits a target whichever form of that command it uses.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${library})
endfunction()

cmake_policy(POP)
