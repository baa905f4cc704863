option(HONE_REQUIRE_PYTHON_TESTS "Fail to configure, rather than skip the Python package's tests" OFF)

# Each test_NAME.py is the test python_NAME. scripts/python_environment.sh makes the Python that is looked for first.
set(python ${PROJECT_BINARY_DIR}/python-environment/bin/python)
if(NOT EXISTS ${python})
  set(python python3)
endif()
execute_process(COMMAND ${python} -c "import numpy, pytest, hypothesis" RESULT_VARIABLE lacks_packages OUTPUT_QUIET ERROR_QUIET)

if(HONE_SANITIZE)
  hone_skipped_test(python "Python would need the sanitizers' libraries")
elseif(NOT TARGET hone_python OR lacks_packages)
  if(HONE_REQUIRE_PYTHON_TESTS)
    message(FATAL_ERROR "The tests of the package need Python's headers, NumPy, pytest and Hypothesis")
  endif()
  hone_skipped_test(python "it needs Python's headers, NumPy, pytest and Hypothesis")
else()
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file ${files})
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "python_\\1" name ${file})
    add_test(NAME ${name} COMMAND ${python} -m pytest --quiet -p no:cacheprovider ${file})
    hone_label_test(${name})
    # pytest ends with 5 if a whole file is skipped, as those for PyTorch are without it.
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 5)
    set_property(TEST ${name} PROPERTY ENVIRONMENT ${test_environment} PYTHONPATH=${PROJECT_BINARY_DIR}/python
                                                   PYTHONDONTWRITEBYTECODE=1)
  endforeach()
endif()
