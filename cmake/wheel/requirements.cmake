# pip cannot install the system's libraries, so a wheel's build first names all that are missing, by Debian's packages.
# pyproject.toml has CMake include this after project().
function(hone_check_wheel_requirements)
  set(missing "")
  find_package(PkgConfig QUIET)
  if(NOT PKG_CONFIG_FOUND)
    list(APPEND missing pkg-config)
  endif()

  set(packages liblua5.4-dev libsqlite3-dev libopenblas-dev libjansson-dev)
  set(modules "lua5.4 lua-5.4 lua54 lua>=5.4" "sqlite3>=3.35" openblas jansson)
  foreach(package names IN ZIP_LISTS packages modules)
    separate_arguments(names)
    if(PKG_CONFIG_FOUND)
      pkg_search_module(wheel_${package} QUIET ${names})
    endif()
    if(NOT wheel_${package}_FOUND)
      list(APPEND missing ${package})
    endif()
  endforeach()

  set(packages libxxhash-dev libcsv-dev libmsgpack-dev libdw-dev zlib1g-dev)
  set(headers xxhash.h csv.h msgpack.h elfutils/libdw.h zlib.h)
  foreach(package header IN ZIP_LISTS packages headers)
    find_path(wheel_${package} ${header})
    if(NOT wheel_${package})
      list(APPEND missing ${package})
    endif()
  endforeach()

  find_library(ZSTD_STATIC_LIBRARY libzstd.a)
  if(NOT ZSTD_STATIC_LIBRARY)
    list(APPEND missing libzstd-dev)
  endif()
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  if(NOT Python_FOUND)
    list(APPEND missing python3-dev)
  endif()

  if(missing)
    list(JOIN missing " " missing)
    message(FATAL_ERROR "hone needs development files that this system lacks. On Debian or Ubuntu, run\n"
                        "  sudo apt-get install ${missing}\n"
                        "and elsewhere install the packages of the same libraries. Then run pip again.")
  endif()
endfunction()

hone_check_wheel_requirements()
