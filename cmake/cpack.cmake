# `cpack` writes a .tar.gz and a .deb of what `cmake --install` installs.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The hone project" CACHE STRING "The packages' maintainer")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_DESCRIPTION "An autotuning build system for GPU kernels, and the C library that it ships.")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Tuning and shipping need these; the library does not.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc, libc6-dev, ninja-build")

include(CPack)
